package io.icefsck.bench;

import io.icefsck.testing.TestLake;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.StreamSupport;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;

/** What a team would write for itself on Iceberg's API: in parallel, and comparing paths only. */
public final class IcebergBaseline {
  private IcebergBaseline() {}

  public static void main(String[] args) {
    try (TestLake lake = new TestLake(Path.of(args[0]))) {
      long disagreements =
          lake.writer().listTables(Namespace.of("bench")).parallelStream()
              .mapToLong(name -> compare(lake.writer().loadTable(name)))
              .sum();
      System.out.println(disagreements + " missing files and orphans");
    }
  }

  private static long compare(Table table) {
    Set<ManifestFile> manifests =
        StreamSupport.stream(table.snapshots().spliterator(), true)
            .flatMap(snapshot -> snapshot.allManifests(table.io()).stream())
            .collect(Collectors.toSet());
    Set<String> needed = ConcurrentHashMap.newKeySet();
    manifests.parallelStream()
        .forEach(
            manifest -> {
              try (var paths = ManifestFiles.readPaths(manifest, table.io(), table.specs())) {
                paths.forEach(needed::add);
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    Set<String> orphans = new HashSet<>();
    try (var stored =
        Files.find(Path.of(table.location(), "data"), 9, (path, file) -> file.isRegularFile())) {
      stored.map(Path::toString).filter(path -> !needed.remove(path)).forEach(orphans::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return (long) needed.size() + orphans.size();
  }
}

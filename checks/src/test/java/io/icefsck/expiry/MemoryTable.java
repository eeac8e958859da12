package io.icefsck.expiry;

import io.icefsck.catalog.Pointer;
import io.icefsck.catalog.TableName;
import io.icefsck.storage.Location;
import io.icefsck.storage.LocationMap;
import io.icefsck.storage.Storage;
import io.icefsck.storage.StoredFile;
import io.icefsck.testing.TestLake;
import io.icefsck.tree.ManifestInspector;
import io.icefsck.tree.MetadataFile;
import io.icefsck.tree.PinnedTable;
import io.icefsck.tree.TableTree;
import io.icefsck.tree.TreeReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** A table that Iceberg commits to, and icefsck reads, in memory. */
final class MemoryTable implements TableOperations, Storage {
  private final InMemoryFileIO io = new InMemoryFileIO();
  private TableMetadata current;

  MemoryTable(TableMetadata metadata) {
    current = metadata;
  }

  Table iceberg() {
    return new BaseTable(this, "orders", report -> {});
  }

  TableTree tree() {
    String file = metadataFileLocation("current.metadata.json");
    io.addFile(file, TableMetadataParser.toJson(current).getBytes(StandardCharsets.UTF_8));
    Pointer pointer = new Pointer(file, Location.of(file), null, Pointer.Source.CATALOG, null);
    PinnedTable pinned =
        new PinnedTable(
            new TableName("lake", "db", "orders"),
            pointer,
            MetadataFile.read(this, pointer.file()),
            this,
            LocationMap.IDENTITY);
    return new TreeReader(TestLake.WORKERS, ManifestInspector.NONE).read(pinned);
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    current = next;
  }

  @Override
  public FileIO io() {
    return io;
  }

  @Override
  public String metadataFileLocation(String name) {
    return current.location() + "/metadata/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), current.properties());
  }

  @Override
  public byte[] read(Location file, int maxBytes) {
    try (var stream = io.newInputFile(file.text()).newStream()) {
      return stream.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    throw new UnsupportedOperationException();
  }

  @Override
  public byte[] readRange(Location file, long offset, int length) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Children children(Location folder) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void list(Location folder, Consumer<StoredFile> sink) {
    throw new UnsupportedOperationException();
  }
}

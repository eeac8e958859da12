package io.icefsck.scan;

import io.icefsck.finding.SetupException;
import io.icefsck.finding.Words;
import io.icefsck.report.TreeReport;
import io.icefsck.report.TreeReport.FileNode;
import io.icefsck.report.TreeReport.Link;
import io.icefsck.report.TreeReport.ManifestNode;
import io.icefsck.report.TreeReport.PartitionSum;
import io.icefsck.report.TreeReport.SnapshotNode;
import io.icefsck.storage.StorageException;
import io.icefsck.storage.Workers;
import io.icefsck.tree.Content;
import io.icefsck.tree.Gap;
import io.icefsck.tree.Manifest;
import io.icefsck.tree.ManifestEntry;
import io.icefsck.tree.ManifestFacts;
import io.icefsck.tree.ManifestReader;
import io.icefsck.tree.ManifestRef;
import io.icefsck.tree.Metadata;
import io.icefsck.tree.Partition;
import io.icefsck.tree.PinnedTable;
import io.icefsck.tree.Ref;
import io.icefsck.tree.Snapshot;
import io.icefsck.tree.Spec;
import io.icefsck.tree.TableTree;
import io.icefsck.tree.TreeReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Follows one snapshot down to its files, for a person to look at. It judges nothing else. */
public final class TreeSurvey {
  /** So many of the newest manifest lists are probed, and so many manifests share the files. */
  private static final int SHOWN = 20;

  /**
   * What to show.
   *
   * @param partition only files with these partition values, by field name
   * @param maxFiles how many files to list; all are counted
   * @param probe whether to ask storage about each listed file
   */
  public record Request(Map<String, String> partition, int maxFiles, boolean probe) {}

  private final PinnedTable table;
  private final Request request;
  private final Map<String, RoaringBitmap> matches = new ConcurrentHashMap<>();
  private final Map<Partition, PartitionSum> sums = new ConcurrentHashMap<>();

  private TreeSurvey(PinnedTable table, Request request) {
    this.table = table;
    this.request = request;
  }

  /**
   * Reads the snapshot's manifests; null stands for a table with no snapshot.
   *
   * @throws SetupException if the request names a partition field that the table lacks
   */
  public static TreeReport of(
      PinnedTable table, @Nullable Snapshot snapshot, Request request, Workers workers) {
    TreeSurvey survey = new TreeSurvey(table, request);
    survey.checkFieldNames();
    TableTree tree =
        new TreeReader(workers, (metadata, manifest, findings) -> survey.watch(manifest))
            .read(table, one -> snapshot != null && one.id() == snapshot.id());
    Metadata metadata = table.metadata();
    String previous = table.pointer().previousLocation();
    List<String> log = metadata.metadataLog();
    return new TreeReport(
        table.name(),
        table.pointer().metadataLocation(),
        previous != null || log.isEmpty() ? previous : log.get(log.size() - 1),
        metadata.location(),
        metadata.formatVersion(),
        metadata.layout().columns(),
        survey.snapshots(tree, snapshot),
        snapshot,
        snapshot == null ? List.of() : survey.manifests(tree, snapshot),
        survey.partitions());
  }

  private void checkFieldNames() {
    List<String> names =
        table.metadata().layout().specs().values().stream()
            .flatMap(spec -> spec.fields().stream())
            .map(Spec.Field::name)
            .distinct()
            .toList();
    for (String name : request.partition().keySet()) {
      if (names.stream().noneMatch(name::equalsIgnoreCase)) {
        throw new SetupException(
            "The table has no partition field "
                + name
                + "."
                + Words.suggestion(name, names)
                + (names.isEmpty()
                    ? " It is not partitioned."
                    : " Its fields are " + String.join(", ", names) + "."));
      }
    }
  }

  private Consumer<ManifestEntry> watch(ManifestReader manifest) {
    RoaringBitmap positions = new RoaringBitmap();
    matches.put(manifest.ref().path(), positions);
    return entry -> {
      if (entry.isLive() && isWanted(entry.partition())) {
        positions.add(entry.position());
        int data = entry.content() == Content.DATA ? 1 : 0;
        PartitionSum one =
            new PartitionSum(
                "", data, 1 - data, data * Math.max(0, entry.recordCount()), entry.size());
        sums.merge(entry.partition(), one, PartitionSum::plus);
      }
    };
  }

  private boolean isWanted(Partition partition) {
    List<Spec.Field> fields = partition.spec().fields();
    return request.partition().entrySet().stream()
        .allMatch(
            wanted ->
                IntStream.range(0, fields.size())
                    .anyMatch(
                        i ->
                            fields.get(i).name().equalsIgnoreCase(wanted.getKey())
                                && partition.show(i).equals(wanted.getValue())));
  }

  private List<PartitionSum> partitions() {
    Map<String, PartitionSum> byName = new TreeMap<>();
    sums.forEach(
        (partition, sum) ->
            byName.merge(
                partition.toString(),
                new PartitionSum(partition.toString(), 0, 0, 0, 0).plus(sum),
                PartitionSum::plus));
    return List.copyOf(byName.values());
  }

  private List<SnapshotNode> snapshots(TableTree tree, @Nullable Snapshot chosen) {
    List<Snapshot> newestFirst = new ArrayList<>(tree.history().snapshots());
    Collections.reverse(newestFirst);
    return tree.workers()
        .map(
            newestFirst,
            snapshot -> {
              List<String> refs =
                  tree.history().refs().stream()
                      .filter(ref -> ref.snapshotId() == snapshot.id())
                      .map(Ref::name)
                      .toList();
              String list = snapshot.manifestList();
              Link link = Link.NOT_LOOKED_AT;
              if (chosen != null && chosen.id() == snapshot.id()) {
                link = link(tree.listGap(snapshot));
              } else if (list != null && snapshot.index() >= newestFirst.size() - SHOWN) {
                link = probe(list, -1);
              }
              return new SnapshotNode(snapshot, refs, link);
            });
  }

  private List<ManifestNode> manifests(TableTree tree, Snapshot snapshot) {
    List<Manifest> manifests = tree.manifests(snapshot);
    List<Manifest> matching =
        manifests.stream().filter(manifest -> !positions(manifest).isEmpty()).toList();
    long total =
        matching.stream().mapToLong(manifest -> positions(manifest).getCardinality()).sum();
    int each =
        total <= request.maxFiles()
            ? request.maxFiles()
            : Math.max(1, request.maxFiles() / Math.min(SHOWN, matching.size()));
    RoaringBitmap wanted = new RoaringBitmap();
    for (Manifest manifest : matching) {
      for (int position :
          positions(manifest).limit(Math.min(each, request.maxFiles() - wanted.getCardinality()))) {
        wanted.add(tree.files().entry(manifest, position));
      }
    }
    Map<Integer, ManifestEntry> entries = new ConcurrentSkipListMap<>();
    tree.readEntries(wanted, (entry, number) -> entries.put(number, entry.copy()));
    List<Integer> numbers = List.copyOf(entries.keySet());
    List<FileNode> files =
        tree.workers()
            .map(
                List.copyOf(entries.values()),
                entry -> new FileNode(entry, probe(entry.path(), entry.size())));
    Map<Integer, List<FileNode>> byManifest = new TreeMap<>();
    for (int i = 0; i < files.size(); i++) {
      byManifest
          .computeIfAbsent(
              tree.files().manifest(numbers.get(i)).index(), index -> new ArrayList<>())
          .add(files.get(i));
    }
    return manifests.stream()
        .filter(
            manifest ->
                request.partition().isEmpty()
                    || manifest.gap() != null
                    || !positions(manifest).isEmpty())
        .map(manifest -> node(manifest, byManifest.getOrDefault(manifest.index(), List.of())))
        .sorted(Comparator.comparing(node -> !node.link().isTrouble()))
        .toList();
  }

  private ManifestNode node(Manifest manifest, List<FileNode> files) {
    ManifestRef ref = manifest.ref();
    ManifestFacts facts = manifest.facts();
    if (facts == null) {
      return new ManifestNode(ref, ref.specId(), ref.files(), link(manifest.gap()), files, 0);
    }
    Link link = ref.length() >= 0 && ref.length() != facts.size() ? Link.WRONG_SIZE : Link.SOUND;
    return new ManifestNode(
        ref,
        facts.specId(),
        ref.files().added() < 0 ? facts.files() : ref.files(),
        link,
        files,
        positions(manifest).getCardinality());
  }

  private RoaringBitmap positions(Manifest manifest) {
    RoaringBitmap positions = matches.get(manifest.path());
    return positions == null || manifest.gap() != null ? new RoaringBitmap() : positions;
  }

  private Link probe(String path, long size) {
    if (!request.probe()) {
      return Link.NOT_LOOKED_AT;
    }
    try {
      return table
          .storage()
          .stat(table.resolve(path))
          .map(
              stored -> {
                if (stored.archiveClass() != null) {
                  return Link.ARCHIVED;
                }
                return size >= 0 && stored.size() != size ? Link.WRONG_SIZE : Link.SOUND;
              })
          .orElse(Link.MISSING);
    } catch (StorageException e) {
      return Link.UNKNOWN;
    }
  }

  private static Link link(@Nullable Gap gap) {
    if (gap == null) {
      return Link.SOUND;
    }
    return switch (gap.kind()) {
      case ABSENT -> Link.MISSING;
      case MALFORMED -> Link.UNREADABLE;
      case ARCHIVED -> Link.ARCHIVED;
      case UNKNOWN -> Link.UNKNOWN;
    };
  }
}

package io.icefsck.scan;

import io.icefsck.content.StoredInput;
import io.icefsck.finding.Depth;
import io.icefsck.storage.Location;
import io.icefsck.storage.RequestCounts;
import io.icefsck.storage.StoredFile;
import io.icefsck.storage.Workers;
import io.icefsck.tree.EntryAddress;
import io.icefsck.tree.ManifestEntry;
import io.icefsck.tree.ManifestInspector;
import io.icefsck.tree.ManifestRef;
import io.icefsck.tree.PinnedTable;
import io.icefsck.tree.ReadStage;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The three stages of a scan that can run on other machines: read, reconcile and verify. Confirming
 * and judging stay with the caller. What goes in and out is plain values, but for the table, which
 * the other side pins anew from its pointer. The defaults do the work here, so another
 * implementation only splits it and calls {@link #THREADS} over there.
 *
 * <p>A stage answers in full or throws a {@link LostWorkException}. Thread-safe.
 */
public interface Stages extends ReadStage {
  Stages THREADS = new Stages() {};

  /** Reads manifests, with every check over their entries. */
  @Override
  default List<Reading> read(PinnedTable table, List<ManifestRef> manifests, Workers workers) {
    return ReadStage.inspecting(Judgement.INSPECTOR).read(table, manifests, workers);
  }

  /** The same for a table that is not being checked, where the checks may be left out. */
  default List<Reading> skim(PinnedTable table, List<ManifestRef> manifests, Workers workers) {
    return ReadStage.inspecting(ManifestInspector.NONE).read(table, manifests, workers);
  }

  /**
   * Into how many hash partitions to {@link #reconcile} a table of so many entries. With 0 each
   * listed file is held against the index as it comes, which is the fastest on one machine.
   */
  default int partitions(int entries) {
    return 0;
  }

  /**
   * Lists a root, and holds each partition against the files that hash to it.
   *
   * @param needs makes a partition each time that it is asked for one
   * @throws io.icefsck.storage.StorageException if the listing is not complete
   */
  default List<Needs.Difference> reconcile(PinnedTable table, Location root, List<Needs> needs) {
    Queue<StoredFile> listed = new ConcurrentLinkedQueue<>();
    table.storage().list(root, listed::add);
    Map<Integer, List<StoredFile>> shares =
        listed.stream()
            .collect(Collectors.groupingBy(file -> Needs.partitionOf(file, needs.size())));
    return IntStream.range(0, needs.size())
        .mapToObj(i -> needs.get(i).holdAgainst(shares.getOrDefault(i, List.of()).iterator()))
        .toList();
  }

  /**
   * Opens files, each given as the entries to check it against. One outcome for each, in order.
   *
   * @throws io.icefsck.storage.StorageException if a manifest can no longer be read
   */
  default List<FileVerifier.Outcome> verify(
      PinnedTable table, Depth depth, List<List<EntryAddress>> files, Workers workers) {
    FileVerifier verifier = new FileVerifier(table.metadata(), depth);
    Function<EntryAddress, ManifestEntry> fetched =
        EntryAddress.fetch(table, files.stream().flatMap(List::stream), workers);
    return workers.map(
        files,
        addresses -> {
          List<ManifestEntry> entries = addresses.stream().map(fetched).toList();
          ManifestEntry first = entries.get(0);
          return verifier.verify(
              new StoredInput(table.storage(), table.resolve(first.path()), first.size()), entries);
        });
  }

  /** The most files to hand to {@link #verify} in one call. */
  default int filesAtOnce() {
    return 1024;
  }

  /** Each holds a tree in memory, and has the stages' help with its own files. */
  default int tablesAtOnce() {
    return Math.max(2, Runtime.getRuntime().availableProcessors());
  }

  /** A view that adds the requests made elsewhere to {@code counts}. */
  default Stages counting(RequestCounts counts) {
    return this;
  }
}

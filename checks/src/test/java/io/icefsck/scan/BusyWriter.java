package io.icefsck.scan;

import io.icefsck.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.exceptions.ValidationException;

/** Appends, deletes, compacts, rewrites manifests and expires as fast as it can, until closed. */
final class BusyWriter implements AutoCloseable {
  private static final int MOST_FILES = 12;

  private final TestTable table;
  private final Random random;
  private final boolean expires;
  private final List<DataFile> own = new ArrayList<>();
  private final Set<String> live = ConcurrentHashMap.newKeySet();
  private final AtomicLong commits = new AtomicLong();
  private final FutureTask<Void> task = new FutureTask<>(this::work, null);
  private volatile boolean closed;

  /** Only one writer of a table may expire: Iceberg fails when two expiries race. */
  BusyWriter(TestTable table, long seed, boolean expires) {
    this.expires = expires;
    this.table = table;
    this.random = new Random(seed);
    new Thread(task, "busy-writer").start();
  }

  /** Throws what stopped the writer, so that nobody waits for it for ever. */
  long commits() throws Exception {
    if (task.isDone()) {
      task.get();
    }
    return commits.get();
  }

  /** The files that it has committed and not begun to remove. */
  Set<String> live() {
    return Set.copyOf(live);
  }

  @Override
  public void close() throws Exception {
    closed = true;
    task.get();
  }

  private void work() {
    while (!closed) {
      try {
        step();
        commits.incrementAndGet();
      } catch (CommitFailedException | ValidationException | NotFoundException lostTheRace) {
        // The other writer committed or expired first. Its table is none the worse.
        own.removeIf(file -> !live.contains(file.location()));
      }
    }
  }

  private void step() {
    int choice =
        own.size() < 3 ? 0 : random.nextInt(own.size() > MOST_FILES ? 3 : 0, expires ? 8 : 6);
    switch (choice) {
      case 3 -> table.iceberg().newDelete().deleteFile(take()).commit();
      case 4 -> {
        List<DataFile> inputs = List.of(take(), take());
        List<Record> rows =
            table.orders(1, inputs.get(0).recordCount() + inputs.get(1).recordCount());
        keep(table.rewrite(inputs, rows));
      }
      case 5 -> table.iceberg().rewriteManifests().clusterBy(file -> "all").commit();
      case 6, 7 ->
          table
              .iceberg()
              .expireSnapshots()
              .expireOlderThan(Long.MAX_VALUE)
              .retainLast(1 + random.nextInt(3))
              .commit();
      default -> keep(table.append(1, 1 + random.nextInt(3)));
    }
  }

  private DataFile take() {
    DataFile file = own.remove(random.nextInt(own.size()));
    live.remove(file.location());
    return file;
  }

  private void keep(DataFile file) {
    own.add(file);
    live.add(file.location());
  }
}

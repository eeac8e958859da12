package io.icefsck.expiry;

import io.icefsck.tree.History;
import io.icefsck.tree.Metadata;
import io.icefsck.tree.Metadata.SnapshotLogEntry;
import io.icefsck.tree.Snapshot;
import java.util.List;
import java.util.stream.Stream;

/**
 * How far back a query by timestamp reaches. It goes by the snapshot log, which loses everything up
 * to the newest entry whose snapshot has expired.
 *
 * @param log the entries that still work, oldest first
 */
public record TimeTravel(History history, List<SnapshotLogEntry> log) {

  public static TimeTravel of(Metadata metadata) {
    History history = metadata.history();
    List<SnapshotLogEntry> log = metadata.snapshotLog();
    int first = log.size();
    while (first > 0 && history.snapshot(log.get(first - 1).snapshotId()) != null) {
      first--;
    }
    return new TimeTravel(history, log.subList(first, log.size()));
  }

  public boolean isPossible() {
    return !log.isEmpty();
  }

  /** The earliest time that a query can ask for. Only if time travel {@link #isPossible}. */
  public long earliestMillis() {
    return log.get(0).timestampMillis();
  }

  /** Whether the table had a state before that time, which expiry has taken. */
  public boolean isCut() {
    List<Snapshot> line = history.ancestry(history.snapshot(log.get(0).snapshotId()));
    return !line.get(line.size() - 1).startsAfresh();
  }

  /** The snapshots that answer queries from this time on, with the one that was current then. */
  public List<Snapshot> neededFrom(long millis) {
    int first = log.size() - 1;
    while (first > 0 && log.get(first).timestampMillis() > millis) {
      first--;
    }
    return log.subList(first, log.size()).stream()
        .map(entry -> history.snapshot(entry.snapshotId()))
        .flatMap(Stream::ofNullable)
        .toList();
  }
}

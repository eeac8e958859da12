package io.icefsck.checks;

import io.icefsck.tree.Metadata;
import io.icefsck.tree.Snapshot;
import io.icefsck.tree.TableTree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a check saw of a table, for a later check to compare with. It holds plain values only.
 *
 * @param ancestors the names of the last few metadata files before this one
 * @param snapshotId the head of main
 * @param home where the table's folder was read
 * @param newestFileMillis the last change to any needed file, by storage's own clock; null unless
 *     all of them were seen
 * @param regressed whether a later check found that the pointer had left this metadata behind
 */
public record Precedent(
    String metadataLocation,
    List<String> ancestors,
    long sequenceNumber,
    @Nullable Long snapshotId,
    String home,
    @Nullable Long newestFileMillis,
    boolean regressed) {

  private static final int ANCESTORS = 10;

  public static Precedent of(TableTree tree, @Nullable Long newestFileMillis) {
    Metadata metadata = tree.metadata();
    List<String> log = metadata.metadataLog();
    Snapshot head = tree.history().current();
    return new Precedent(
        tree.table().pointer().metadataLocation(),
        log.stream().skip(Math.max(0, log.size() - ANCESTORS)).map(Precedent::name).toList(),
        metadata.lastSequenceNumber(),
        head == null ? null : head.id(),
        tree.table().home().text(),
        newestFileMillis,
        false);
  }

  /** For a table under repair, whose files are expected to change. */
  public Precedent withoutFiles() {
    return new Precedent(
        metadataLocation, ancestors, sequenceNumber, snapshotId, home, null, regressed);
  }

  /** For a check that did not list: the next listing is still held against the last one. */
  public Precedent withFilesOf(Precedent listed) {
    return listed.newestFileMillis == null
        ? this
        : new Precedent(
            metadataLocation,
            ancestors,
            listed.sequenceNumber,
            listed.snapshotId,
            listed.home,
            listed.newestFileMillis,
            regressed);
  }

  public Precedent leftBehind() {
    return new Precedent(metadataLocation, ancestors, sequenceNumber, snapshotId, home, null, true);
  }

  /** Whether the snapshot had surely been committed by then. */
  public boolean knew(Snapshot snapshot) {
    return (snapshotId != null && snapshot.id() == snapshotId)
        || (snapshot.sequenceNumber() > 0 && snapshot.sequenceNumber() <= sequenceNumber);
  }

  /** Engines spell a folder in several ways, but a file's name in one. */
  static String name(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}

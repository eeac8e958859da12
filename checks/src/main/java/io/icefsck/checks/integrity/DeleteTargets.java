package io.icefsck.checks.integrity;

import io.icefsck.tree.Content;
import io.icefsck.tree.EntryColumns;
import io.icefsck.tree.FileIndex;
import io.icefsck.tree.FileKey;
import io.icefsck.tree.Manifest;
import io.icefsck.tree.ManifestFacts;
import io.icefsck.tree.Snapshot;
import io.icefsck.tree.TableTree;
import java.util.HashMap;
import java.util.Map;

/** Tells whether one snapshot still has data for a delete to apply to. */
public final class DeleteTargets {
  private final TableTree tree;
  private final Snapshot snapshot;
  private final Map<Integer, Long> oldestByPartition = new HashMap<>();
  private long oldest = Long.MAX_VALUE;
  private boolean surveyed;

  public DeleteTargets(TableTree tree, Snapshot snapshot) {
    this.tree = tree;
    this.snapshot = snapshot;
  }

  /** False proves that the delete masks nothing; true proves nothing. */
  public boolean existFor(LiveDelete delete) {
    FileKey target = delete.target();
    if (target != null) {
      return tree.files().liveEntryIn(tree.files().find(target), snapshot) != FileIndex.NONE;
    }
    if (!surveyed) {
      survey();
    }
    long data =
        delete.isGlobal(tree.metadata())
            ? oldest
            : oldestByPartition.getOrDefault(delete.partitionKey(), Long.MAX_VALUE);
    return data <= delete.newestDataReached();
  }

  private void survey() {
    surveyed = true;
    for (Manifest manifest : tree.manifests(snapshot)) {
      ManifestFacts facts = manifest.facts();
      for (int i = 0; facts != null && i < facts.entries().count(); i++) {
        EntryColumns entries = facts.entries();
        if (entries.isLive(i) && entries.content(i) == Content.DATA) {
          oldest = Math.min(oldest, entries.sequenceNumber(i));
          oldestByPartition.merge(entries.partitionKey(i), entries.sequenceNumber(i), Math::min);
        }
      }
    }
  }
}

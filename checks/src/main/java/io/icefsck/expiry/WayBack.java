package io.icefsck.expiry;

import io.icefsck.tree.Ref;
import io.icefsck.tree.Snapshot;
import io.icefsck.tree.TableTree;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where a damaged branch can be rolled back to. */
public final class WayBack {
  private WayBack() {}

  /** The head, or else its newest ancestor, that was read in full and is not damaged. */
  public static @Nullable Snapshot lastGood(TableTree tree, Ref branch, Set<Long> damaged) {
    return tree.history().ancestry(tree.history().snapshot(branch.snapshotId())).stream()
        .filter(snapshot -> !damaged.contains(snapshot.id()) && tree.isWhole(snapshot))
        .findFirst()
        .orElse(null);
  }
}

package io.icefsck.tree;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The rules of the specification that tie snapshots to each other and to the table. */
final class HistoryRules {
  private HistoryRules() {}

  /** Each broken rule as a clause. {@code nextRowId} is null for a table with no row lineage. */
  static List<String> violations(
      History history, Metadata.Layout layout, @Nullable Long nextRowId) {
    List<String> violations = new ArrayList<>();
    for (Snapshot snapshot : history.snapshots()) {
      Integer schemaId = snapshot.schemaId();
      if (schemaId != null && !layout.schemas().containsKey(schemaId)) {
        violations.add("a snapshot uses schema " + schemaId + ", which is not listed");
      }
      String fault = nextRowId == null ? null : rowIdFault(history, snapshot, nextRowId);
      if (fault != null) {
        violations.add("snapshot " + snapshot.id() + " " + fault);
      }
    }
    Snapshot looped = ownAncestor(history);
    if (looped != null) {
      violations.add("snapshot " + looped.id() + " is its own ancestor");
    }
    return violations;
  }

  private static @Nullable String rowIdFault(History history, Snapshot snapshot, long nextRowId) {
    Long first = snapshot.firstRowId();
    Long added = snapshot.addedRows();
    if (first == null) {
      // Only snapshots from before an upgrade to version 3 may lack it.
      Snapshot parent = history.parent(snapshot);
      return parent != null && parent.firstRowId() != null ? "has no first-row-id" : null;
    }
    if (added == null) {
      return "has a first-row-id but no added-rows";
    }
    return first + added > nextRowId ? "uses row ids beyond next-row-id " + nextRowId : null;
  }

  private static @Nullable Snapshot ownAncestor(History history) {
    int[] firstWalk = new int[history.snapshots().size()];
    for (Snapshot start : history.snapshots()) {
      int walk = start.index() + 1;
      Snapshot at = start;
      for (; at != null && firstWalk[at.index()] == 0; at = history.parent(at)) {
        firstWalk[at.index()] = walk;
      }
      if (at != null && firstWalk[at.index()] == walk) {
        return at;
      }
    }
    return null;
  }
}

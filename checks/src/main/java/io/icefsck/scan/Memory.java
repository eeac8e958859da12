package io.icefsck.scan;

import io.icefsck.checks.Precedent;
import io.icefsck.tree.Metadata;
import io.icefsck.tree.TableTree;
import org.jspecify.annotations.Nullable;

/** What a caller that checks a table again and again remembers of it. */
public interface Memory {
  Memory NONE = new Memory() {};

  /** What the last check of this table saw; null if there was none. */
  default @Nullable Precedent precedent(Metadata table) {
    return null;
  }

  /** Why no file may be called an orphan, for a reason that the table may no longer show. */
  default @Nullable String doubt(TableTree tree) {
    return null;
  }

  /**
   * Hears of the tree that the report holds for, unless the table could not be walked.
   *
   * @param next the precedent for the next check
   */
  default void saw(TableTree tree, Precedent next) {}
}

package io.icefsck.checks;

import io.icefsck.finding.Findings;

/** One question about a whole table. It does no I/O of its own, and keeps no state. */
@FunctionalInterface
public interface TableCheck {
  void run(TableView table, Findings findings);
}

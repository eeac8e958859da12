package io.icefsck.service.metrics;

import io.icefsck.report.TableReport;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What the metrics say of a table beyond its last report.
 *
 * @param lastSuccess the last complete check
 * @param deadline when the next complete check is overdue
 * @param scrubbed the share of files that the scrub has read in this lap; null without a scrub
 * @param lastLap when the scrub last finished a lap of all files
 */
public record Timing(
    @Nullable Instant lastSuccess,
    @Nullable Instant deadline,
    @Nullable Double scrubbed,
    @Nullable Instant lastLap) {

  /** For a check that runs once, and remembers nothing. */
  static Timing of(TableReport table) {
    return new Timing(table.isComplete() ? table.checkedAt() : null, null, null, null);
  }
}

package io.icefsck.report;

import io.icefsck.catalog.TableName;
import io.icefsck.finding.Depth;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Measure;
import io.icefsck.finding.Measurement;
import io.icefsck.finding.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking one table.
 *
 * @param state null if the catalog gave no pointer
 * @param unchecked why the check is incomplete; empty if it is complete
 * @param findings worst first; long runs of one kind are cut
 * @param totals the exact number of findings of each kind
 * @param waived findings that a waiver covers, which count nowhere else; cut like the findings
 */
public record TableReport(
    TableName name,
    Map<String, String> labels,
    Depth depth,
    Instant checkedAt,
    Duration took,
    @Nullable State state,
    List<String> unchecked,
    Orphans orphans,
    List<Finding> findings,
    List<Total> totals,
    List<String> notes,
    List<Measurement> measurements,
    List<Waived> waived) {

  /** The metadata file that the report holds for, and what it says if it could be read. */
  public record State(
      String metadataLocation,
      @Nullable String uuid,
      @Nullable String location,
      @Nullable Long currentSnapshotId,
      @Nullable Counts counts) {}

  /** All retained snapshots; the rest is of the current snapshot. */
  public record Counts(
      long snapshots, long manifests, long dataFiles, long deleteFiles, long records) {}

  /** How many findings of one kind there are. */
  public record Total(FindingType type, Severity severity, boolean affectsCurrent, long count) {}

  /** A finding that someone has accepted, and why. */
  public record Waived(Finding finding, String reason) {}

  public boolean isComplete() {
    return unchecked.isEmpty();
  }

  public Verdict verdict() {
    if (count(Severity.ERROR) > 0) {
      return Verdict.DAMAGED;
    }
    if (!isComplete()) {
      return Verdict.UNKNOWN;
    }
    return count(Severity.WARNING) > 0 ? Verdict.WARNING : Verdict.OK;
  }

  /** One of the measurements; 0 if it was not taken. */
  public double measure(Measure measure, @Nullable String subject) {
    return measurements.stream()
        .filter(one -> one.measure() == measure && Objects.equals(one.subject(), subject))
        .mapToDouble(Measurement::value)
        .sum();
  }

  public long count(Severity severity) {
    return totals.stream().filter(t -> t.severity() == severity).mapToLong(Total::count).sum();
  }

  public long count(FindingType type) {
    return totals.stream().filter(t -> t.type() == type).mapToLong(Total::count).sum();
  }
}

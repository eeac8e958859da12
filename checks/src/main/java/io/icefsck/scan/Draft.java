package io.icefsck.scan;

import io.icefsck.catalog.TableName;
import io.icefsck.checks.FleetQuestion;
import io.icefsck.finding.Depth;
import io.icefsck.report.Orphans;
import io.icefsck.report.TableReport;
import io.icefsck.scan.Neighbourhood.Stranger;
import io.icefsck.settings.ScanOptions;
import io.icefsck.settings.TableSettings;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One table's report while it is made. It holds no tree, so thousands can wait for the fleet. */
final class Draft {
  final TableName name;
  final ScanOptions options;
  final TableSettings settings;
  final Instant now;
  final Ledger ledger;
  final List<FleetQuestion> questions = new ArrayList<>();
  final List<OrphanCandidate> candidates = new ArrayList<>();
  Map<String, Stranger> strangers = Map.of();
  TableReport.@Nullable State state;
  @Nullable Footprint footprint;
  boolean gcEnabled = true;
  boolean isCopy;
  Duration took = Duration.ZERO;

  Draft(TableName name, ScanOptions options) {
    this.name = name;
    this.options = options;
    this.settings = options.tables().apply(name);
    this.now = options.clock().instant();
    this.ledger = new Ledger(settings, options.waiversInForce(name), options.maxFindings());
  }

  /** Says that the table could not be checked at all. */
  void giveUp(String reason) {
    ledger.couldNotCheck(reason);
    ledger.withholdOrphans("The table could not be read. " + reason);
  }

  boolean looksAtStorage() {
    return options.depth().includes(Depth.FILES);
  }

  /** Why nothing may be called an orphan; null if the verdict stands so far. */
  @Nullable String withheldBecause() {
    return gcEnabled
        ? ledger.doubt()
        : "The table sets gc.enabled=false, which says that other tables may share its files.";
  }

  /** Calls the remaining candidates orphans, unless the verdict is withheld. */
  TableReport finish() {
    Orphans orphans = orphans();
    return new TableReport(
        name,
        settings.labels(),
        options.depth(),
        now,
        took,
        state,
        ledger.unchecked(),
        orphans,
        ledger.findings(),
        ledger.totals(),
        ledger.notes(),
        ledger.measurements(),
        ledger.waived());
  }

  private Orphans orphans() {
    if (!looksAtStorage()) {
      return new Orphans(Orphans.Status.SKIPPED, "Depth metadata does not look at storage.", 0, 0);
    }
    String reason = withheldBecause();
    if (reason != null) {
      return Orphans.withheld(reason);
    }
    candidates.forEach(orphan -> ledger.add(orphan.toFinding(now)));
    long bytes = candidates.stream().mapToLong(orphan -> orphan.file().size()).sum();
    return new Orphans(Orphans.Status.CHECKED, null, candidates.size(), bytes);
  }
}

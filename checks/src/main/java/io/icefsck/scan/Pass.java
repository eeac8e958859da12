package io.icefsck.scan;

import io.icefsck.catalog.Catalog;
import io.icefsck.catalog.CatalogException;
import io.icefsck.catalog.Pointer;
import io.icefsck.catalog.TableName;
import io.icefsck.checks.TableCheck;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.report.Report;
import io.icefsck.report.Report.CatalogState;
import io.icefsck.report.TableReport;
import io.icefsck.settings.ScanOptions;
import io.icefsck.storage.Location;
import io.icefsck.storage.RequestCounts;
import io.icefsck.storage.StorageException;
import io.icefsck.storage.Workers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Checks of tables from one listing of the catalogs. What it learns of where each table's files lie
 * is shared by all of them, so start a new pass for each round. Thread-safe.
 */
public final class Pass {
  /** Hears of progress, from any thread. */
  public interface Listener {
    /** The table's own files have been looked at. */
    default void scanned(TableName table) {}

    /** The table's verdict is final. Called in the order of the tables. */
    default void finished(TableReport report) {}
  }

  private final Fleet fleet;
  private final List<Catalog> warehouses;
  private final Workers workers;
  private TableCheck watcher = (table, findings) -> {};

  Pass(Fleet fleet, List<Catalog> warehouses, Workers workers) {
    this.fleet = fleet;
    this.warehouses = warehouses;
    this.workers = workers;
  }

  /**
   * The same pass, which also shows each table that it checks to one more check, after all others.
   * Repairs and deletions are planned on what that sees, so no inventory stands in for a listing.
   */
  public Pass watchedBy(TableCheck other) {
    Pass watched = new Pass(fleet.withoutInventories(), warehouses, workers);
    watched.watcher = other;
    return watched;
  }

  public Roster roster() {
    return fleet.roster();
  }

  /** Checks these tables side by side, and looks for unregistered ones. */
  public Report check(List<TableName> tables, ScanOptions options, Listener listener) {
    List<Optional<Draft>> drafts =
        workers
            .atMost(fleet.stages().tablesAtOnce())
            .map(
                tables,
                table -> {
                  Optional<Draft> draft = scan(newScan(table, options, new RequestCounts()));
                  listener.scanned(table);
                  return draft;
                });
    List<TableReport> reports = new ArrayList<>();
    for (Draft draft : drafts.stream().flatMap(Optional::stream).toList()) {
      TableReport report = settle(draft).finish();
      reports.add(report);
      listener.finished(report);
    }
    Report around =
        options.depth().includes(FindingType.UNREGISTERED_TABLE.depth())
            ? surveyWarehouses()
            : null;
    return new Report(
        around == null ? roster().catalogs() : around.catalogs(),
        reports,
        around == null ? List.of() : options.unwaived(around.findings()),
        fleet.unreadableBesides(Set.copyOf(tables)));
  }

  /**
   * Checks one table; empty if it has been dropped. Interrupt the thread to cancel.
   *
   * @throws java.util.concurrent.CancellationException if it was interrupted
   */
  public Optional<TableReport> check(TableName table, ScanOptions options) {
    return check(table, options, Memory.NONE);
  }

  /** The same, and also reports what has gone wrong since the check that is remembered. */
  public Optional<TableReport> check(TableName table, ScanOptions options, Memory memory) {
    return settled(newScan(table, options, new RequestCounts()).remembering(memory))
        .map(Draft::finish);
  }

  TableScan newScan(TableName table, ScanOptions options, RequestCounts requests) {
    return new TableScan(fleet, table, options, requests).watchedBy(watcher);
  }

  Optional<Draft> settled(TableScan scan) {
    return scan(scan).map(this::settle);
  }

  /** A report with no tables: the state of each catalog, and the tables that none of them knows. */
  public Report surveyWarehouses() {
    List<CatalogState> states = new ArrayList<>(roster().catalogs());
    List<Finding> findings = new ArrayList<>();
    // With a catalog unread, any of its tables would look unregistered.
    if (states.stream().allMatch(state -> state.failure() == null)) {
      for (Catalog warehouse : warehouses) {
        try {
          for (TableName table : warehouse.tables()) {
            warehouse
                .pointer(table)
                .flatMap(pointer -> unregistered(warehouse, table, pointer))
                .ifPresent(findings::add);
          }
        } catch (CatalogException | StorageException e) {
          states.add(new CatalogState(warehouse.name(), e.getMessage()));
        }
      }
    }
    return new Report(states, List.of(), findings, 0);
  }

  private Optional<Finding> unregistered(Catalog warehouse, TableName table, Pointer pointer) {
    Location folder = pointer.file().parent().parent();
    Location real = warehouse.storage(table).real(folder);
    if (!fleet.places().near(List.of(real), known -> known.livesAt(real)).isEmpty()
        || fleet.hasPlacelessTables()) {
      return Optional.empty();
    }
    return Optional.of(
        Finding.of(
                FindingType.UNREGISTERED_TABLE,
                "The warehouse holds a table, "
                    + table.table()
                    + ", that no configured catalog knows.")
            .at(folder.text())
            .with("metadata_location", pointer.metadataLocation()));
  }

  private Optional<Draft> scan(TableScan scan) {
    Optional<Draft> draft = scan.run().map(TableScan.Outcome::draft);
    draft.ifPresent(fleet::learn);
    return draft;
  }

  private Draft settle(Draft draft) {
    try {
      Ownership.settle(fleet, draft);
    } catch (CatalogException | StorageException | LostWorkException e) {
      draft.giveUp(String.valueOf(e.getMessage()));
    }
    return draft;
  }
}

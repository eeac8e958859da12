package io.icefsck.report;

import io.icefsck.finding.Finding;
import io.icefsck.finding.Severity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of checking some tables: the one model that feeds every output.
 *
 * @param findings those that belong to no table, such as an unregistered one
 * @param unreadableElsewhere how many other tables could not be asked whether they need a file
 */
public record Report(
    List<CatalogState> catalogs,
    List<TableReport> tables,
    List<Finding> findings,
    int unreadableElsewhere) {

  /**
   * Whether a catalog listed its tables.
   *
   * @param failure why not; null if it did
   */
  public record CatalogState(String name, @Nullable String failure) {}

  /** Whether everything that was asked for could be checked. */
  public boolean isComplete() {
    return catalogs.stream().allMatch(catalog -> catalog.failure() == null)
        && tables.stream().allMatch(TableReport::isComplete);
  }

  public boolean hasFindingsFrom(Severity least) {
    return findings.stream().anyMatch(finding -> finding.severity().atLeast(least))
        || tables.stream()
            .flatMap(table -> table.totals().stream())
            .anyMatch(total -> total.severity().atLeast(least));
  }
}

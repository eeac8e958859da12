package io.icefsck.settings;

import io.icefsck.catalog.TableName;
import io.icefsck.finding.Depth;
import io.icefsck.finding.Finding;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/**
 * How to check.
 *
 * @param clock gives the instant at which ages and expiry are judged
 * @param orphanMinAge younger files are never called orphans
 * @param expiryHorizon expiry findings look at a run this far ahead
 * @param maxFindings how many findings of one kind a table's report lists, beside the exact totals
 * @param scrub bounds the reading of footers and rows
 */
public record ScanOptions(
    Depth depth,
    Clock clock,
    Duration orphanMinAge,
    Duration expiryHorizon,
    int maxFindings,
    Scrub scrub,
    Function<TableName, TableSettings> tables,
    Function<TableName, List<Waiver>> waivers) {

  public static final ScanOptions DEFAULTS =
      new ScanOptions(
          Depth.FILES,
          Clock.systemUTC(),
          Duration.ofDays(3),
          Duration.ofHours(24),
          100,
          Scrub.EVERYTHING,
          table -> TableSettings.DEFAULTS,
          table -> List.of());

  /**
   * How much of a table's data and delete files to open.
   *
   * @param sample the share of files, above 0 and up to 1
   * @param maxBytes stop once so many bytes of one table are read
   * @param start files stand on a circle from 0 to 1 by the hash of their location, and reading
   *     starts here, so that a later check can go on where this one stopped
   */
  public record Scrub(double sample, long maxBytes, double start) {
    public static final Scrub EVERYTHING = new Scrub(1, Long.MAX_VALUE, 0);
  }

  public ScanOptions withDepth(Depth other) {
    return new ScanOptions(
        other, clock, orphanMinAge, expiryHorizon, maxFindings, scrub, tables, waivers);
  }

  public ScanOptions withClock(Clock other) {
    return new ScanOptions(
        depth, other, orphanMinAge, expiryHorizon, maxFindings, scrub, tables, waivers);
  }

  public ScanOptions withOrphanMinAge(Duration other) {
    return new ScanOptions(depth, clock, other, expiryHorizon, maxFindings, scrub, tables, waivers);
  }

  public ScanOptions withExpiryHorizon(Duration other) {
    return new ScanOptions(depth, clock, orphanMinAge, other, maxFindings, scrub, tables, waivers);
  }

  public ScanOptions withMaxFindings(int other) {
    return new ScanOptions(
        depth, clock, orphanMinAge, expiryHorizon, other, scrub, tables, waivers);
  }

  public ScanOptions withScrub(Scrub other) {
    return new ScanOptions(
        depth, clock, orphanMinAge, expiryHorizon, maxFindings, other, tables, waivers);
  }

  public ScanOptions withTables(Function<TableName, TableSettings> other) {
    return new ScanOptions(
        depth, clock, orphanMinAge, expiryHorizon, maxFindings, scrub, other, waivers);
  }

  public ScanOptions withWaivers(Function<TableName, List<Waiver>> other) {
    return new ScanOptions(
        depth, clock, orphanMinAge, expiryHorizon, maxFindings, scrub, tables, other);
  }

  /** The waivers of a table that have not ended. */
  public List<Waiver> waiversInForce(TableName table) {
    return waivers.apply(table).stream().filter(w -> clock.instant().isBefore(w.until())).toList();
  }

  /** Of findings that belong to no table, those that no waiver for all tables covers. */
  public List<Finding> unwaived(List<Finding> tableless) {
    List<Waiver> general = waiversInForce(new TableName("", "", ""));
    return tableless.stream().filter(finding -> Waiver.find(general, finding).isEmpty()).toList();
  }
}

package io.icefsck.spark;

import io.icefsck.catalog.CatalogSettings;
import io.icefsck.finding.Depth;
import io.icefsck.finding.SetupException;
import io.icefsck.finding.Severity;
import io.icefsck.settings.ScanOptions;
import io.icefsck.storage.LocationMap;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.network.util.JavaUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The job's arguments. Their accessors throw a {@link SetupException} for what can never work. */
@Command(
    name = "spark-submit icefsck-spark.jar",
    description = "Checks tables as `icefsck check --format json` does, with a cluster's help.",
    footer = "%nExit codes: 0 fine, 4 findings, 8 not fully checked, 12 both, 16 wrong usage.",
    sortOptions = false,
    abbreviateSynopsis = true,
    showAtFileInUsageHelp = true)
final class JobOptions {
  private static final int MAX_PARTITIONS = 10_000;
  private static final int MAX_TABLES_AT_ONCE = 64;

  @Parameters(paramLabel = "TABLE", description = "Names or globs. None means all.")
  List<String> tables = new ArrayList<>();

  @Option(names = "--exclude", paramLabel = "TABLE", description = "Leave these out. Repeatable.")
  List<String> excluded = new ArrayList<>();

  @Option(names = "--catalog", paramLabel = "URI", description = "A JDBC or REST URI, or glue.")
  private @Nullable String uri;

  @Option(names = "--catalog-name", paramLabel = "NAME", description = "One of a JDBC database.")
  private @Nullable String catalogName;

  @Option(names = "--warehouse", paramLabel = "DIR", description = "Path-based tables.")
  private @Nullable String warehouse;

  @Option(names = "--metadata", paramLabel = "FILE", description = "One table's metadata file.")
  private @Nullable String metadataFile;

  @Option(names = "--property", paramLabel = "KEY=VALUE", description = "Iceberg's. Repeatable.")
  private List<String> properties = new ArrayList<>();

  @Option(names = "--map", paramLabel = "FROM=TO", description = "Read FROM at TO. Repeatable.")
  private List<String> maps = new ArrayList<>();

  @Option(names = "--config", hidden = true)
  private @Nullable String config;

  @Option(names = "--depth", description = "metadata, files (default), footers or data.")
  private Depth depth = ScanOptions.DEFAULTS.depth();

  @Option(names = "--orphan-min-age", paramLabel = "AGE", description = "Default: 3d.")
  private @Nullable String orphanMinAge;

  @Option(names = "--expiry-horizon", paramLabel = "TIME", description = "Default: 24h.")
  private @Nullable String expiryHorizon;

  @Option(names = "--now", paramLabel = "INSTANT", description = "Judge ages as at this instant.")
  private @Nullable String now;

  @Option(names = "--fail-on", description = "error (default), warning or info.")
  Severity failOn = Severity.ERROR;

  @Option(names = "--all", description = "Cut no long list.")
  private boolean all;

  @Option(names = "--output", paramLabel = "FILE", description = "A local file. Default: stdout.")
  @Nullable String output;

  @Option(names = "--partitions", paramLabel = "N", description = "Default: by the table's size.")
  private @Nullable Integer partitions;

  @Option(names = "--tables-at-once", paramLabel = "N", description = "Default: 4.")
  private int tablesAtOnce = 4;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Print this help.")
  boolean help;

  Source source() {
    if (config != null) {
      throw new SetupException(
          "The Spark job reads no config file. Give the catalog with --catalog and --property.");
    }
    if ((metadataFile == null) == (uri == null && warehouse == null)) {
      throw new SetupException(
          "Say where the tables are: --catalog URI or --warehouse DIR, or else --metadata FILE.");
    }
    Map<String, String> map = pairs(maps, "--map");
    if (map.containsValue("")) {
      throw new SetupException("--map needs a location on both sides.");
    }
    return new Source(
        new CatalogSettings(
            null, uri, catalogName, warehouse, metadataFile, pairs(properties, "--property")),
        LocationMap.of(map).rules());
  }

  ScanOptions scan() {
    ScanOptions defaults = ScanOptions.DEFAULTS;
    return defaults
        .withDepth(depth)
        .withClock(clock())
        .withOrphanMinAge(duration(orphanMinAge, "--orphan-min-age", defaults.orphanMinAge()))
        .withExpiryHorizon(duration(expiryHorizon, "--expiry-horizon", defaults.expiryHorizon()))
        .withMaxFindings(all ? Integer.MAX_VALUE : defaults.maxFindings());
  }

  SparkStages.Spread spread() {
    if (partitions != null && (partitions < 1 || partitions > MAX_PARTITIONS)) {
      throw new SetupException("--partitions takes 1 to " + MAX_PARTITIONS + ".");
    }
    if (tablesAtOnce < 1 || tablesAtOnce > MAX_TABLES_AT_ONCE) {
      throw new SetupException("--tables-at-once takes 1 to " + MAX_TABLES_AT_ONCE + ".");
    }
    return new SparkStages.Spread(partitions, tablesAtOnce);
  }

  private Clock clock() {
    try {
      return now == null ? Clock.systemUTC() : Clock.fixed(Instant.parse(now), ZoneOffset.UTC);
    } catch (DateTimeParseException e) {
      throw new SetupException("--now takes an instant such as 2026-01-31T12:00:00Z.", e);
    }
  }

  private static Duration duration(@Nullable String text, String option, Duration otherwise) {
    // Spark would take a bare 3 for seconds, and fresh files would then be called orphans.
    if (text != null && !text.matches("(?i)\\d{1,6}[smhd]")) {
      throw new SetupException(option + " takes a number with s, m, h or d, such as 3d.");
    }
    return text == null ? otherwise : Duration.ofSeconds(JavaUtils.timeStringAsSec(text));
  }

  /** The message never quotes the argument, which may be a secret. */
  private static Map<String, String> pairs(List<String> arguments, String option) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String argument : arguments) {
      String[] sides = argument.split("=", 2);
      if (sides.length < 2 || sides[0].isBlank()) {
        throw new SetupException(option + " takes two parts with an equals sign between them.");
      }
      pairs.put(sides[0].strip(), sides[1]);
    }
    return pairs;
  }
}

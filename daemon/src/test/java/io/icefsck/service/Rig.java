package io.icefsck.service;

import static io.icefsck.service.Served.soon;

import io.icefsck.catalog.Catalog;
import io.icefsck.catalog.TableName;
import io.icefsck.config.Config;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.report.TableReport;
import io.icefsck.scan.Lakehouse;
import io.icefsck.settings.ScanOptions;
import io.icefsck.testing.TestLake;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** A daemon inside the test's JVM, on a clock that moves only when told. */
public final class Rig implements AutoCloseable {
  public static final TableName ORDERS = sales("orders");

  public final TestLake lake;
  public volatile Instant now = Instant.now();
  public String state;
  public UnaryOperator<Catalog> catalog = UnaryOperator.identity();
  public Supplier<List<Catalog>> warehouses = List::of;
  public Daemon daemon;
  private final Path config;

  public Rig(Path dir) {
    lake = new TestLake(dir);
    state = dir.resolve("state.db").toString();
    config = dir.resolve("icefsck.yaml");
    configure("");
  }

  public static TableName sales(String name) {
    return new TableName("lake", "sales", name);
  }

  /** Takes effect with the next start or round. */
  public Rig configure(String yaml) {
    try {
      Files.writeString(config, yaml);
      return this;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public Daemon start() {
    stop();
    daemon = Daemon.start(this::load);
    return daemon;
  }

  public Daemon startAnother() {
    return Daemon.start(this::load);
  }

  public void stop() {
    if (daemon != null) {
      daemon.close();
      daemon = null;
    }
  }

  /** A minute later, has every table checked. */
  public void round() {
    round(Duration.ofMinutes(1));
  }

  public void round(Duration later) {
    now = now.plus(later);
    if (daemon == null) {
      start();
    } else {
      daemon.reload();
    }
    soon()
        .until(
            () -> daemon.report().tables(),
            tables -> !tables.isEmpty() && tables.stream().allMatch(this::isFresh));
  }

  public void checkNow() {
    now = now.plusSeconds(60);
    daemon.checkNow(ORDERS);
    soon().until(() -> isFresh(orders()));
  }

  public TableReport orders() {
    return daemon.table(ORDERS).orElseThrow();
  }

  public List<FindingType> found() {
    return daemon.table(ORDERS).stream()
        .flatMap(table -> table.findings().stream())
        .map(Finding::type)
        .toList();
  }

  public String metrics() {
    return metrics(daemon);
  }

  public static String metrics(Daemon daemon) {
    try (var text = new ByteArrayOutputStream()) {
      daemon.scrape(text);
      return text.toString(StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    stop();
    lake.close();
  }

  private boolean isFresh(TableReport table) {
    return table.checkedAt().equals(now) && !table.unchecked().contains("Not checked yet.");
  }

  private Setup load() {
    Config read = Config.read(config, Map.of());
    InstantSource time = () -> now;
    Clock clock = time.withZone(ZoneOffset.UTC);
    return new Setup(
        read,
        new Lakehouse(List.of(catalog.apply(lake.open())), warehouses.get()),
        ScanOptions.DEFAULTS
            .withClock(clock)
            .withMaxFindings(3)
            .withTables(read.tables()::settings)
            .withWaivers(read.waivers()::of),
        read.schedule(),
        read.state().at(state),
        read.exclude());
  }
}

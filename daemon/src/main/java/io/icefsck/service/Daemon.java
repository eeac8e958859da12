package io.icefsck.service;

import io.icefsck.catalog.TableName;
import io.icefsck.config.Config;
import io.icefsck.finding.Words;
import io.icefsck.report.Orphans;
import io.icefsck.report.Report;
import io.icefsck.report.TableReport;
import io.icefsck.scan.Lakehouse;
import io.icefsck.scan.Pass;
import io.icefsck.service.metrics.Metrics;
import io.icefsck.service.metrics.Timing;
import io.icefsck.service.state.FindingLife;
import io.icefsck.settings.ScanOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks tables on a schedule, and holds the last result of each. */
public final class Daemon implements Service, AutoCloseable {
  private final Setup setup;
  private final Metrics metrics = new Metrics();
  private final CheckQueue queue = new CheckQueue(new Checker());
  private final Rounds rounds;
  private final Map<TableName, TableReport> tables = new ConcurrentSkipListMap<>();
  private final Map<TableName, Instant> successes = new ConcurrentHashMap<>();
  private volatile Report survey = new Report(List.of(), List.of(), List.of(), 0);
  private volatile @Nullable Pass pass;

  private Daemon(Setup setup) {
    this.setup = setup;
    this.rounds = new Rounds("icefsck-rounds", setup.schedule()::round, this::round);
    metrics.export(
        this::report,
        setup.config()::metrics,
        table -> new Timing(successes.get(table.name()), null, null, null));
  }

  /** Takes over the setup's lakehouse. */
  public static Daemon start(Supplier<Setup> load) {
    Daemon daemon = new Daemon(load.get());
    daemon.rounds.start();
    return daemon;
  }

  @Override
  public Report report() {
    return new Report(survey.catalogs(), List.copyOf(tables.values()), survey.findings(), 0);
  }

  @Override
  public Optional<TableReport> table(TableName table) {
    return Optional.ofNullable(tables.get(table));
  }

  @Override
  public List<FindingLife> lives(TableName table) {
    return table(table).stream()
        .flatMap(
            report ->
                report.findings().stream()
                    .map(
                        finding ->
                            new FindingLife(
                                finding, report.checkedAt(), report.checkedAt(), null, null)))
        .toList();
  }

  @Override
  public boolean checkNow(TableName table) {
    if (!tables.containsKey(table)) {
      return false;
    }
    queue.addFirst(table);
    return true;
  }

  @Override
  public void scrape(OutputStream out) throws IOException {
    metrics.scrape(out);
  }

  @Override
  public boolean isReady() {
    return true;
  }

  @Override
  public Config config() {
    return setup.config();
  }

  @Override
  public Lakehouse lakehouse() {
    return setup.lakehouse();
  }

  @Override
  public ScanOptions options() {
    return setup.options();
  }

  @Override
  public void close() {
    rounds.close();
    queue.close();
    setup.lakehouse().close();
  }

  private void round() {
    Pass next = setup.lakehouse().newPass();
    List<TableName> listed = next.roster().select(List.of(), setup.excluded());
    pass = next;
    if (next.roster().catalogs().stream().allMatch(catalog -> catalog.failure() == null)) {
      tables.keySet().retainAll(Set.copyOf(listed));
    }
    listed.forEach(table -> tables.putIfAbsent(table, unchecked(table, "Not checked yet.")));
    listed.forEach(queue::add);
    survey = next.surveyWarehouses();
  }

  private TableReport unchecked(TableName table, String reason) {
    return new TableReport(
        table,
        options().tables().apply(table).labels(),
        options().depth(),
        options().clock().instant(),
        Duration.ZERO,
        null,
        List.of(reason),
        Orphans.withheld(reason),
        List.of(),
        List.of(),
        List.of(),
        List.of(),
        List.of());
  }

  private final class Checker implements CheckQueue.Work {
    @Override
    public int concurrency() {
      return setup.schedule().concurrency();
    }

    @Override
    public Duration timeout(TableName table) {
      return setup.plan(table).timeout();
    }

    @Override
    public Runnable check(TableName table) {
      try {
        Pass latest = Objects.requireNonNull(pass);
        Optional<TableReport> report =
            latest.roster().tables().contains(table)
                ? latest.check(table, options())
                : Optional.empty();
        return () -> report.ifPresent(this::publish);
      } catch (CancellationException e) {
        return () -> {};
      }
    }

    @Override
    public void gaveUp(TableName table, Duration timeout) {
      publish(unchecked(table, "The check took more than " + Words.duration(timeout) + "."));
    }

    private void publish(TableReport report) {
      metrics.checked(report.took());
      if (report.isComplete()) {
        successes.put(report.name(), report.checkedAt());
      }
      tables.replace(report.name(), report);
    }
  }
}

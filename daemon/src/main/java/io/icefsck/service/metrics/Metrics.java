package io.icefsck.service.metrics;

import io.icefsck.config.Grain;
import io.icefsck.report.Report;
import io.icefsck.report.TableReport;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Everything that a scrape holds: the series of the last report, and the daemon's own. */
public final class Metrics {
  /** What went wrong. */
  public enum Failure {
    CATALOG,
    CHECK,
    TIMEOUT,
    STATE,
    CONFIG,
    ALERTMANAGER,
    WEBHOOK
  }

  private final PrometheusMeterRegistry registry = newRegistry();
  private final Map<Failure, Counter> failures = new EnumMap<>(Failure.class);
  private final Timer checks;

  /** Micrometer holds the source of a counter weakly. */
  private final List<LongSupplier> sources = new ArrayList<>();

  public Metrics() {
    new JvmMemoryMetrics().bindTo(registry);
    String version = Metrics.class.getPackage().getImplementationVersion();
    Gauge.builder("icefsck.build.info", () -> 1)
        .description("The version of icefsck.")
        .tag("version", Objects.toString(version, "unpackaged"))
        .register(registry);
    checks =
        Timer.builder("icefsck.check.duration")
            .description("How long the checks of single tables took.")
            .serviceLevelObjectives(
                LongStream.of(100, 1_000, 5_000, 30_000, 120_000, 600_000, 1_800_000)
                    .mapToObj(Duration::ofMillis)
                    .toArray(Duration[]::new))
            .register(registry);
    for (Failure failure : Failure.values()) {
      failures.put(
          failure,
          Counter.builder("icefsck.errors")
              .description("Times that icefsck could not do its job, by what failed.")
              .tag("source", failure.name().toLowerCase(Locale.ROOT))
              .register(registry));
    }
  }

  /** The series of one report alone, for a textfile collector. */
  public static String of(Report report, Grain grain) {
    PrometheusMeterRegistry registry = newRegistry();
    MultiCollector series = () -> LakeSeries.of(report, grain, Timing::of);
    registry.getPrometheusRegistry().register(series);
    return registry.scrape();
  }

  public void export(
      Supplier<Report> report, Supplier<Grain> grain, Function<TableReport, Timing> timings) {
    MultiCollector series = () -> LakeSeries.of(report.get(), grain.get(), timings);
    registry.getPrometheusRegistry().register(series);
  }

  public void gauge(String name, String help, Supplier<Number> value) {
    Gauge.builder("icefsck." + name, value).description(help).register(registry);
  }

  public void counter(String name, String help, LongSupplier value, String... labels) {
    sources.add(value);
    FunctionCounter.builder("icefsck." + name, value, source -> (double) source.getAsLong())
        .description(help)
        .tags(labels)
        .register(registry);
  }

  public void checked(Duration took) {
    checks.record(took);
  }

  public void failed(Failure failure) {
    Objects.requireNonNull(failures.get(failure)).increment();
  }

  public void scrape(OutputStream out) throws IOException {
    registry.scrape(out);
  }

  private static PrometheusMeterRegistry newRegistry() {
    return new PrometheusMeterRegistry(PrometheusConfig.DEFAULT)
        .throwExceptionOnRegistrationFailure();
  }
}

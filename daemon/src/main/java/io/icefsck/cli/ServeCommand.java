package io.icefsck.cli;

import io.icefsck.config.Config;
import io.icefsck.config.Schedule;
import io.icefsck.config.StateSettings;
import io.icefsck.finding.SetupException;
import io.icefsck.output.Log;
import io.icefsck.scan.Lakehouse;
import io.icefsck.service.Daemon;
import io.icefsck.service.Setup;
import io.icefsck.web.WebServer;
import java.io.File;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    header = "Check tables on a schedule, and serve metrics and a web page.",
    description = "SIGHUP reloads the config, and SIGTERM stops it.")
final class ServeCommand extends LakeCommand {
  private static final Pattern ADDRESS = Pattern.compile("(?:https?://)?(?:(.*):)?(\\d{1,5})/?");

  @Option(
      names = "--listen",
      paramLabel = "HOST:PORT",
      description = "Where to serve. Default: 127.0.0.1:14237.")
  private String listen = "127.0.0.1:14237";

  @Option(
      names = "--interval",
      paramLabel = "TIME",
      description = "How often to check each table. Default: 15m.")
  private @Nullable String interval;

  @Option(
      names = "--state",
      paramLabel = "URI",
      description =
          "Where to remember: an SQLite file or jdbc:postgresql:…. Default: icefsck-state.db.")
  private @Nullable String state;

  @Option(
      names = "--exclude",
      paramLabel = "TABLE",
      description = "Leave these tables out. Repeatable.")
  private List<String> excluded = new ArrayList<>();

  ServeCommand(Terminal terminal) {
    super(terminal);
  }

  @Override
  int run(Lakehouse lakehouse, Config config) {
    InetSocketAddress address = address();
    CountDownLatch stop = new CountDownLatch(1);
    try (Signals signals = new Signals();
        Daemon daemon = Daemon.start(this::load);
        WebServer web = WebServer.start(address, daemon)) {
      signals.on("HUP", daemon::reload);
      signals.on("TERM", stop::countDown);
      signals.on("INT", stop::countDown);
      Log.info("Serving on " + web.url());
      stop.await();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    Log.info("Stopped.");
    return ExitCode.FINE;
  }

  private Setup load() {
    Config config = source.readConfig(terminal.environment());
    Schedule schedule =
        interval == null
            ? config.schedule()
            : config.schedule().withInterval(Schedule.period(interval));
    return new Setup(
        config,
        source.open(config, cacheBeside(config.state().at(state))),
        scanOptions(config),
        schedule,
        config.state().at(state),
        Stream.concat(excluded.stream(), config.exclude().stream()).toList());
  }

  private static Path cacheBeside(StateSettings state) {
    String file = state.sqliteFile();
    return new File(file == null ? null : new File(file).getParent(), "icefsck-cache").toPath();
  }

  /** A port alone means loopback, and ":PORT" every interface, as in Prometheus. */
  private InetSocketAddress address() {
    Matcher parts = ADDRESS.matcher(listen.strip());
    if (parts.matches() && Integer.parseInt(parts.group(2)) <= 0xFFFF) {
      String host = parts.group(1) == null ? "127.0.0.1" : parts.group(1);
      InetSocketAddress address =
          new InetSocketAddress(
              host.isEmpty() ? "0.0.0.0" : host, Integer.parseInt(parts.group(2)));
      if (!address.isUnresolved()) {
        return address;
      }
    }
    throw new SetupException(
        "--listen: '" + listen + "' is not an address. Write it like 127.0.0.1:14237.");
  }
}

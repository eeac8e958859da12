package io.icefsck.service;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icefsck.cli.Main;
import io.icefsck.testing.Programs;
import io.icefsck.testing.ServerProcess;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.awaitility.core.ConditionFactory;

/** {@code icefsck serve} in a process of its own, with a scratch folder as working directory. */
public record Served(ServerProcess server, String url) implements AutoCloseable {
  public static Served start(Object... args) {
    return startOn(ServerProcess.freePort(), args);
  }

  public static Served startOn(int port, Object... args) {
    String url = "http://127.0.0.1:" + port;
    return new Served(launch(List.of(), port, args).awaitHttp(url + "/readyz"), url);
  }

  /** Starts the process, and does not wait for it. */
  static ServerProcess launch(List<String> jvmOptions, int port, Object... args) {
    List<Object> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java"));
    command.addAll(jvmOptions.isEmpty() ? List.of("-XX:TieredStopAtLevel=1") : jvmOptions);
    command.addAll(List.of("-XX:+UseSerialGC", "-cp", System.getProperty("java.class.path")));
    // A killed JVM leaves SQLite's native library behind.
    command.add("-Djava.io.tmpdir=" + ServerProcess.scratchFolder());
    command.addAll(List.of(Main.class.getName(), "serve", "--listen", "127.0.0.1:" + port));
    command.addAll(List.of(args));
    return ServerProcess.start(command.toArray());
  }

  public static ConditionFactory soon() {
    return await()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(30))
        .atMost(Duration.ofSeconds(90));
  }

  public static String fetch(String url) throws IOException {
    try (InputStream in = URI.create(url).toURL().openConnection(Proxy.NO_PROXY).getInputStream()) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  public static JsonNode fetchJson(String url) throws IOException {
    return new ObjectMapper().readTree(fetch(url));
  }

  public String metrics() throws IOException {
    return fetch(url + "/metrics");
  }

  public JsonNode report() throws IOException {
    return fetchJson(url + "/api/v1/report");
  }

  public void signal(String name) {
    Programs.run("sh", "-c", "kill -" + name + " " + server.process().pid());
  }

  /** Kills it, as {@code kill -9} does. */
  @Override
  public void close() {
    server.close();
  }
}

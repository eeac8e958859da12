package io.icefsck.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One run of the shaded jar under spark-submit, on loopback and with no UI. */
record Submission(int exitCode, String out, String log) {
  static final String TWO_EXECUTORS = "local-cluster[2,1,1024]";

  static final Path TARGET = Path.of(System.getProperty("project.root"), "spark/target");
  private static final List<String> HOME_PARTS = List.of("bin", "jars");
  static final String QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

  static Submission run(Path scratch, String master, List<String> settings, List<String> arguments)
      throws IOException, InterruptedException {
    String home = sparkHome();
    Path folder = Files.createTempDirectory(scratch, "submit");
    List<String> all =
        new ArrayList<>(
            List.of(
                "spark.ui.enabled=false",
                "spark.master.rest.enabled=false",
                "spark.driver.host=127.0.0.1",
                "spark.local.dir=" + folder,
                "spark.driver.extraJavaOptions=" + QUICK_START,
                "spark.executor.extraJavaOptions=" + QUICK_START,
                "spark.driver.extraClassPath=" + TARGET.resolve("test-classes"),
                "spark.executor.extraClassPath=" + TARGET.resolve("test-classes")));
    all.addAll(settings);
    List<String> command = new ArrayList<>(List.of(home + "/bin/spark-submit", "--master", master));
    all.forEach(setting -> command.addAll(List.of("--conf", setting)));
    command.add(TARGET.resolve("icefsck-spark.jar").toString());
    command.addAll(arguments);
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(folder.resolve("out").toFile())
            .redirectError(folder.resolve("log").toFile());
    builder.environment().put("SPARK_HOME", ownHome(folder, Path.of(home)).toString());
    builder.environment().put("SPARK_SCALA_VERSION", "2.13");
    builder.environment().put("SPARK_LOCAL_HOSTNAME", "localhost");
    Process process = builder.start();
    try {
      assertThat(process.waitFor(5, TimeUnit.MINUTES)).as("spark-submit has ended").isTrue();
    } finally {
      process.descendants().forEach(ProcessHandle::destroyForcibly);
      process.destroyForcibly();
      for (String part : HOME_PARTS) {
        Files.delete(folder.resolve("home").resolve(part));
      }
    }
    return new Submission(
        process.exitValue(),
        Files.readString(folder.resolve("out")),
        Files.readString(folder.resolve("log")));
  }

  static String sparkHome() {
    String home = System.getenv("SPARK_HOME");
    assertThat(home).as("SPARK_HOME, which scripts/test-spark sets").isNotNull();
    return home;
  }

  /** A local cluster keeps its executors' files under Spark's home. */
  private static Path ownHome(Path folder, Path home) throws IOException {
    Path own = Files.createDirectory(folder.resolve("home"));
    for (String part : HOME_PARTS) {
      Files.createSymbolicLink(own.resolve(part), home.resolve(part));
    }
    return own;
  }

  JsonNode report() throws IOException {
    assertThat(out).as(log).isNotBlank();
    return new ObjectMapper().readTree(out);
  }
}

package io.icefsck.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.icefsck.testing.Programs;
import io.icefsck.testing.ServerProcess;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFiles;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Serves 3,000 small tables for 50 passes in a heap of 512 MB, and prints what it took. */
@Tag("long")
class FleetScaleTest {
  private static final int TABLES = Integer.getInteger("tables", 3_000);
  private static final int PASSES = Integer.getInteger("passes", 50);

  private final List<Long> scrapeMillis = new ArrayList<>();

  @Test
  void theHeapStaysFlat(@TempDir Path dir) throws IOException {
    int port = ServerProcess.freePort();
    String url = "http://127.0.0.1:" + port;
    ServerProcess server =
        Served.launch(List.of("-Xmx512m"), port, "--catalog", build(dir), "--interval=4s");
    try (Served served = new Served(server.awaitHttp(url + "/readyz"), url)) {
      long start = System.nanoTime();
      List<Double> heap = new ArrayList<>();
      for (int step = 1; step <= 5; step++) {
        int passes = PASSES * step / 5;
        await()
            .pollInSameThread()
            .pollInterval(Duration.ofSeconds(3))
            .atMost(Duration.ofMinutes(15))
            .until(() -> sum(served, "icefsck_check_duration_seconds_count") >= passes * TABLES);
        Programs.run(
            Path.of(System.getProperty("java.home"), "bin", "jcmd"),
            server.process().pid(),
            "GC.run");
        heap.add(sum(served, "jvm_memory_used_bytes{area=\"heap\",id=\"Tenured") / 1e6);
        System.out.printf(
            "pass %d after %d s: %.0f MB live%n",
            passes, (System.nanoTime() - start) / 1_000_000_000, heap.get(step - 1));
      }
      String text = served.metrics();
      scrapeMillis.sort(null);
      System.out.printf(
          "%d scrapes of %d lines, %d bytes: median %d ms, slowest %d ms%n",
          scrapeMillis.size(),
          text.lines().count(),
          text.length(),
          scrapeMillis.get(scrapeMillis.size() / 2),
          scrapeMillis.get(scrapeMillis.size() - 1));
      assertThat(sum(served, "icefsck_table_up")).isEqualTo(TABLES);
      assertThat(sum(served, "icefsck_missing_files")).isEqualTo(TABLES / 10.0);
      assertThat(heap.get(4)).isLessThan(heap.get(0) * 1.25);
    }
  }

  /** Each table has one commit of three files, and every tenth lacks one of them. */
  private static String build(Path dir) throws IOException {
    String uri = "jdbc:sqlite:" + dir.resolve("catalog.db");
    try (TestLake lake =
        new TestLake(uri + "?synchronous=OFF", dir + "/warehouse", Map.of(), Map.of())) {
      for (int number = 0; number < TABLES; number++) {
        TestTable table = lake.create("team" + number % 30 + ".t" + number);
        var append = table.iceberg().newFastAppend();
        for (int part = 0; part < 3; part++) {
          Path file = Path.of(table.iceberg().location(), part + ".parquet");
          if (part > 0 || number % 10 > 0) {
            Files.write(file, new byte[100]);
          }
          append.appendFile(
              DataFiles.builder(table.iceberg().spec())
                  .withPath(file.toString())
                  .withFileSizeInBytes(100)
                  .withRecordCount(1)
                  .build());
        }
        append.commit();
      }
    }
    return uri;
  }

  private double sum(Served served, String prefix) throws IOException {
    long start = System.nanoTime();
    String text = served.metrics();
    scrapeMillis.add((System.nanoTime() - start) / 1_000_000);
    return text.lines()
        .filter(line -> line.startsWith(prefix))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}

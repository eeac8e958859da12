package io.icefsck.service;

import static io.icefsck.service.Served.soon;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.icefsck.testing.Programs;
import io.icefsck.testing.ServerProcess;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestPostgres;
import io.icefsck.testing.TestS3;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real Prometheus, with the shipped rules, scrapes serve on PostgreSQL and S3. */
@Tag("server")
class PrometheusTest {
  private static final Path CONFIG = Path.of(System.getProperty("project.root"), "config");
  private static final String PAGES = "ALERTS{alertstate=\"firing\", severity=\"critical\"}";

  @TempDir Path dir;
  private final String prometheus = "127.0.0.1:" + ServerProcess.freePort();

  @Test
  void aDeletedObjectPagesUntilItIsBackAndEveryPanelHasData() throws IOException {
    TestS3 s3 = TestS3.seaweed();
    try (TestLake lake = s3.newLake(TestPostgres.shared());
        Served served = serve(lake, s3);
        ServerProcess server = scrape(served)) {
      TestTable table = lake.create("sales.orders");
      String live = table.append(1, 5).location();
      lake.create("sales.returns").write(table.orders(1, 1));
      server.awaitHttp("http://" + prometheus + "/-/ready");
      soon().until(() -> !query("icefsck_table_records == 5").isEmpty());
      assertThat(query(PAGES)).isEmpty();

      byte[] content = s3.get(live);
      s3.delete(live);
      JsonNode pages = soon().until(() -> query(PAGES), found -> !found.isEmpty());
      assertThat(pages).hasSize(1);
      assertThat(pages.at("/0/metric").toString())
          .contains("IcefsckFilesMissing", "\"table\":\"orders\"", "\"team\":\"checkout\"");

      for (String expression : panelQueries()) {
        soon().alias(expression).until(() -> !query(expression).isEmpty());
      }
      Path text = Files.writeString(dir.resolve("scrape"), served.metrics());
      var lint =
          Programs.run(
              "sh", "-c", "\"$0\" check metrics < \"$1\"", Programs.find("promtool"), text);
      assertThat(lint.exitCode()).as(lint.output()).isZero();
      assertThat(served.metrics() + served.server().log()).doesNotContain("secret");

      s3.put(live, content);
      soon().until(() -> query(PAGES).isEmpty());
    }
  }

  private Served serve(TestLake lake, TestS3 s3) throws IOException {
    Map<String, String> readOnly = new HashMap<>(s3.reader());
    readOnly.putAll(TestPostgres.READER);
    String config =
        """
        catalogs: {uri: "%s", properties: %s}
        tables: {match: sales.orders, labels: {team: checkout}}
        schedule: {interval: 500ms, tables: {match: sales.returns, scrub: {budget: 1MB}}}
        """
            .formatted(lake.uri(), new ObjectMapper().writeValueAsString(readOnly));
    // Iceberg makes the catalog's tables on first use.
    lake.create("sales.empty");
    return Served.start(
        "--config", Files.writeString(dir.resolve("icefsck.yaml"), config), "--orphan-min-age=0");
  }

  private ServerProcess scrape(Served served) throws IOException {
    String config =
        """
        global: {scrape_interval: 500ms, evaluation_interval: 500ms}
        rule_files: ["%s/alerts/*.rules.yml"]
        scrape_configs: [{job_name: icefsck, static_configs: [{targets: ["%s"]}]}]
        """
            .formatted(CONFIG, served.url().replace("http://", ""));
    return ServerProcess.start(
        Programs.find("prometheus"),
        "--config.file=" + Files.writeString(dir.resolve("prometheus.yml"), config),
        "--storage.tsdb.path=data",
        "--web.listen-address=" + prometheus);
  }

  private static List<String> panelQueries() throws IOException {
    JsonNode dashboard =
        new ObjectMapper().readTree(CONFIG.resolve("grafana/icefsck.json").toFile());
    List<String> queries = dashboard.findValuesAsText("expr");
    assertThat(queries).hasSameSizeAs(dashboard.get("panels"));
    return queries.stream()
        .map(query -> query.replace("$catalog", ".*").replace("$__rate_interval", "1m"))
        .toList();
  }

  private JsonNode query(String expression) throws IOException {
    String encoded = URLEncoder.encode(expression, StandardCharsets.UTF_8);
    return Served.fetchJson("http://" + prometheus + "/api/v1/query?query=" + encoded)
        .at("/data/result");
  }
}

package io.icefsck.web;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icefsck.config.Config;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class FleetTest {
  private static final WebServer SERVER = StoredFleet.serve(StoredFleet.of(10_000), Config.EMPTY);

  private final Client client = Client.of(SERVER.url());

  @AfterAll
  static void stop() {
    SERVER.close();
  }

  @Test
  void sumsUpTenThousandTablesInASmallAnswerWithTheWorstFirst() throws Exception {
    var response = client.get("/api/v1/fleet");
    JsonNode fleet = Client.json(response);
    assertThat(response.body().length()).isLessThan(16_000);
    assertThat(fleet.get("statuses"))
        .hasToString("{\"ok\":9970,\"warning\":10,\"unknown\":10,\"damaged\":10}");
    List<String> statuses = fleet.get("tables").findValuesAsText("status");
    assertThat(statuses).hasSize(50);
    assertThat(statuses.stream().distinct()).containsExactly("damaged", "unknown", "warning", "ok");
    assertThat(fleet.get("kinds").findValuesAsText("id"))
        .containsExactly("missing-data-file", "expiry-breaks-consumer");
  }

  @Test
  void searchesFiltersAndPages() throws Exception {
    assertThat(tables("search=AREA09+missing-data")).containsExactly("area09.t00999");
    assertThat(tables("search=area00.*+team%3Dteam6&limit=2"))
        .containsExactly("area00.t00006", "area00.t00013");
    assertThat(tables("status=unknown&offset=9")).containsExactly("area99.t09998");
    assertThat(tables("finding=expiry-breaks-consumer&limit=1")).containsExactly("area09.t00997");
    assertThat(tables("limit=99999")).hasSize(1000);
    assertThat(tables("offset=10000")).isEmpty();
  }

  @Test
  void refusesWhatItCannotUnderstand() throws Exception {
    for (String query : List.of("status=fine", "finding=x", "offset=-1", "limit=99999999999")) {
      var response = client.get("/api/v1/fleet?" + query);
      assertThat(response.statusCode()).isEqualTo(400);
      assertThat(Client.json(response).get("error").asText())
          .startsWith(query.split("=", 2)[0] + ": ");
    }
  }

  @Test
  void aStandbyChecksNothing() throws Exception {
    assertThat(client.post("/api/v1/table/check?table=area00.t00000", "{}").statusCode())
        .isEqualTo(409);
  }

  private List<String> tables(String query) throws Exception {
    return client.getJson("/api/v1/fleet?" + query).get("tables").findValuesAsText("table");
  }
}

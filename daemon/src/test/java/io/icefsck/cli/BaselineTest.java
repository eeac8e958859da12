package io.icefsck.cli;

import static io.icefsck.cli.Run.icefsck;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.testing.Damage;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BaselineTest {
  @TempDir Path dir;
  private TestLake lake;

  @BeforeEach
  void open() {
    lake = new TestLake(dir);
  }

  @AfterEach
  void close() {
    lake.close();
  }

  @Test
  void waivesTodaysFindingsButNotTomorrowsNorForEver() throws IOException {
    TestTable table = lake.create("sales.orders", "location", dir + "/${HOME} \"é\": #");
    Damage.delete(table.append(1, 5).location());
    String second = table.append(6, 9).location();
    Damage.plant(table, "data/stray.parquet", Duration.ofDays(9));

    Run baseline = icefsck("baseline", "--catalog", lake.uri(), "--reason", "Known: see #1");
    Run quiet = check(baseline.out(), Instant.now());

    assertThat(quiet.exit()).as(quiet.err()).isZero();
    assertThat(quiet.json().at("/tables/0/waived").findValuesAsText("id"))
        .containsExactly("missing-data-file", "orphan-file");
    assertThat(quiet.json().at("/tables/0/waived/0/waiver").asText()).isEqualTo("Known: see #1");
    assertThat(check(baseline.out(), Instant.now().plus(Duration.ofDays(31))).exit()).isEqualTo(4);

    Damage.delete(second);
    assertThat(check(baseline.out(), Instant.now()).json().at("/tables/0/findings"))
        .extracting(finding -> finding.get("path").asText())
        .containsExactly(second);
  }

  @Test
  void aWaiverDoesNotCoverWorseHarmOrOtherTables() throws IOException {
    Damage.delete(lake.create("sales.orders").append(1, 5).location());
    String waiver =
        "waivers: {match: %s, finding: missing-data-file, up_to: %s, reason: r, until: 2999-01-01}";

    assertThat(check(waiver.formatted("Sales.Orders", "error"), Instant.now()).exit()).isZero();
    assertThat(check(waiver.formatted("sales.*", "warning"), Instant.now()).exit()).isEqualTo(4);
    assertThat(check(waiver.formatted("old.orders", "error"), Instant.now()).exit()).isEqualTo(4);
  }

  @Test
  void aWaiverNeedsAReasonAndAnEnd() throws IOException {
    Run run = check("waivers:\n  - {match: a.b, finding: orphan-file}", Instant.now());

    assertThat(run.exit()).isEqualTo(16);
    assertThat(run.err()).contains("line 2: A waiver needs match, finding, reason and until.");
  }

  private Run check(String config, Instant now) throws IOException {
    Path file = Files.writeString(dir.resolve("icefsck.yaml"), config);
    return icefsck(
        "check",
        "--json",
        "--fail-on=info",
        "--catalog",
        lake.uri(),
        "--config=" + file,
        "--now=" + now);
  }
}

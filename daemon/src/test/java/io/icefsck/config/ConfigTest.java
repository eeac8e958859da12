package io.icefsck.config;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icefsck.catalog.TableName;
import io.icefsck.finding.SetupException;
import io.icefsck.settings.Consumer;
import io.icefsck.settings.ExpiryArguments;
import io.icefsck.settings.TableSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
  private static final TableName ORDERS = new TableName("lake", "sales", "orders");
  private static final String CLEAN =
      """
      catalogs:
        - name: lake
          uri: jdbc:postgresql://db/iceberg
          properties: {jdbc.user: 0123, jdbc.password: "${PASSWORD}"}
      tables:
        - match: "sales.*"
          labels: {team: café}
          time_travel: 7d
          expiry: {older_than: 3d, retain_last: 1}
        - match: sales.orders
          expiry: {retain_last: 5}
          consumers:
            - {name: billing, snapshot_id: 7421093846152093811}
      """;

  @TempDir Path folder;

  @Test
  void laterRulesWinAndValuesStayText() throws IOException {
    Config config = read(CLEAN.getBytes(UTF_8));
    TableSettings settings = config.tables().settings(ORDERS);

    assertThat(config.catalogs().get(0).properties())
        .isEqualTo(Map.of("jdbc.user", "0123", "jdbc.password", "s3cret$1"));
    assertThat(settings.expiry()).isEqualTo(new ExpiryArguments(Duration.ofDays(3), null, 5));
    assertThat(settings.consumers())
        .extracting(Consumer::snapshotId)
        .containsExactly(7421093846152093811L);
    assertThat(config.tables().settings(new TableName("lake", "web", "clicks")))
        .isEqualTo(TableSettings.DEFAULTS);
  }

  @Test
  void readsAFileAsPeopleSaveIt() throws IOException {
    TableSettings clean = read(CLEAN.getBytes(UTF_8)).tables().settings(ORDERS);
    for (byte[] saved :
        List.of(
            ("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(UTF_8),
            CLEAN.getBytes(UTF_16),
            CLEAN.getBytes("windows-1252"),
            CLEAN.replace("  ", "\t").getBytes(UTF_8),
            CLEAN.replace("    time_travel", "\ttime_travel").getBytes(UTF_8),
            CLEAN.replace("time_travel: ", "time_travel:\u00a0").getBytes(UTF_8),
            ("```yaml\n" + CLEAN + "```\n").getBytes(UTF_8),
            CLEAN.replace("\"sales.*\"", "“sales.*”").getBytes(UTF_8),
            CLEAN
                .replace("time_travel", "Time-Travel")
                .replace("older_than", "olderThan")
                .getBytes(UTF_8))) {
      assertThat(read(saved).tables().settings(ORDERS)).isEqualTo(clean);
    }
  }

  @Test
  void listsEveryMistakeWithItsLine() {
    String wrong =
        CLEAN
            .replace("time_travel", "time_travle")
            .replace("3d", "3")
            .replace("${PASSWORD}", "${UNSET}")
            .replace("match: sales.orders", "match: sales.o*");
    assertThatThrownBy(() -> read(wrong.getBytes(UTF_8)))
        .isInstanceOf(SetupException.class)
        .message()
        .hasLineCount(4)
        .contains("line 4: jdbc.password: The environment variable UNSET is not set.")
        .contains("line 8: There is no key time_travle here. Did you mean time_travel?")
        .contains("line 9: older_than: '3' is not a duration.")
        .contains("line 10: A consumer's position belongs to one table");
  }

  @Test
  void aSyntaxErrorDoesNotQuoteTheLine() {
    assertThatThrownBy(
            () ->
                read(
                    "catalogs:\n  - uri: x\n    properties: {jdbc.password: *hunter2}\n"
                        .getBytes(UTF_8)))
        .message()
        .contains("line 3")
        .doesNotContain("hunter2");
  }

  @Test
  void readsASecretFromAFile() throws IOException {
    Files.writeString(folder.resolve("password"), "from a file\n");
    Config config = read(CLEAN.replace("${PASSWORD}", "${file:password}").getBytes(UTF_8));
    assertThat(config.catalogs().get(0).properties()).containsEntry("jdbc.password", "from a file");
  }

  @Test
  void refusesWhatIsPastALimit() {
    assertThatThrownBy(() -> read(new byte[5 << 20])).hasMessageContaining("limit of 4.0 MiB");
    assertThatThrownBy(() -> read(("tables: " + "[".repeat(10_000)).getBytes(UTF_8)))
        .isInstanceOf(SetupException.class);
    assertThatThrownBy(
            () ->
                read(
                    "map: &a {a: *a, b: *a, c: *a, d: *a, e: *a, f: *a, g: *a, h: *a, i: *a, j: *a}"
                        .getBytes(UTF_8)))
        .isInstanceOf(SetupException.class);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "3d",
        "72h",
        "3 days",
        "P3D",
        "pt72h",
        " 3 Days ",
        "2d24h",
        "2 days, 24 hours",
        "4320m"
      })
  void takesADurationInAnySpelling(String typed) {
    assertThat(Units.duration(typed)).isEqualTo(Duration.ofDays(3));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "2026-01-31T12:00:00Z",
        "2026-01-31 12:00",
        "2026-01-31 21:00:00+09:00",
        "2026-01-31 21:00 Asia/Seoul",
        "2026-01-31 12:00:00.000 UTC",
        "2026-01-31T13:00+01"
      })
  void takesATimeInAnySpelling(String typed) {
    assertThat(Units.instant(typed)).isEqualTo(Instant.parse("2026-01-31T12:00:00Z"));
  }

  private Config read(byte[] bytes) throws IOException {
    return Config.read(
        Files.write(folder.resolve("icefsck.yaml"), bytes), Map.of("PASSWORD", "s3cret$1"));
  }
}

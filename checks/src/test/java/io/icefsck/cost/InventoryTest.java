package io.icefsck.cost;

import static io.icefsck.cost.TestInventory.key;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.cost.TestInventory.Row;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Measure;
import io.icefsck.report.Orphans;
import io.icefsck.report.TableReport;
import io.icefsck.scan.Lakehouse;
import io.icefsck.settings.ScanOptions;
import io.icefsck.storage.Location;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
class InventoryTest extends S3LakeTestBase {
  private final Instant now = Instant.now();
  private TestInventory inventory;
  private TestTable table;

  @BeforeEach
  void createTable() {
    inventory = new TestInventory(s3, folder);
    table = tableOf("db.t", 2);
  }

  @ParameterizedTest
  @ValueSource(strings = {"CSV", "BARE", "Parquet", "ORC"})
  void itOnlyNominates(String format) throws IOException {
    String orphan = plant("a b+c%20é.parquet");
    String cleanedUp = plant("gone.parquet");
    String lost = table.append(3, 3).location();
    s3.delete(lost);
    inventory.take(lake.warehouse());
    inventory.rows.add(new Row(key(lost), false, false, 9, now, "STANDARD"));
    inventory.rows.add(new Row(key(lost), true, true, 0, now, "STANDARD"));
    inventory.deliver(format, now);
    s3.delete(cleanedUp);
    s3.put(orphan, new byte[77]);
    String newer = table.append(4, 4).location();

    TableReport report = check(table, savings(), LATER);

    assertThat(types(report)).containsExactly(FindingType.MISSING_DATA_FILE);
    assertThat(trouble(report).get(0).path()).isEqualTo(lost);
    assertThat(orphans(report)).containsExactly(orphan);
    assertThat(report.orphans().bytes()).isEqualTo(77);
    assertThat(probes().stream().filter(line -> line.contains("/db/t/")))
        .hasSize(4)
        .anyMatch(line -> line.endsWith(name(newer)));
    assertThat(listings()).noneMatch(line -> line.matches(".*db(/|%2F)t(/|%2F)(&.*)?"));
    assertThat(report.notes()).anyMatch(note -> note.contains("3 days old, stood in for"));
    assertThat(report.measure(Measure.LAST_LISTING_TIMESTAMP_SECONDS, null))
        .isEqualTo((double) now.getEpochSecond());
  }

  @Test
  void aProbeHasTheLastWordOnAgeSizeAndStorageClass() throws IOException {
    plant("written-again.parquet");
    Instant old = now.minus(Duration.ofDays(30));
    inventory.take(lake.warehouse());
    inventory.rows.replaceAll(row -> new Row(row.key(), true, false, 1, old, "GLACIER"));
    inventory.deliver("CSV", now);

    TableReport report = check(table, savings(), ScanOptions.DEFAULTS);

    assertThat(report.findings()).isEmpty();
    assertThat(probes().stream().filter(line -> line.contains("/db/t/"))).hasSize(3);
  }

  @Test
  void aStalePointerShowsThoughTheInventoryIsOlder() throws IOException, SQLException {
    inventory.take(lake.warehouse()).deliver("CSV", now);
    String old = table.metadataFile();
    table.append(3, 3);
    table.append(4, 4);
    try (var database = DriverManager.getConnection(lake.uri());
        var update = database.prepareStatement("UPDATE iceberg_tables SET metadata_location = ?")) {
      update.setString(1, old);
      update.executeUpdate();
    }

    TableReport report = check(table, savings(), LATER);

    assertThat(types(report)).containsExactly(FindingType.STALE_POINTER);
    assertThat(report.orphans().status()).isEqualTo(Orphans.Status.WITHHELD);
  }

  @Test
  void theNewestCompleteDeliveryIsReadOnceForAllTablesAndPasses() throws IOException {
    TestTable other = tableOf("db.other", 1);
    inventory.take(lake.warehouse()).deliver("CSV", now.minus(Duration.ofDays(2)));
    for (int i = 0; i < 500; i++) {
      String key = key(other.iceberg().location()) + "/_hidden/" + i;
      inventory.rows.add(i % 2 * inventory.rows.size(), new Row(key, true, false, 1, now, ""));
    }
    String part = inventory.deliver("CSV", now.minus(Duration.ofDays(1))).get(1);
    s3.delete(inventory.deliver("CSV", now).get(0));

    try (Lakehouse lakehouse = open(savings())) {
      lakehouse.check(LATER);
      assertThat(lakehouse.check(LATER).tables())
          .hasSize(2)
          .allSatisfy(one -> assertThat(one.notes()).anyMatch(note -> note.contains("4 days old")));
    }
    assertThat(proxy.seen("GET .*/daily/data/.*")).singleElement().asString().endsWith(name(part));
    assertThat(probes()).noneMatch(line -> line.contains("/db/"));
  }

  @Test
  void oneThatIsAbsentOldOrDamagedGivesWayToAListing() throws IOException {
    inventory.take(lake.warehouse());
    String orphan = plant("unseen.parquet");
    assertListed(orphan, "no complete delivery");

    inventory.deliver("CSV", now.minus(Duration.ofDays(20)));
    assertListed(orphan, "is older than 9 days");

    for (String format : List.of("CSV", "Parquet", "ORC")) {
      String part = inventory.deliver(format, now).get(1);
      byte[] bytes = s3.get(part);
      Arrays.fill(bytes, bytes.length - 20, bytes.length, (byte) 0xff);
      s3.put(part, bytes);
      assertListed(orphan, "was not used");
    }
  }

  @Test
  void aTableThatItLeavesOutIsListed() throws IOException {
    inventory.take(tableOf("db.other", 1).iceberg().location()).deliver("CSV", now);
    String orphan = plant("unseen.parquet");
    assertThat(orphans(check(table, savings(), LATER))).containsExactly(orphan);
  }

  private void assertListed(String orphan, String why) {
    TableReport report = check(table, savings(), LATER);
    assertThat(orphans(report)).as("%s", report).containsExactly(orphan);
    assertThat(report.notes()).anyMatch(note -> note.contains(why));
  }

  private String plant(String name) {
    String file = table.iceberg().location() + "/data/" + name;
    s3.put(file, new byte[5]);
    return file;
  }

  private Savings savings() {
    return new Savings(
        ManifestCache.NONE,
        List.of(new BucketInventory(Location.folder(inventory.prefix), Duration.ofDays(9))));
  }
}

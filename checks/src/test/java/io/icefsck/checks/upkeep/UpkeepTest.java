package io.icefsck.checks.upkeep;

import static io.icefsck.finding.FindingType.DANGLING_DELETE_FILE;
import static io.icefsck.finding.FindingType.DELETE_HEAVY;
import static io.icefsck.finding.FindingType.METADATA_BLOAT;
import static io.icefsck.finding.FindingType.SMALL_FILES;
import static io.icefsck.finding.FindingType.STALE_TABLE;
import static io.icefsck.finding.FindingType.TOO_MANY_MANIFESTS;
import static io.icefsck.finding.Severity.INFO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Measure;
import io.icefsck.settings.ExpiryArguments;
import io.icefsck.settings.ScanOptions;
import io.icefsck.settings.TableSettings;
import io.icefsck.settings.Upkeep;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestTable;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UpkeepTest {
  private static final Upkeep STRICT = new Upkeep(1 << 20, 2, 2, 0.3, 1 << 20, 1L << 30);

  private TestLake lake;

  @BeforeEach
  void openLake(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  @Test
  void countsOnlyTheSmallFilesThatShareAPartition() {
    PartitionSpec spec = PartitionSpec.builderFor(TestTable.ORDERS).identity("region").build();
    TestTable table = lake.create("db.it's", TestTable.ORDERS, spec);
    List.of("a", "b", "c", "c").forEach(region -> table.append(List.of(table.row(1L, region))));
    assertThat(find(table, SMALL_FILES)).isEmpty();

    table.append(List.of(table.row(1L, "a")));

    Finding finding = find(table, SMALL_FILES).orElseThrow();
    assertThat(finding.severity()).isEqualTo(INFO);
    assertThat(finding.message()).contains("2 of 5 files");
    assertThat(finding.advice())
        .contains("lake.system.rewrite_data_files(table => 'lake.db.`it\\'s`'");

    table.iceberg().updateProperties().set("write.target-file-size-bytes", "100").commit();
    assertThat(find(table, SMALL_FILES)).isEmpty();
  }

  @Test
  void findsManyManifestsUntilTheyAreRewritten() {
    TestTable table = lake.create("db.orders");
    List.of(1, 2, 3).forEach(id -> table.append(id, id));
    assertThat(find(table, TOO_MANY_MANIFESTS).orElseThrow().advice())
        .contains("rewrite_manifests");

    table.iceberg().rewriteManifests().clusterBy(file -> 0).commit();
    assertThat(find(table, TOO_MANY_MANIFESTS)).isEmpty();
  }

  @Test
  void deletesAreHeavyWhileTheyApplyAndDanglingAfterwards() {
    TestTable table = lake.create("db.orders");
    table.append(20, 21);
    DataFile file = table.append(1, 8);
    table.deletePositions(file, 0, 1);
    assertThat(find(table, DELETE_HEAVY)).isEmpty();

    table.deletePositions(file, 2, 3);
    assertThat(find(table, DELETE_HEAVY).orElseThrow().message()).contains("4 deletes to 10 rows");
    assertThat(find(table, DANGLING_DELETE_FILE)).isEmpty();

    table.rewrite(List.of(file), table.orders(5, 8));
    assertThat(find(table, DELETE_HEAVY)).isEmpty();
    assertThat(find(table, DANGLING_DELETE_FILE).orElseThrow().message()).contains("2 of 2");
  }

  @Test
  void anEqualityDeleteDanglesWhenACompactionKeepsItsSequenceNumber() {
    TestTable table = lake.create("db.orders");
    DataFile file = table.append(1, 9);
    table.deleteEqual("order_id", table.orders(1, 1));
    assertThat(find(table, DANGLING_DELETE_FILE)).isEmpty();

    table
        .iceberg()
        .newRewrite()
        .validateFromSnapshot(table.head())
        .dataSequenceNumber(2)
        .deleteFile(file)
        .addFile(table.write(table.orders(2, 9)))
        .commit();
    assertThat(find(table, DANGLING_DELETE_FILE)).isPresent();
  }

  @Test
  void findsALargeMetadataFile() {
    TestTable table = lake.create("db.orders");
    assertThat(find(table, METADATA_BLOAT)).isEmpty();

    table.iceberg().updateProperties().set("comment", "x".repeat(1 << 20)).commit();
    assertThat(find(table, METADATA_BLOAT).orElseThrow().advice()).contains("expire_snapshots");
  }

  @Test
  void onlyNewRowsKeepATableFresh() {
    TestTable table = lake.create("db.orders");
    DataFile file = table.append(1, 3);
    table.rewrite(List.of(file), table.orders(1, 3));
    table.iceberg().newAppend().set("flink.job-id", "idle").commit();
    assertThat(find(table, STALE_TABLE)).isEmpty();

    long loaded = Instant.now().minus(Duration.ofHours(3)).toEpochMilli();
    Damage.editMetadata(
        table, root -> ((ObjectNode) root.get("snapshots").get(0)).put("timestamp-ms", loaded));

    assertThat(find(table, STALE_TABLE).orElseThrow().message()).contains("3 hours ago");
    assertThat(table.check().findings()).noneMatch(finding -> finding.type() == STALE_TABLE);
  }

  @Test
  void measuresTheHead() {
    TestTable table = lake.create("db.orders");
    long bytes = table.append(1, 3).fileSizeInBytes() + table.append(4, 9).fileSizeInBytes();
    long committed = table.iceberg().currentSnapshot().timestampMillis();

    assertThat(table.check().measurements())
        .contains(
            Measure.TABLE_DATA_BYTES.of((double) bytes),
            Measure.TABLE_LAST_COMMIT_TIMESTAMP_SECONDS.of(committed / 1e3));
  }

  private static Optional<Finding> find(TestTable table, FindingType type) {
    TableSettings settings =
        new TableSettings(
            Map.of(),
            null,
            ExpiryArguments.NONE,
            List.of(),
            Duration.ofHours(1),
            STRICT,
            Map.of(),
            Set.of());
    return table.check(ScanOptions.DEFAULTS.withTables(name -> settings)).findings().stream()
        .filter(finding -> finding.type() == type)
        .findAny();
  }
}

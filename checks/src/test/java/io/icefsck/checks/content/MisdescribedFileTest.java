package io.icefsck.checks.content;

import static io.icefsck.finding.FindingType.BOUNDS_MISMATCH;
import static io.icefsck.finding.FindingType.PARTITION_VALUE_MISMATCH;
import static io.icefsck.finding.FindingType.RECORD_COUNT_MISMATCH;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Depth;
import io.icefsck.finding.Finding;
import io.icefsck.finding.Severity;
import io.icefsck.testing.TestTable;
import io.icefsck.tree.Partition;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sound files under manifest entries that lie. */
class MisdescribedFileTest extends ContentFixture {
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void anEntryThatCountsTheRowsOfAWholeInsert(String format) {
    TestTable table = lake.create("db.t", FORMAT, format);
    DataFile file =
        commit(
            table, describe(table, table.write(table.orders(1, 10))).withMetrics(new Metrics(30L)));

    Finding finding = only(table, Depth.FOOTERS, RECORD_COUNT_MISMATCH, file);

    assertThat(finding.severity()).isEqualTo(Severity.ERROR);
    assertThat(finding.message())
        .startsWith("The file holds 10 rows, but its manifest entry says 30.");
  }

  @ParameterizedTest
  @CsvSource({"parquet,FOOTERS", "orc,FOOTERS", "avro,DATA"})
  void boundsThatHoldOneValueOfManyForEachType(String format, Depth depth) {
    TestTable table =
        lake.create(
            "db.t",
            EveryType.schema(),
            PartitionSpec.unpartitioned(),
            FORMAT,
            format,
            "format-version",
            "3");
    Schema schema = table.iceberg().schema();
    List<Record> rows = EveryType.rows(schema);
    var internal = new InternalRecordWrapper(schema.asStruct()).wrap(rows.get(2));
    var append = table.iceberg().newAppend();
    List<String> columns = new ArrayList<>();
    for (Types.NestedField field : schema.columns().subList(0, EveryType.VALUES.size())) {
      // Footers have no bounds beside a NaN, and ORC's have none for bytes.
      boolean inFooter =
          !field
              .type()
              .toString()
              .matches("float|double" + (format.equals("orc") ? "|uuid|fixed.*|binary" : ""));
      ByteBuffer bound =
          Conversions.toByteBuffer(field.type(), internal.get(field.fieldId() - 1, Object.class));
      var bounds = Map.of(field.fieldId(), bound);
      var metrics = new Metrics(6L, null, null, null, null, bounds, bounds);
      append.appendFile(describe(table, table.write(rows)).withMetrics(metrics).build());
      if (inFooter || depth == Depth.DATA) {
        columns.add(field.name());
      }
    }
    append.commit();

    assertThat(faults(check(table, depth)))
        .allMatch(finding -> finding.type() == BOUNDS_MISMATCH)
        .extracting(finding -> finding.evidence().get("column"))
        .containsAll(columns);
    assertThat(check(table, Depth.DATA).count(BOUNDS_MISMATCH)).isEqualTo(EveryType.VALUES.size());
  }

  @Test
  void boundsThatOnlyTheRowsContradict() {
    TestTable table = lake.create("db.t", "write.parquet.stats-enabled.column.region", "false");
    DataFile written = table.write(List.of(table.row(1L, "a"), table.row(2L, "z".repeat(5000))));
    DataFile file = commitWithBounds(table, written, 2, text("a"), text("b"));

    assertQuiet(table, Depth.FOOTERS);
    assertThat(only(table, Depth.DATA, BOUNDS_MISMATCH, file).message())
        .contains("region holds 'zzz", "above the upper bound 'b'")
        .hasSizeLessThan(500);
  }

  @Test
  void anUpperBoundThatWasCutButNotRaised() {
    TestTable table = lake.create("db.t");
    DataFile file =
        commitWithBounds(table, table.write(table.orders(1, 3)), 2, text("seo"), text("seo"));

    only(table, Depth.FOOTERS, BOUNDS_MISMATCH, file);
  }

  @ParameterizedTest
  @CsvSource({"parquet,FOOTERS", "orc,FOOTERS", "avro,DATA"})
  void nullsThatTheEntryRulesOut(String format, Depth depth) {
    TestTable table = lake.create("db.t", FORMAT, format);
    DataFile written = table.write(List.of(table.row(1L, "a"), table.row(2L)));
    var metrics = new Metrics(2L, null, Map.of(2, 2L), Map.of(2, 0L), null);
    DataFile file = commit(table, describe(table, written).withMetrics(metrics));

    assertThat(only(table, depth, BOUNDS_MISMATCH, file).message()).contains("region holds 1 null");
  }

  @Test
  void nansThatTheEntryRulesOut() {
    Schema schema = new Schema(optional(1, "x", Types.DoubleType.get()));
    TestTable table = lake.create("db.t", schema, PartitionSpec.unpartitioned());
    DataFile written = table.write(List.of(table.row(Double.NaN), table.row(1.0)));
    var metrics = new Metrics(2L, null, null, null, Map.of(1, 0L));

    only(
        table,
        Depth.DATA,
        BOUNDS_MISMATCH,
        commit(table, describe(table, written).withMetrics(metrics)));
  }

  @ParameterizedTest
  @CsvSource({
    "parquet,FOOTERS,0,-6",
    "orc,FOOTERS,1,2026-03-02",
    "avro,DATA,2,a%2Fb",
    "parquet,FOOTERS,3,7",
    "parquet,FOOTERS,2,__HIVE_DEFAULT_PARTITION__"
  })
  void aPartitionValueThatTheRowsDoNotGive(String format, Depth depth, int field, String wrong) {
    Schema schema =
        new Schema(
            optional(1, "n", Types.IntegerType.get()),
            optional(2, "at", Types.TimestampType.withoutZone()),
            optional(3, "s", Types.StringType.get()));
    var spec =
        PartitionSpec.builderFor(schema).truncate("n", 10).day("at").identity("s").bucket("s", 1);
    TestTable table = lake.create("db.t", schema, spec.build(), FORMAT, format);
    DataFile written =
        table.write(List.of(table.row(-1, LocalDateTime.parse("2026-03-01T23:00:00"), "a/b")));
    List<String> values = new ArrayList<>(List.of("-10", "2026-03-01", "a/b", "0"));
    values.set(field, wrong);
    DataFiles.Builder bare = describe(table, written).withMetrics(new Metrics(1L));

    only(table, depth, PARTITION_VALUE_MISMATCH, commit(table, bare.withPartitionValues(values)));
  }

  @Test
  void aStrayRowInTheMiddleOfABucket() {
    var spec = PartitionSpec.builderFor(TestTable.ORDERS).bucket("order_id", 2).build();
    TestTable table = lake.create("db.t", TestTable.ORDERS, spec);
    // The ids 1 and 12 hash to one bucket, and 3 to the other.
    DataFile file = table.append(List.of(table.row(1L), table.row(3L), table.row(12L)));

    assertThat(only(table, Depth.DATA, PARTITION_VALUE_MISMATCH, file).message())
        .contains("order_id_bucket=0", "order_id 3", "bucket[2] gives 1");
  }

  @Test
  void aFaultThatTheManifestShowsTooIsReportedOnce() {
    TestTable table = lake.create("db.t");
    commitWithBounds(table, table.write(table.orders(1, 3)), 2, text("z"), text("a"));

    assertThat(faults(check(table, Depth.DATA))).hasSize(1);
  }

  @Test
  void aWrongCountIsAnErrorThoughAnOlderManifestHasTheRightOne() {
    TestTable table = lake.create("db.t");
    DataFile file = table.append(1, 10);
    table.iceberg().newDelete().deleteFile(file).commit();
    commit(table, describe(table, file).withMetrics(new Metrics(13L)));

    assertThat(faults(check(table, Depth.FOOTERS)))
        .filteredOn(finding -> finding.severity() == Severity.ERROR)
        .extracting(Finding::type)
        .containsExactly(RECORD_COUNT_MISMATCH);
  }

  @Test
  void aBucketOfATimestampIsShownAsANumberAndOrcAtTheEpochIsNoFault() {
    Schema schema = new Schema(optional(1, "at", Types.TimestampType.withoutZone()));
    var spec = PartitionSpec.builderFor(schema).bucket("at", 3).build();
    TestTable table = lake.create("db.t", schema, spec, FORMAT, "orc");
    for (int tenths = 1; tenths < 6; tenths++) {
      var time = LocalDateTime.of(1969, 12, 31, 23, 59, 59, tenths * 100_000_000);
      table.append(List.of(table.row(time)));
    }
    var field = table.tree().metadata().layout().spec(0).fields().get(0);

    assertThat(Partition.show(field, 2)).isEqualTo("2");
    assertQuiet(table);
  }

  @Test
  void aFaultReachesOnlyTheSnapshotsWhoseEntryHasIt() {
    TestTable table = lake.create("db.t");
    DataFile sound = table.append(1, 3);
    table.iceberg().newDelete().deleteFile(sound).commit();
    commitWithBounds(table, sound, 2, text("a"), text("b"));
    long first = table.head();
    table.append(4, 5);

    assertThat(check(table, Depth.FOOTERS).findings())
        .filteredOn(finding -> finding.type() == BOUNDS_MISMATCH)
        .singleElement()
        .satisfies(f -> assertThat(f.reach().snapshotIds()).containsExactly(table.head(), first));
  }

  private static ByteBuffer text(String value) {
    return ByteBuffer.wrap(value.getBytes(StandardCharsets.UTF_8));
  }
}

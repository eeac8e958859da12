package io.icefsck.checks.integrity;

import static io.icefsck.finding.FindingType.IMPOSSIBLE_STATISTICS;
import static io.icefsck.finding.Severity.ERROR;
import static io.icefsck.finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Depth;
import io.icefsck.finding.Finding;
import io.icefsck.settings.ScanOptions;
import io.icefsck.testing.TestTable;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StatisticsTest extends LakeTestBase {
  @Test
  void findsCrossedBoundsUntilTheFileIsRewritten() {
    TestTable table = table(2);
    DataFile file = table.append(1, 3);
    editFile(table, entry -> setStatistic(entry, "lower_bounds", 1, bound(9)));
    table = reloaded(table);
    table.iceberg().rewriteManifests().clusterBy(any -> 0).commit();

    Finding finding = assertOnly(table, IMPOSSIBLE_STATISTICS, ERROR);
    assertThat(finding.path()).isEqualTo(file.location());
    assertThat(finding.message()).contains("order_id runs from 9 down to 3");

    table.rewrite(List.of(file), table.orders(1, 3));
    assertOnly(table, IMPOSSIBLE_STATISTICS, WARNING);
  }

  @Test
  void findsMoreNullsThanRows() {
    assertImpossible("4 nulls of status", file -> setStatistic(file, "null_value_counts", 3, 4L));
  }

  @Test
  void findsABoundThatNoReaderCanDecode() {
    assertImpossible("wrong width", file -> setStatistic(file, "upper_bounds", 1, bound("3")));
  }

  @Test
  void findsASplitPastTheEnd() {
    assertImpossible("split", file -> file.put("split_offsets", List.of(4L, 1L << 27)));
  }

  @ParameterizedTest
  @CsvSource({
    "long, ffffffff, 0100000000000000, false",
    "long, 0100000000000000, ffffffff, true",
    "double, 0000c07f, 00000000, false",
    "double, 00000000, 00000080, false",
    "double, 0000803f, 000080bf, true",
    "'decimal(9,2)', ff7f, 80, false",
    "'decimal(9,2)', 000001, 02, false",
    "'decimal(9,2)', 0080, 7f, true",
    "'decimal(9,2)', 01, ff, true",
    "string, efbfbd, f09f9880, false",
    "time, ffffffffffffff7f, 0000000000000000, true",
    "string, c3a9, 7a, true",
    "uuid, 80000000000000000000000000000000, 70000000000000000000000000000000, false"
  })
  void comparesBoundsByTheirType(String type, String lower, String upper, boolean crossed) {
    Schema schema = new Schema(Types.NestedField.optional(1, "x", Types.fromPrimitiveString(type)));
    TestTable table = lake.create("db.typed", schema, PartitionSpec.unpartitioned());
    commitEntry(
        table,
        new Metrics(2L, null, null, null, null, Map.of(1, hex(lower)), Map.of(1, hex(upper))));

    assertThat(metadataFaults(table)).hasSize(crossed ? 1 : 0);
  }

  @Test
  void doesNotHoldTheMembersOfAListToTheRowCount() {
    Type list = Types.ListType.ofOptional(2, Types.LongType.get());
    Schema schema = new Schema(Types.NestedField.optional(1, "xs", list));
    TestTable table = lake.create("db.lists", schema, PartitionSpec.unpartitioned());
    commitEntry(table, new Metrics(2L, null, Map.of(2, 9L), Map.of(2, 7L), null));

    assertThat(metadataFaults(table)).isEmpty();
  }

  private void assertImpossible(String words, Consumer<GenericRecord> edit) {
    TestTable table = table(2);
    table.append(1, 3);
    editFile(table, edit);

    assertThat(assertOnly(table, IMPOSSIBLE_STATISTICS, ERROR).message()).contains(words);
  }

  private static void commitEntry(TestTable table, Metrics metrics) {
    DataFile file =
        DataFiles.builder(table.iceberg().spec())
            .withPath(table.iceberg().location() + "/data/a.parquet")
            .withFileSizeInBytes(100)
            .withMetrics(metrics)
            .build();
    table.iceberg().newAppend().appendFile(file).commit();
  }

  private static List<Finding> metadataFaults(TestTable table) {
    return faults(table.check(ScanOptions.DEFAULTS.withDepth(Depth.METADATA)));
  }

  private static ByteBuffer hex(String digits) {
    return ByteBuffer.wrap(HexFormat.of().parseHex(digits));
  }
}

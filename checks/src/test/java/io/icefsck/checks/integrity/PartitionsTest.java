package io.icefsck.checks.integrity;

import static io.icefsck.finding.FindingType.PARTITION_SUMMARY_MISMATCH;
import static io.icefsck.finding.FindingType.PARTITION_VALUE_MISMATCH;
import static io.icefsck.finding.Severity.ERROR;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Finding;
import io.icefsck.testing.TestTable;
import java.nio.ByteBuffer;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class PartitionsTest extends LakeTestBase {
  private static final Schema EVENTS =
      new Schema(
          Types.NestedField.optional(1, "n", Types.IntegerType.get()),
          Types.NestedField.optional(2, "at", Types.TimestampType.withZone()));

  @Test
  void findsASummaryWithNoBounds() {
    assertBadSummary("no bounds", summary -> summary.put("lower_bound", null));
  }

  @Test
  void findsASummaryThatExcludesTheFiles() {
    ByteBuffer seven = Conversions.toByteBuffer(Types.IntegerType.get(), 7);
    assertBadSummary("from 7 to 5", summary -> summary.put("lower_bound", seven));
  }

  @Test
  void findsAnEightByteBoundForAnInt() {
    assertBadSummary("wrong width", summary -> summary.put("upper_bound", bound(5)));
  }

  @Test
  void findsASummaryThatDeniesANull() {
    TestTable table = table(2, BY_REGION);
    table.append(List.of(table.row(1L)));
    assertQuiet(table);

    editListing(table, listed -> records(listed, "partitions").get(0).put("contains_null", false));
    assertOnly(table, PARTITION_SUMMARY_MISMATCH, ERROR);
  }

  @Test
  void allowsBoundsThatAreWiderThanTheRows() {
    TestTable table = table(2, BY_REGION);
    table.append(1, 3);
    editFile(table, file -> setStatistic(file, "lower_bounds", 2, bound("a")));
    editListing(
        table, listed -> records(listed, "partitions").get(0).put("upper_bound", bound("z")));

    assertQuiet(table);
  }

  @Test
  void findsAnIdentityValueThatIsUrlEncoded() {
    TestTable table = table(2, BY_REGION);
    DataFile file = table.write(List.of(table.row(1L, "new york")));
    fileUnder(table, file, "new%20york");

    assertThat(assertOnly(table, PARTITION_VALUE_MISMATCH, ERROR).message())
        .contains("region=new%20york", "region is new york");
  }

  @Test
  void findsValuesFiledUnderNullAndNullsFiledUnderAValue() {
    TestTable table = table(2, BY_REGION);
    fileUnder(table, table.write(table.orders(1, 3)), null);
    fileUnder(table, table.write(List.of(table.row(1L, "seoul"), table.row(2L))), "seoul");

    assertThat(faults(table.check()))
        .extracting(Finding::type)
        .containsExactly(PARTITION_VALUE_MISMATCH, PARTITION_VALUE_MISMATCH);
  }

  @Test
  void findsANegativeNumberTruncatedWrongly() {
    TestTable table = table(2, PartitionSpec.builderFor(EVENTS).truncate("n", 10).build());
    fileUnder(table, table.write(List.of(table.row(-1))), -6);

    assertOnly(table, PARTITION_VALUE_MISMATCH, ERROR);
  }

  @Test
  void findsTheWrongBucket() {
    TestTable table = table(2, PartitionSpec.builderFor(EVENTS).bucket("n", 2).build());
    DataFile file = table.write(List.of(table.row(1)));
    fileUnder(table, file, 1 - file.partition().get(0, Integer.class));

    assertOnly(table, PARTITION_VALUE_MISMATCH, ERROR);
  }

  @Test
  void findsADayInLocalTimeButAllowsOldRoundingBefore1970() {
    TestTable table = table(2, PartitionSpec.builderFor(EVENTS).day("at").build());
    fileUnder(table, fileAt(table, "1969-12-30T20:00:00Z"), -1);
    assertQuiet(table);

    fileUnder(table, fileAt(table, "1970-01-02T20:00:00Z"), 2);
    assertThat(assertOnly(table, PARTITION_VALUE_MISMATCH, ERROR).message())
        .contains("at_day=1970-01-03");
  }

  private void assertBadSummary(String words, Consumer<GenericRecord> edit) {
    TestTable table = table(2, PartitionSpec.builderFor(EVENTS).identity("n").build());
    table.append(List.of(table.row(5)));
    editListing(table, listed -> edit.accept(records(listed, "partitions").get(0)));

    assertThat(assertOnly(table, PARTITION_SUMMARY_MISMATCH, ERROR).message()).contains(words);
  }

  private static DataFile fileAt(TestTable table, String time) {
    return table.write(List.of(table.row(1, OffsetDateTime.parse(time))));
  }

  private static void fileUnder(TestTable table, DataFile file, Object value) {
    PartitionSpec spec = table.iceberg().spec();
    var partition = new PartitionData(spec.partitionType());
    partition.set(0, value);
    DataFile misfiled = DataFiles.builder(spec).copy(file).withPartition(partition).build();
    table.iceberg().newAppend().appendFile(misfiled).commit();
  }
}

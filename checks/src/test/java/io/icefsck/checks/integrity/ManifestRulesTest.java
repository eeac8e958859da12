package io.icefsck.checks.integrity;

import static io.icefsck.finding.FindingType.INVALID_MANIFEST;
import static io.icefsck.finding.FindingType.READER_HAZARD;
import static io.icefsck.finding.Severity.ERROR;
import static io.icefsck.finding.Severity.WARNING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.testing.Damage;
import io.icefsck.testing.TestTable;
import java.util.List;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ManifestRulesTest extends LakeTestBase {
  @Test
  void findsDeletesThatAreListedAsData() {
    TestTable table = table(2);
    table.deletePositions(table.append(1, 3), 0);
    String manifest = deleteManifest(table);
    Damage.editAvro(table.manifestList(), listed -> listed.get(1).put("content", 0));

    assertThat(assertOnly(table, INVALID_MANIFEST, ERROR).path()).isEqualTo(manifest);
  }

  @Test
  void findsADeleteEntryAmongData() {
    TestTable table = table(2);
    table.append(1, 3);
    editFile(table, file -> file.put("content", 1));

    assertInvalid(table, "a delete file in a manifest of data");
  }

  @Test
  void findsAnUnknownSpec() {
    TestTable table = table(2);
    table.append(1, 3);
    editListing(table, listed -> listed.put("partition_spec_id", 7));

    assertThat(faults(table.check()))
        .anyMatch(one -> one.type() == INVALID_MANIFEST && one.message().contains("spec 7"));
  }

  @Test
  void findsAnEqualityDeleteWithNoColumns() {
    TestTable table = table(2);
    table.deleteEqual("order_id", table.orders(1, 1));
    editFile(table, file -> file.put("equality_ids", null));

    assertInvalid(table, "no equality_ids");
  }

  @Test
  void findsAVectorWithNoOffset() {
    TestTable table = table(3);
    table.deletePositions(table.append(1, 3), 0);
    editFile(table, deleteManifest(table), file -> file.put("content_offset", null));

    assertInvalid(table, "offset");
  }

  @Test
  void warnsOfANewPositionDeleteFileInVersion3() {
    TestTable table = table(3);
    table.deletePositions(table.append(1, 3), 0);
    editFile(table, deleteManifest(table), file -> file.put("file_format", "PARQUET"));

    assertOnly(table, READER_HAZARD, WARNING);
  }

  @Test
  void warnsOfAHeaderThatLacksAKey() {
    TestTable table = table(2);
    table.append(1, 3);
    editHeader(table, "partition-spec-id", "partition-spec-no");

    assertThat(assertOnly(table, READER_HAZARD, WARNING).message()).contains("partition-spec-id");
  }

  @Test
  void warnsOfAHeaderThatHoldsTheEntrySchema() {
    Schema schema =
        new Schema(
            Types.NestedField.optional(1, "some_file", Types.StringType.get()),
            Types.NestedField.optional(2, "file_size_in_bytes", Types.LongType.get()));
    TestTable table = lake.create("db.files", schema, PartitionSpec.unpartitioned());
    table.append(List.of(table.row("a", 1L)));
    assertQuiet(table);

    editHeader(table, "some_file", "data_file");
    assertThat(assertOnly(table, READER_HAZARD, WARNING).message()).contains("its entries");
  }

  @Test
  void notesDroppedColumnsThatLiveFilesStillUse() {
    TestTable table = table(2, BY_REGION);
    table.append(1, 3);
    table.deleteEqual("status", table.orders(1, 1));
    table.iceberg().updateSpec().removeField("region").commit();
    assertThat(table.check().findings()).noneMatch(finding -> finding.type() == READER_HAZARD);

    table.iceberg().updateSchema().deleteColumn("region").deleteColumn("status").commit();

    assertQuiet(table);
    assertThat(table.check().findings())
        .filteredOn(finding -> finding.type() == READER_HAZARD)
        .extracting(finding -> finding.message().split(",", 2)[0])
        .containsExactlyInAnyOrder(
            "Live files are partitioned by region", "Live equality deletes compare status");
  }

  private static void assertInvalid(TestTable table, String words) {
    assertThat(assertOnly(table, INVALID_MANIFEST, ERROR).message()).contains(words);
  }

  /** Swaps text for other text of its length. */
  private static void editHeader(TestTable table, String from, String to) {
    Damage.editBytes(
        table.newestManifest(),
        bytes -> new String(bytes, ISO_8859_1).replace(from, to).getBytes(ISO_8859_1));
  }
}

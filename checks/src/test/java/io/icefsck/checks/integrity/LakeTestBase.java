package io.icefsck.checks.integrity;

import static io.icefsck.finding.Severity.INFO;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Harm;
import io.icefsck.finding.Severity;
import io.icefsck.report.Orphans;
import io.icefsck.report.TableReport;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestTable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake for each test, and short ways to damage a table and to judge its report. */
abstract class LakeTestBase {
  static final PartitionSpec BY_REGION =
      PartitionSpec.builderFor(TestTable.ORDERS).identity("region").build();

  TestLake lake;

  @BeforeEach
  void openLake(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @AfterEach
  void closeLake() {
    lake.close();
  }

  TestTable table(int formatVersion) {
    return table(formatVersion, PartitionSpec.unpartitioned());
  }

  TestTable table(int formatVersion, PartitionSpec spec) {
    Schema schema = spec.isPartitioned() ? spec.schema() : TestTable.ORDERS;
    return lake.create("db.orders", schema, spec, "format-version", "" + formatVersion);
  }

  /** Asserts that this is the table's only warning or error. */
  static Finding assertOnly(TestTable table, FindingType type, Severity severity) {
    List<Finding> faults = faults(table.check());
    assertThat(faults).hasSize(1);
    assertThat(faults.get(0)).returns(type, Finding::type).returns(severity, Finding::severity);
    return faults.get(0);
  }

  static void assertQuiet(TestTable table) {
    assertThat(faults(table.check())).isEmpty();
  }

  static void assertOrphansWithheld(TestTable table) {
    assertThat(table.check().orphans().status()).isEqualTo(Orphans.Status.WITHHELD);
  }

  static List<Finding> faults(TableReport report) {
    assertThat(report.unchecked()).isEmpty();
    return report.findings().stream()
        .filter(one -> one.severity() != INFO && one.type().harm() != Harm.EXPIRY)
        .toList();
  }

  static void rollBack(TestTable table, long snapshotId) {
    table.iceberg().manageSnapshots().rollbackTo(snapshotId).commit();
  }

  /** Edits the first entry of the newest manifest. */
  static void editFile(TestTable table, Consumer<GenericRecord> edit) {
    editFile(table, table.newestManifest(), edit);
  }

  static void editFile(TestTable table, String manifest, Consumer<GenericRecord> edit) {
    Damage.editManifest(
        table, manifest, entries -> edit.accept((GenericRecord) entries.get(0).get("data_file")));
  }

  /** Edits what the head's list says of its newest manifest. */
  static void editListing(TestTable table, Consumer<GenericRecord> edit) {
    Damage.editAvro(table.manifestList(), listed -> edit.accept(listed.get(0)));
  }

  static void editHead(TestTable table, Consumer<ObjectNode> edit) {
    Damage.editMetadata(
        table,
        root ->
            edit.accept((ObjectNode) root.get("snapshots").get(root.get("snapshots").size() - 1)));
  }

  static void editSummary(TestTable table, Consumer<ObjectNode> edit) {
    editHead(table, head -> edit.accept((ObjectNode) head.get("summary")));
  }

  /** The table as its next writer would see it, with the damage done so far. */
  TestTable reloaded(TestTable table) {
    return lake.load(table.name());
  }

  static String deleteManifest(TestTable table) {
    return table.iceberg().currentSnapshot().deleteManifests(table.iceberg().io()).get(0).path();
  }

  @SuppressWarnings("unchecked")
  static List<GenericRecord> records(GenericRecord holder, String field) {
    return (List<GenericRecord>) holder.get(field);
  }

  /** Sets one column's value in a map of statistics. */
  static void setStatistic(GenericRecord file, String map, int fieldId, Object value) {
    records(file, map).stream()
        .filter(pair -> pair.get("key").equals(fieldId))
        .findAny()
        .orElseThrow()
        .put("value", value);
  }

  static ByteBuffer bound(long value) {
    return Conversions.toByteBuffer(Types.LongType.get(), value);
  }

  static ByteBuffer bound(String value) {
    return Conversions.toByteBuffer(Types.StringType.get(), value);
  }
}

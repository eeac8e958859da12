package io.icefsck.checks.content;

import static io.icefsck.finding.FindingType.CORRUPT_DATA_FILE;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Depth;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Severity;
import io.icefsck.report.Verdict;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.puffin.Blob;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinCompressionCodec;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Data, delete and statistics files whose own bytes are wrong. */
class CorruptFileTest extends ContentFixture {
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void aZeroedTailIsAnErrorUntilOnlyHistoryNeedsTheFile(String format) {
    TestTable table = lake.create("db.t", FORMAT, format);
    DataFile file = table.append(1, 10);
    edit(file.location(), bytes -> Arrays.fill(bytes, bytes.length - 30, bytes.length, (byte) 0));
    assertThat(only(table, Depth.FOOTERS, CORRUPT_DATA_FILE, file).severity())
        .isEqualTo(Severity.ERROR);

    table.iceberg().newDelete().deleteFile(file).commit();

    assertThat(only(table, Depth.DATA, CORRUPT_DATA_FILE, file).severity())
        .isEqualTo(Severity.WARNING);
  }

  @Test
  void anEmptyFileIsCorruptIfRecordedSoAndElseHasTheWrongSize() {
    TestTable recorded = lake.create("db.recorded");
    DataFile empty =
        commit(
            recorded,
            describe(recorded, recorded.write(recorded.orders(1, 3)))
                .withFileSizeInBytes(0)
                .withSplitOffsets(List.of()));
    TestTable emptied = lake.create("db.emptied");
    DataFile other = emptied.append(1, 3);
    List.of(empty, other).forEach(file -> Damage.editBytes(file.location(), bytes -> new byte[0]));

    only(recorded, Depth.FOOTERS, CORRUPT_DATA_FILE, empty);
    only(emptied, Depth.FOOTERS, FindingType.SIZE_MISMATCH, other);
  }

  @Test
  void aChangedValueThatOnlyThePagesChecksumShows() {
    TestTable table =
        lake.create(
            "db.t",
            "write.parquet.compression-codec",
            "uncompressed",
            "write.metadata.metrics.default",
            "none");
    DataFile file = table.append(1, 10);
    edit(file.location(), bytes -> bytes[latin1(bytes).indexOf("seoul")] ^= 1);

    assertQuiet(table, Depth.FOOTERS);
    assertThat(only(table, Depth.DATA, CORRUPT_DATA_FILE, file).message()).contains("CRC");
  }

  @ParameterizedTest
  @CsvSource({"parquet,PARE,true", "avro,AGS1,false"})
  void anEncryptedFileIsUnknownAndNotDamaged(String format, String magic, boolean atEnd) {
    TestTable table = lake.create("db.t", FORMAT, format);
    byte[] mark = magic.getBytes(StandardCharsets.US_ASCII);
    edit(
        table.append(1, 3).location(),
        bytes -> System.arraycopy(mark, 0, bytes, atEnd ? bytes.length - 4 : 0, 4));

    var report = check(table, Depth.DATA);

    assertThat(report.verdict()).isEqualTo(Verdict.UNKNOWN);
    assertThat(report.unchecked()).singleElement().asString().contains("it is encrypted");
  }

  @Test
  void anUnsupportedCodecLeavesTheRowsUnknown() {
    TestTable table =
        lake.create("db.t", FORMAT, "avro", "write.avro.compression-codec", "uncompressed");
    DataFile file = table.write(table.orders(1, 3));
    Damage.editBytes(
        file.location(),
        bytes ->
            latin1(bytes)
                .replace("avro.codec\bnull", "avro.codec\4xz")
                .getBytes(StandardCharsets.ISO_8859_1));
    commit(table, describe(table, file).withFileSizeInBytes(file.fileSizeInBytes() - 2));

    assertQuiet(table, Depth.FOOTERS);
    assertThat(check(table, Depth.DATA).verdict()).isEqualTo(Verdict.UNKNOWN);
  }

  @ParameterizedTest
  @CsvSource({"parquet,2", "orc,2", "avro,2", "parquet,3"})
  void deleteFilesAreOpenedToo(String format, String version) {
    TestTable table = lake.create("db.t", FORMAT, format, "format-version", version);
    DeleteFile positions = table.deletePositions(table.append(1, 10), 2, 5);
    DeleteFile keys = table.deleteEqual("order_id", table.orders(7, 8));
    assertQuiet(table);

    List.of(positions, keys)
        .forEach(file -> edit(file.location(), bytes -> bytes[bytes.length - 1] ^= 64));

    assertThat(faults(check(table, Depth.FOOTERS)))
        .allMatch(finding -> finding.type() == CORRUPT_DATA_FILE)
        .extracting(Finding::path)
        .containsExactlyInAnyOrder(positions.location(), keys.location());
  }

  @Test
  void aFlippedBitInADeletionVector() {
    TestTable table = lake.create("db.t", "format-version", "3");
    DeleteFile vector = table.deletePositions(table.append(1, 10), 2, 5);
    edit(
        vector.location(),
        bytes -> bytes[(int) (vector.contentOffset() + vector.contentSizeInBytes()) - 6] ^= 1);

    assertThat(only(table, Depth.FOOTERS, CORRUPT_DATA_FILE, vector).message())
        .contains("checksum");
  }

  @Test
  void aBareDeletionVectorIsOnlyAHazard() {
    TestTable table = lake.create("db.t", "format-version", "3");
    DeleteFile vector = table.writePositionDeletes(table.append(1, 10), 2);
    long size = vector.contentSizeInBytes();
    Damage.editBytes(vector.location(), bytes -> Arrays.copyOfRange(bytes, 4, 4 + (int) size));
    commit(table, describe(table, vector).withContentOffset(0).withFileSizeInBytes(size));

    assertThat(only(table, Depth.FOOTERS, FindingType.READER_HAZARD, vector).severity())
        .isEqualTo(Severity.WARNING);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void deletesThatTheEntryMiscounts(String version) {
    TestTable table = lake.create("db.t", "format-version", version);
    DeleteFile deletes = table.writePositionDeletes(table.append(1, 10), 2, 5);
    commit(table, describe(table, deletes).withMetrics(new Metrics(3L)));

    only(table, Depth.FOOTERS, FindingType.RECORD_COUNT_MISMATCH, deletes);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3"})
  void deletesThatTheEntryAppliesToAnotherFile(String version) {
    TestTable table = lake.create("db.t", "format-version", version);
    DeleteFile deletes = table.writePositionDeletes(table.append(1, 10), 2);
    String other = table.append(11, 20).location();
    commit(
        table, describe(table, deletes).withMetrics(new Metrics(1L)).withReferencedDataFile(other));

    only(table, Depth.FOOTERS, FindingType.BOUNDS_MISMATCH, deletes);
  }

  @Test
  void unsortedPositionDeletesAreAHazard() {
    TestTable table = lake.create("db.t");

    only(
        table,
        Depth.DATA,
        FindingType.READER_HAZARD,
        table.deletePositions(table.append(1, 10), 5, 2));
  }

  @Test
  void aDamagedStatisticsFileIsAWarning() throws IOException {
    TestTable table = lake.create("db.t");
    table.append(1, 3);
    String path = table.iceberg().location() + "/metadata/table.stats";
    var writer = Puffin.write(table.iceberg().io().newOutputFile(path)).build();
    try (writer) {
      ByteBuffer sketch = ByteBuffer.allocate(500);
      writer.add(
          new Blob(
              "sketch",
              List.of(1),
              table.head(),
              1,
              sketch,
              PuffinCompressionCodec.ZSTD,
              Map.of()));
    }
    var file =
        new GenericStatisticsFile(
            table.head(), path, writer.fileSize(), writer.footerSize(), List.of());
    table.iceberg().updateStatistics().setStatistics(file).commit();
    assertQuiet(table);

    edit(path, bytes -> bytes[5] ^= 1);

    assertQuiet(table, Depth.FOOTERS);
    assertThat(faults(check(table, Depth.DATA)))
        .singleElement()
        .returns(CORRUPT_DATA_FILE, Finding::type)
        .returns(Severity.WARNING, Finding::severity);
  }

  private static FileMetadata.Builder describe(TestTable table, DeleteFile file) {
    var copy = FileMetadata.deleteFileBuilder(table.iceberg().spec()).copy(file);
    return file.contentOffset() == null
        ? copy
        : copy.withContentOffset(file.contentOffset())
            .withContentSizeInBytes(file.contentSizeInBytes())
            .withReferencedDataFile(file.referencedDataFile());
  }

  private static void commit(TestTable table, FileMetadata.Builder deletes) {
    table
        .iceberg()
        .newRowDelta()
        .addDeletes(deletes.build())
        .validateFromSnapshot(table.head())
        .commit();
  }

  private static String latin1(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }

  private static void edit(String file, Consumer<byte[]> change) {
    Damage.editBytes(
        file,
        bytes -> {
          change.accept(bytes);
          return bytes;
        });
  }
}

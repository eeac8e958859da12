package io.icefsck.checks.content;

import static io.icefsck.finding.FindingType.FIELD_ID_MISMATCH;
import static io.icefsck.finding.FindingType.MISSING_FIELD_IDS;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Depth;
import io.icefsck.finding.FindingType;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.avro.SchemaBuilder;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecordBuilder;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.formats.FormatModelRegistry;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FieldIdsTest extends ContentFixture {
  private static final Types.StringType TEXT = Types.StringType.get();

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void anImportedFileNeedsANameMapping(String format) throws IOException {
    var spec = PartitionSpec.builderFor(TestTable.ORDERS).identity("region").build();
    TestTable table = lake.create("db.t", TestTable.ORDERS, spec);
    DataFile file =
        commit(table, imported(table, withoutIds(format)).withPartitionPath("region=seoul"));
    only(table, Depth.FOOTERS, MISSING_FIELD_IDS, file);

    mapNames(table);

    assertQuiet(table);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void mappedColumnsAreHeldToTheirBounds(String format) throws IOException {
    TestTable table = lake.create("db.t");
    mapNames(table);
    var zero = Map.of(1, ByteBuffer.allocate(8));
    var metrics = new Metrics(1L, null, null, null, null, zero, zero);
    DataFile file = commit(table, imported(table, withoutIds(format)).withMetrics(metrics));

    only(table, Depth.DATA, FindingType.BOUNDS_MISMATCH, file);
  }

  @Test
  void oneColumnWithoutAnIdAmongOthers() throws IOException {
    TestTable table = lake.create("db.t");
    Path path = parquet("required int64 order_id; optional binary status (STRING) = 3;");

    only(table, Depth.FOOTERS, MISSING_FIELD_IDS, commit(table, imported(table, path)));
  }

  @Test
  void columnsThatTheTableNeverHadAreIgnored() throws IOException {
    TestTable table = lake.create("db.t");
    commit(
        table,
        imported(
            table,
            parquet(
                "required int64 order_id = 1; optional int32 vendor = 900; optional int32 extra;"
                    + " optional int64 _row_id = 2147483540;")));

    assertQuiet(table);
  }

  @ParameterizedTest
  @CsvSource({"parquet,1,3,2", "orc,1,3,2", "avro,1,3,2", "parquet,10,20,30", "parquet,0,1,2"})
  void theCallersIdsInPlaceOfTheTables(String format, int id, int region, int status)
      throws IOException {
    TestTable table = lake.create("db.t");
    Schema callers =
        new Schema(
            optional(id, "order_id", Types.LongType.get()),
            optional(region, "region", TEXT),
            optional(status, "status", TEXT));

    only(table, Depth.FOOTERS, FIELD_ID_MISMATCH, commitRow(table, callers, format));
  }

  @Test
  void anIdOfAColumnWithAnotherType() throws IOException {
    TestTable table = lake.create("db.t");
    DataFile file = commitRow(table, new Schema(optional(1, "note", TEXT)), "parquet");

    assertThat(only(table, Depth.FOOTERS, FIELD_ID_MISMATCH, file).message())
        .contains("note has field id 1, which is the table's order_id");
  }

  @Test
  void aListElementWithAnotherId() throws IOException {
    Schema schema = new Schema(optional(1, "tags", Types.ListType.ofOptional(2, TEXT)));
    TestTable table = lake.create("db.t", schema, PartitionSpec.unpartitioned());
    Schema callers = new Schema(optional(1, "tags", Types.ListType.ofOptional(7, TEXT)));

    only(table, Depth.FOOTERS, FIELD_ID_MISMATCH, commitRow(table, callers, "parquet"));
  }

  private static void mapNames(TestTable table) {
    String mapping = NameMappingParser.toJson(MappingUtil.create(table.iceberg().schema()));
    table.iceberg().updateProperties().set("schema.name-mapping.default", mapping).commit();
  }

  private static DataFiles.Builder imported(TestTable table, Path file) throws IOException {
    return DataFiles.builder(table.iceberg().spec())
        .withPath(file.toString())
        .withFileSizeInBytes(Files.size(file))
        .withRecordCount(1);
  }

  private DataFile commitRow(TestTable table, Schema schema, String format) throws IOException {
    Path path = folder.resolve("file." + format);
    var output =
        EncryptedFiles.plainAsEncryptedOutput(org.apache.iceberg.Files.localOutput(path.toFile()));
    try (var writer =
        FormatModelRegistry.<Record, Object>dataWriteBuilder(
                FileFormat.fromString(format), Record.class, output)
            .schema(schema)
            .spec(PartitionSpec.unpartitioned())
            .build()) {
      writer.write(List.<Record>of(GenericRecord.create(schema)));
    }
    return commit(table, imported(table, path));
  }

  /** One row with order_id 7, and a column that the table lacks. */
  private Path withoutIds(String format) throws IOException {
    return switch (format) {
      case "parquet" -> parquet("required int64 order_id; optional int32 extra;");
      case "orc" -> orc();
      default -> avro();
    };
  }

  private Path parquet(String columns) throws IOException {
    Path path = folder.resolve("file.parquet");
    var type = MessageTypeParser.parseMessageType("message m {" + columns + "}");
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(path)).withType(type).build()) {
      writer.write(new SimpleGroup(type).append("order_id", 7L));
    }
    return path;
  }

  private Path orc() throws IOException {
    Path path = folder.resolve("file.orc");
    var type = TypeDescription.fromString("struct<order_id:bigint,extra:int>");
    Configuration settings = new Configuration(false);
    try (FileSystem disk = new RawLocalFileSystem()) {
      disk.initialize(URI.create("file:///"), settings);
      var options = OrcFile.writerOptions(settings).setSchema(type).fileSystem(disk);
      try (var writer =
          OrcFile.createWriter(new org.apache.hadoop.fs.Path(path.toUri()), options)) {
        var batch = type.createRowBatch();
        ((LongColumnVector) batch.cols[0]).vector[batch.size++] = 7;
        writer.addRowBatch(batch);
      }
    }
    return path;
  }

  private Path avro() throws IOException {
    Path path = folder.resolve("file.avro");
    var type =
        SchemaBuilder.record("r")
            .fields()
            .optionalInt("extra")
            .requiredLong("order_id")
            .endRecord();
    try (var writer =
        new DataFileWriter<>(new GenericDatumWriter<>()).create(type, path.toFile())) {
      writer.append(new GenericRecordBuilder(type).set("order_id", 7L).build());
    }
    return path;
  }
}

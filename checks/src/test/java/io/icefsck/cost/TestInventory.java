package io.icefsck.cost;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icefsck.testing.TestS3;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.TypeDescription;
import org.apache.orc.storage.ql.exec.vector.BytesColumnVector;
import org.apache.orc.storage.ql.exec.vector.LongColumnVector;
import org.apache.orc.storage.ql.exec.vector.TimestampColumnVector;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageTypeParser;

/** Delivers inventories of a test bucket as S3 lays them out, with no field ids in any format. */
final class TestInventory {
  record Row(String key, boolean latest, boolean marker, long size, Instant time, String tier) {}

  final String prefix;
  final List<Row> rows = new ArrayList<>();
  private final TestS3 s3;
  private final Path scratch;

  TestInventory(TestS3 s3, Path scratch) {
    this.s3 = s3;
    this.scratch = scratch;
    this.prefix = s3.newFolder() + "/lake/daily";
  }

  static String key(String location) {
    return location.split("/", 4)[3];
  }

  /** Notes what a folder holds now. */
  TestInventory take(String folder) {
    rows.clear();
    s3.admin()
        .listObjectsV2Paginator(request -> request.bucket("lake").prefix(key(folder) + "/"))
        .contents()
        .forEach(
            one ->
                rows.add(
                    new Row(one.key(), true, false, one.size(), one.lastModified(), "STANDARD")));
    return this;
  }

  /** "BARE" is CSV without the optional columns. Gives the locations of the checksum and rows. */
  List<String> deliver(String format, Instant taken) throws IOException {
    byte[] bytes =
        switch (format) {
          case "Parquet" -> parquet();
          case "ORC" -> orc();
          default -> csv(format.equals("BARE"));
        };
    String part = prefix + "/data/" + UUID.randomUUID();
    s3.put(part, bytes);
    String manifest =
        """
        {"sourceBucket": "lake", "destinationBucket": "arn:aws:s3:::lake",
         "creationTimestamp": "%d", "fileFormat": "%s", "fileSchema": "Bucket, Key, IsLatest, IsDeleteMarker%s",
         "files": [{"key": "%s", "size": %d}]}
        """
            .formatted(
                taken.toEpochMilli(),
                format.replace("BARE", "CSV"),
                format.equals("BARE") ? "" : ", Size, LastModifiedDate, StorageClass",
                key(part),
                bytes.length);
    String dated =
        prefix
            + DateTimeFormatter.ofPattern("'/'yyyy-MM-dd'T'HH-mm'Z'")
                .format(taken.atOffset(ZoneOffset.UTC));
    s3.put(dated + "/manifest.json", manifest.getBytes(UTF_8));
    s3.put(dated + "/manifest.checksum", (DigestUtils.md5Hex(manifest) + "\n").getBytes(UTF_8));
    return List.of(dated + "/manifest.checksum", part);
  }

  private byte[] csv(boolean bare) throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(bytes)) {
      for (Row row : rows) {
        String key = URLEncoder.encode(row.key(), UTF_8).replace("%2F", "/");
        String line =
            "\"lake\",\"%s\",\"%s\",\"%s\"".formatted(key, row.latest(), row.marker())
                + (bare
                    ? ""
                    : ",\"%d\",\"%s\",\"%s\"".formatted(row.size(), row.time(), row.tier()));
        out.write((line + "\n").getBytes(UTF_8));
      }
    }
    return bytes.toByteArray();
  }

  private byte[] parquet() throws IOException {
    var schema =
        MessageTypeParser.parseMessageType(
            """
            message s3.inventory {
              required binary bucket (UTF8); required binary key (UTF8);
              optional boolean is_latest; optional boolean is_delete_marker; optional int64 size;
              optional int64 last_modified_date (TIMESTAMP_MILLIS);
              optional binary storage_class (UTF8);
            }
            """);
    Path file = scratch.resolve(UUID.randomUUID().toString());
    try (var writer =
        ExampleParquetWriter.builder(new LocalOutputFile(file)).withType(schema).build()) {
      for (Row row : rows) {
        writer.write(
            new SimpleGroup(schema)
                .append("bucket", "lake")
                .append("key", row.key())
                .append("is_latest", row.latest())
                .append("is_delete_marker", row.marker())
                .append("size", row.size())
                .append("last_modified_date", row.time().toEpochMilli())
                .append("storage_class", row.tier()));
      }
    }
    return Files.readAllBytes(file);
  }

  private byte[] orc() throws IOException {
    var schema =
        TypeDescription.fromString(
            "struct<bucket:string,key:string,is_latest:boolean,is_delete_marker:boolean,"
                + "size:bigint,last_modified_date:timestamp,storage_class:string>");
    var batch = schema.createRowBatch(rows.size());
    for (Row row : rows) {
      int at = batch.size++;
      ((BytesColumnVector) batch.cols[0]).setVal(at, "lake".getBytes(UTF_8));
      ((BytesColumnVector) batch.cols[1]).setVal(at, row.key().getBytes(UTF_8));
      ((LongColumnVector) batch.cols[2]).vector[at] = row.latest() ? 1 : 0;
      ((LongColumnVector) batch.cols[3]).vector[at] = row.marker() ? 1 : 0;
      ((LongColumnVector) batch.cols[4]).vector[at] = row.size();
      ((TimestampColumnVector) batch.cols[5]).set(at, Timestamp.from(row.time()));
      ((BytesColumnVector) batch.cols[6]).setVal(at, row.tier().getBytes(UTF_8));
    }
    Path file = scratch.resolve(UUID.randomUUID().toString());
    var options =
        OrcFile.writerOptions(new Configuration()).setSchema(schema).useUTCTimestamp(true);
    try (var writer = OrcFile.createWriter(new org.apache.hadoop.fs.Path(file.toUri()), options)) {
      writer.addRowBatch(batch);
    }
    return Files.readAllBytes(file);
  }
}

package io.icefsck.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;

/**
 * Tables with damage for each stage of a scan to find, for holding one way to run against another.
 */
public final class DamagedTables {
  /** What a check at depth data finds, among other things. */
  public static final List<String> FINDINGS =
      List.of(
          "missing-data-file",
          "size-mismatch",
          "orphan-file",
          "missing-manifest",
          "unreadable-manifest",
          "partition-value-mismatch",
          "corrupt-data-file",
          "missing-delete-file");

  private DamagedTables() {}

  public static void write(TestLake lake) {
    files(lake);
    TestTable manifests = lake.create("db.manifests", "write.format.default", "avro");
    manifests.append(1, 2);
    String gone = manifests.newestManifest();
    manifests.append(3, 4);
    String cut = manifests.newestManifest();
    manifests.append(5, 6);
    Damage.delete(gone);
    Damage.cut(cut, 100);
    for (String format : List.of("parquet", "orc", "avro")) {
      TestTable table =
          lake.create("db." + format, "write.format.default", format, "format-version", "3");
      table.deletePositions(table.append(1, 5), 1);
      Damage.editBytes(table.append(6, 9).location(), bytes -> new byte[bytes.length]);
    }
  }

  /** A report without what differs from run to run: its times and its requests. */
  public static JsonNode comparable(JsonNode report) {
    JsonNode copy = report.deepCopy();
    for (JsonNode table : copy.path("tables")) {
      ((ObjectNode) table).remove("seconds");
      ((ObjectNode) table.path("measures"))
          .remove(Arrays.asList("check_requests", "check_read_bytes"));
    }
    return copy;
  }

  /** Partitioned, and with its data outside its own folder, so that there are two roots. */
  private static void files(TestLake lake) {
    PartitionSpec spec = PartitionSpec.builderFor(TestTable.ORDERS).identity("region").build();
    TestTable table =
        lake.create(
            "db.files",
            TestTable.ORDERS,
            spec,
            "write.format.default",
            "avro",
            "write.data.path",
            lake.warehouse() + "/outside");
    DataFile[] files = new DataFile[10];
    Arrays.setAll(files, i -> table.append(List.of(table.row((long) i, "r" + i % 4))));
    Damage.delete(table.deletePositions(files[0], 0).location());
    Damage.delete(files[1].location());
    Damage.cut(files[2].location(), 20);
    replaceWithLink(Damage.path(files[3].location()));
    Damage.plant(table, "data/a/b/stray.avro", Duration.ofDays(9));
    Damage.plant(table, "fresh.avro", Duration.ZERO);

    TestTable values = lake.create("db.values", TestTable.ORDERS, spec);
    values.append(List.of(values.row(1L, "north")));
    Damage.editManifest(
        values,
        values.newestManifest(),
        entries ->
            ((GenericRecord) ((GenericRecord) entries.get(0).get("data_file")).get("partition"))
                .put("region", "south"));
  }

  /** The target is old and no entry names it, yet it is no orphan. */
  private static void replaceWithLink(Path file) {
    try {
      Path target = Files.move(file, file.resolveSibling("target.avro"));
      target.toFile().setLastModified(1_000_000);
      Files.createSymbolicLink(file, target);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

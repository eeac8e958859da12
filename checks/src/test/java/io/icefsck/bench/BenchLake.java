package io.icefsck.bench;

import io.icefsck.testing.TestLake;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;

/**
 * Writes a lake to time checks on: FOLDER TABLES COMMITS FILES_PER_COMMIT. Iceberg writes the
 * metadata; the data files are empty shells of the right size. Each table has one missing file and
 * one orphan.
 */
public final class BenchLake {
  private static final int COLUMNS = 20;
  private static final int ROWS = 100_000;
  private static final long FILE_BYTES = 64L << 20;

  private BenchLake() {}

  public static void main(String[] args) throws IOException {
    List<Types.NestedField> columns = new ArrayList<>();
    for (int id = 1; id <= COLUMNS; id++) {
      columns.add(
          Types.NestedField.optional(
              id, "c" + id, id % 4 == 0 ? Types.StringType.get() : Types.LongType.get()));
    }
    Schema schema = new Schema(columns);
    Random random = new Random(1);
    try (TestLake lake = new TestLake(Files.createDirectories(Path.of(args[0])))) {
      for (int t = 0; t < Integer.parseInt(args[1]); t++) {
        Table table =
            lake.create(
                    "bench.t" + t, schema, PartitionSpec.builderFor(schema).identity("c1").build())
                .iceberg();
        table.updateProperties().set("write.metadata.delete-after-commit.enabled", "true").commit();
        Path last = null;
        for (int commit = 0; commit < Integer.parseInt(args[2]); commit++) {
          last = append(table, commit, Integer.parseInt(args[3]), random);
        }
        Files.setLastModifiedTime(
            Files.move(last, last.resolveSibling("orphan.parquet")), FileTime.fromMillis(0));
      }
    }
  }

  private static Path append(Table table, long partition, int files, Random random)
      throws IOException {
    Path folder = Files.createDirectories(Path.of(table.location(), "data", "c1=" + partition));
    AppendFiles append = table.newAppend();
    Path file = null;
    for (int i = 0; i < files; i++) {
      file = folder.resolve(new UUID(random.nextLong(), random.nextLong()) + ".parquet");
      try (RandomAccessFile sparse = new RandomAccessFile(file.toFile(), "rw")) {
        sparse.setLength(FILE_BYTES);
      }
      append.appendFile(
          DataFiles.builder(table.spec())
              .withPath(file.toString())
              .withPartitionPath("c1=" + partition)
              .withFileSizeInBytes(FILE_BYTES)
              .withMetrics(metrics(table.schema(), partition, random))
              .build());
    }
    append.commit();
    return file;
  }

  private static Metrics metrics(Schema schema, long partition, Random random) {
    Map<Integer, Long> sizes = new HashMap<>();
    Map<Integer, Long> values = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    for (Types.NestedField column : schema.columns()) {
      int id = column.fieldId();
      long least = id == 1 ? partition : 1_000_000_000L + random.nextInt(1_000_000_000);
      long greatest = id == 1 ? partition : least + random.nextInt(1_000_000);
      boolean text = column.type().equals(Types.StringType.get());
      sizes.put(id, (long) random.nextInt(1 << 22));
      values.put(id, (long) ROWS);
      nulls.put(id, id == 1 ? 0L : random.nextInt(100));
      lower.put(id, Conversions.toByteBuffer(column.type(), text ? "k" + least : (Object) least));
      upper.put(
          id, Conversions.toByteBuffer(column.type(), text ? "k" + greatest : (Object) greatest));
    }
    return new Metrics((long) ROWS, sizes, values, nulls, null, lower, upper);
  }
}

package io.icefsck.testing;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Writes the files of a {@link RandomHistory}, and remembers their rows to save reading them. */
final class RandomFiles {
  private static final List<String> TEXTS =
      List.of("seoul", "busan", "", "a b+c%2F", "서울", "a text that is longer than its bounds");
  private static final List<Double> DOUBLES = List.of(-1.5, -0.0, 0.0, 2.25, Double.NaN);

  /** A row's values by field id, and the file and position at which it was written. */
  record Row(Map<Integer, Object> values, String file, int position) {
    long id() {
      return (Long) values.get(1);
    }
  }

  private final TestTable table;
  private final Random random;
  private final Map<String, List<Row>> rowsByFile = new LinkedHashMap<>();
  private final Map<String, Predicate<Row>> masks = new HashMap<>();
  private long nextId = -3;

  RandomFiles(TestTable table, Random random) {
    this.table = table;
    this.random = random;
  }

  List<Row> newRows(int count) {
    return IntStream.range(0, count).mapToObj(i -> newRow(nextId++)).toList();
  }

  Row newRow(long id) {
    Map<Integer, Object> values = new HashMap<>();
    for (Types.NestedField column : table.iceberg().schema().columns()) {
      values.put(column.fieldId(), random.nextInt(8) == 0 ? null : newValue(column.type()));
    }
    values.put(1, id);
    return new Row(values, "", 0);
  }

  /** The file's rows that none of the deletes which Iceberg plans for it masks. */
  List<Row> visible(FileScanTask task) {
    return rowsByFile.get(task.file().location()).stream()
        .filter(row -> task.deletes().stream().noneMatch(d -> masks.get(d.location()).test(row)))
        .toList();
  }

  /** How many data files were written before this one. */
  int order(DataFile file) {
    return List.copyOf(rowsByFile.keySet()).indexOf(file.location());
  }

  /** One file for each partition of the current spec. */
  List<DataFile> write(List<Row> rows) {
    Map<String, List<Row>> partitions =
        rows.stream()
            .collect(
                groupingBy(
                    row -> String.valueOf(table.partitionOf(record(row))),
                    LinkedHashMap::new,
                    toList()));
    List<DataFile> files = new ArrayList<>();
    for (List<Row> group : partitions.values()) {
      DataFile file = table.write(group.stream().map(this::record).toList());
      rowsByFile.put(
          file.location(),
          IntStream.range(0, group.size())
              .mapToObj(i -> new Row(group.get(i).values(), file.location(), i))
              .toList());
      files.add(file);
    }
    return files;
  }

  DeleteFile writeEqualityDelete(Row row) {
    DeleteFile deletes = table.writeEqualityDeletes("order_id", List.of(record(row)));
    masks.put(deletes.location(), other -> other.id() == row.id());
    return deletes;
  }

  /** Deletes one row of one file, and also those that the {@code merged} files delete from it. */
  DeleteFile writePositionDeletes(DataFile target, Row doomed, List<DeleteFile> merged) {
    List<Row> rows =
        rowsByFile.get(target.location()).stream()
            .filter(
                row ->
                    row.equals(doomed)
                        || merged.stream().anyMatch(old -> masks.get(old.location()).test(row)))
            .toList();
    DeleteFile deletes =
        table.writePositionDeletes(target, rows.stream().mapToLong(Row::position).toArray());
    masks.put(deletes.location(), Set.copyOf(rows)::contains);
    return deletes;
  }

  /** One position delete file for rows of several files in the partition of {@code sample}. */
  DeleteFile writePartitionDeletes(DataFile sample, List<Row> rows) {
    var spec = table.iceberg().specs().get(sample.specId());
    var writer =
        new GenericFileWriterFactory.Builder(table.iceberg())
            .build()
            .newPositionDeleteWriter(
                table.newFile(table.format(), null),
                spec,
                spec.isUnpartitioned() ? null : sample.partition());
    try (writer) {
      rows.stream()
          .sorted(Comparator.comparing(Row::file).thenComparing(Row::position))
          .forEach(
              row -> writer.write(PositionDelete.<Record>create().set(row.file(), row.position())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    masks.put(writer.toDeleteFile().location(), Set.copyOf(rows)::contains);
    return writer.toDeleteFile();
  }

  private Record record(Row row) {
    return table.row(
        table.iceberg().schema().columns().stream()
            .map(column -> promoted(row.values().get(column.fieldId()), column.type()))
            .toArray());
  }

  private static Object promoted(Object value, Type type) {
    return value instanceof Integer number && type.typeId() == Type.TypeID.LONG
        ? (Object) number.longValue()
        : value;
  }

  private Object newValue(Type type) {
    return switch (type.typeId()) {
      case STRING -> TEXTS.get(random.nextInt(TEXTS.size()));
      case INTEGER, LONG -> random.nextInt(30) - 15;
      case DOUBLE -> DOUBLES.get(random.nextInt(DOUBLES.size()));
      case DECIMAL -> BigDecimal.valueOf(random.nextInt(80_000) - 40_000, 2);
      default -> OffsetDateTime.parse("1969-12-31T12:00:00Z").plusHours(random.nextInt(36));
    };
  }
}

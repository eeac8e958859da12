package io.icefsck.content;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icefsck.storage.Location;
import io.icefsck.storage.StorageException;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestTable;
import io.icefsck.tree.ManifestEntry;
import io.icefsck.tree.TableTree;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowReaderTest {
  @AutoClose private TestLake lake;

  @BeforeEach
  void createLake(@TempDir Path folder) {
    lake = new TestLake(folder);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void readsTheRowsThatIcebergReads(String format) {
    TestTable table =
        lake.create(
            "db.t",
            "write.format.default",
            format,
            "write.orc.stripe-size-bytes",
            "1",
            "write.parquet.row-group-size-bytes",
            "20000");
    DataFile file = table.append(1, 12_000);
    if (!format.equals("avro")) {
      assertThat(file.splitOffsets()).hasSizeGreaterThan(1);
    }
    List<Record> rows = new ArrayList<>();

    RowReader.openBare(table.tree().table(), Location.of(file.location()))
        .forEach(
            table.iceberg().schema(),
            (row, position) -> {
              assertThat(position).isEqualTo(rows.size());
              rows.add(row);
            });

    assertThat(rows).isEqualTo(table.read());
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void fillsInDefaults(String format) {
    TestTable table = lake.create("db.t", "write.format.default", format, "format-version", "3");
    DataFile file = table.append(1, 2);
    table
        .iceberg()
        .updateSchema()
        .addColumn("tier", Types.IntegerType.get(), Literal.of(7))
        .commit();
    TableTree tree = table.tree();
    Schema projection = table.iceberg().schema().select("tier");
    List<String> rows = new ArrayList<>();

    RowReader.open(tree.table(), entry(tree, file.location()))
        .forEach(projection, (row, position) -> rows.add(row.get(0).toString()));

    assertThat(rows).containsExactly("7", "7");
  }

  @ParameterizedTest
  @CsvSource({"parquet,2", "orc,2", "avro,2", "parquet,3"})
  void readsDeletedPositions(String format, String version) {
    TestTable table =
        lake.create("db.t", "write.format.default", format, "format-version", version);
    DataFile file = table.append(1, 10);
    DeleteFile deletes = table.deletePositions(file, 2, 5);
    TableTree tree = table.tree();
    List<String> deleted = new ArrayList<>();

    PositionDeletes.forEach(
        tree.table(), entry(tree, deletes.location()), (path, at) -> deleted.add(path + "@" + at));

    assertThat(deleted).containsExactly(file.location() + "@2", file.location() + "@5");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void aCutFileIsCorrupt(String format) {
    TestTable table = lake.create("db.t", "write.format.default", format);
    DataFile file = table.append(1, 10);
    Damage.cut(file.location(), 1);

    assertThatThrownBy(
            () ->
                RowReader.openBare(table.tree().table(), Location.of(file.location()))
                    .forEach(table.iceberg().schema(), (row, position) -> {}))
        .isInstanceOfSatisfying(
            UnreadableFileException.class, e -> assertThat(e.isCorrupt()).isTrue());
  }

  @Test
  void aFileThatShrinksWhileItIsReadIsAFailureOfStorage() {
    TestTable table = lake.create("db.t");
    DataFile file = table.append(1, 10);
    StoredInput input =
        StoredInput.open(table.tree().table().storage(), Location.of(file.location()));
    Damage.editBytes(file.location(), bytes -> Arrays.copyOf(bytes, 10));

    assertThatThrownBy(() -> new RowReader(input, "parquet", null))
        .isInstanceOf(StorageException.class);
  }

  private static ManifestEntry entry(TableTree tree, String path) {
    List<ManifestEntry> all = new ArrayList<>();
    tree.manifests().forEach(one -> tree.readManifest(one, entry -> all.add(entry.copy())));
    return all.stream().filter(entry -> entry.path().equals(path)).findAny().orElseThrow();
  }
}

package io.icefsck.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.catalog.CatalogSettings;
import io.icefsck.report.Orphans;
import io.icefsck.settings.ScanOptions;
import io.icefsck.storage.LocationMap;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamesakeTest {
  @Test
  void withholdsOnlyIfANeighboursNameHidesAnotherTable(@TempDir Path folder)
      throws IOException, SQLException {
    try (TestLake one = new TestLake(Files.createDirectory(folder.resolve("one")));
        TestLake two = new TestLake(Files.createDirectory(folder.resolve("two")))) {
      for (TestLake lake : List.of(one, two)) {
        TestTable table = lake.create("db.t");
        table.append(1, 3);
        Damage.plant(table, "data/stray.parquet", Duration.ofDays(30));
        lake.create("db.u");
        try (var connection = DriverManager.getConnection(lake.uri());
            var sql = connection.createStatement()) {
          sql.execute("UPDATE iceberg_tables SET catalog_name = 'other' WHERE table_name = 'u'");
        }
      }

      assertThat(orphans(one, one).files()).isOne();
      assertThat(orphans(one, two).status()).isEqualTo(Orphans.Status.WITHHELD);
      assertThat(orphans(one, two).reason()).contains("Two catalogs each hold");
    }
  }

  private static Orphans orphans(TestLake first, TestLake second) {
    List<CatalogSettings> catalogs =
        List.of(
            new CatalogSettings(null, first.uri(), "lake", null, null, Map.of()),
            new CatalogSettings(null, second.uri(), "other", null, null, Map.of()));
    try (Lakehouse lakehouse = Lakehouse.open(catalogs, LocationMap.IDENTITY)) {
      return lakehouse.check(ScanOptions.DEFAULTS).tables().get(0).orphans();
    }
  }
}

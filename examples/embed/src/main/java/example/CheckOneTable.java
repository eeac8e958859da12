package example;

import io.icefsck.catalog.CatalogSettings;
import io.icefsck.report.TableReport;
import io.icefsck.scan.Lakehouse;
import io.icefsck.scan.Pass;
import io.icefsck.settings.ScanOptions;
import io.icefsck.storage.LocationMap;
import java.util.List;
import java.util.Map;

/** Checks one table. Its arguments are a catalog's URI and the table's name. */
public final class CheckOneTable {
  private CheckOneTable() {}

  public static void main(String[] args) {
    CatalogSettings catalog = CatalogSettings.ofUri(args[0], Map.of());
    try (Lakehouse lakehouse = Lakehouse.open(List.of(catalog), LocationMap.IDENTITY)) {
      Pass pass = lakehouse.newPass();
      TableReport report =
          pass.check(pass.roster().selectOne(args[1]), ScanOptions.DEFAULTS).orElseThrow();
      System.out.println(report.name() + " is " + report.verdict().id());
      report
          .findings()
          .forEach(found -> System.out.println(found.type().id() + " " + found.path()));
    }
  }
}

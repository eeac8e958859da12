package io.icefsck.catalog;

import io.icefsck.storage.LocationMap;
import io.icefsck.storage.Storage;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The catalogs in one SQL database, read with plain SELECTs: Iceberg's own JdbcCatalog creates and
 * alters tables when it opens.
 */
final class JdbcCatalog implements Catalog {
  private static final String ALL = "SELECT * FROM iceberg_tables";
  private static final String ONE =
      ALL + " WHERE catalog_name = ? AND table_namespace = ? AND table_name = ?";

  private record Row(TableName name, @Nullable String current, @Nullable String previous) {}

  private final JdbcAddress address;
  private final CatalogSettings settings;
  private final Storage storage;
  private final LocationMap locations;
  private final Map<TableName, TableName> storedNames = new HashMap<>();
  private @Nullable Connection connection;

  JdbcCatalog(
      JdbcAddress address, CatalogSettings settings, Storage storage, LocationMap locations) {
    this.address = address;
    this.settings = settings;
    this.storage = storage;
    this.locations = locations;
  }

  @Override
  public String name() {
    return Objects.requireNonNullElse(settings.name(), address.describe());
  }

  @Override
  public synchronized List<TableName> tables() {
    List<TableName> stored =
        select(ALL).stream()
            .map(Row::name)
            .filter(
                name ->
                    settings.catalogName() == null || name.catalog().equals(settings.catalogName()))
            .toList();
    storedNames.clear();
    for (TableName name : stored) {
      String catalog = Objects.requireNonNullElse(settings.name(), name.catalog());
      storedNames.put(new TableName(catalog, name.namespace(), name.name()), name);
    }
    return storedNames.keySet().stream().sorted().toList();
  }

  @Override
  public synchronized Optional<Pointer> pointer(TableName table) {
    TableName stored = storedNames.getOrDefault(table, table);
    return select(ONE, stored.catalog(), stored.namespace(), stored.name()).stream()
        .findFirst()
        .map(this::pointer);
  }

  private Pointer pointer(Row row) {
    String current = row.current();
    if (current == null) {
      throw new CatalogException("The catalog holds no metadata location for this table.", null);
    }
    return new Pointer(
        current, locations.resolve(current), row.previous(), Pointer.Source.CATALOG, null);
  }

  @Override
  public Storage storage(TableName table) {
    return storage;
  }

  @Override
  public LocationMap locations() {
    return locations;
  }

  @Override
  public synchronized void close() {
    disconnect();
    storage.close();
  }

  private List<Row> select(String sql, String... arguments) {
    try {
      if (connection == null) {
        connection = address.connect();
      }
      try (PreparedStatement statement = connection.prepareStatement(sql)) {
        for (int i = 0; i < arguments.length; i++) {
          statement.setString(i + 1, arguments[i]);
        }
        try (ResultSet result = statement.executeQuery()) {
          return rows(result);
        }
      }
    } catch (SQLException e) {
      disconnect();
      throw new CatalogException(
          "Cannot read the catalog " + address.describe() + ": " + e.getMessage(), e);
    }
  }

  private static List<Row> rows(ResultSet result) throws SQLException {
    boolean typed = false;
    ResultSetMetaData columns = result.getMetaData();
    for (int i = 1; i <= columns.getColumnCount(); i++) {
      typed |= columns.getColumnName(i).equalsIgnoreCase("iceberg_type");
    }
    List<Row> rows = new ArrayList<>();
    while (result.next()) {
      String type = typed ? result.getString("iceberg_type") : null;
      if (type == null || type.equals("TABLE")) {
        TableName name =
            new TableName(
                result.getString("catalog_name"),
                result.getString("table_namespace"),
                result.getString("table_name"));
        rows.add(
            new Row(
                name,
                result.getString("metadata_location"),
                result.getString("previous_metadata_location")));
      }
    }
    return rows;
  }

  private void disconnect() {
    Connection open = connection;
    connection = null;
    if (open != null) {
      try {
        open.close();
      } catch (SQLException ignored) {
        // A read-only connection has nothing to lose.
      }
    }
  }
}

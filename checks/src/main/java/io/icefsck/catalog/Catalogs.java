package io.icefsck.catalog;

import io.icefsck.finding.SetupException;
import io.icefsck.storage.LocationMap;
import io.icefsck.storage.RoutedStorage;
import io.icefsck.storage.Settings;
import java.util.Objects;

/** Picks the kind of catalog that the settings describe. */
public final class Catalogs {
  private Catalogs() {}

  /**
   * Opens no connection yet.
   *
   * @throws SetupException if the settings can never work
   */
  public static Catalog open(CatalogSettings settings, LocationMap locations) {
    RoutedStorage storage = new RoutedStorage(settings.properties());
    Settings properties = new Settings(settings.properties());
    String uri = Objects.toString(settings.uri(), "").strip();
    boolean rest = uri.matches("(?is)https?:.*");
    boolean glue = uri.equalsIgnoreCase("glue");
    if (settings.metadataFile() != null) {
      return new SingleTable(settings.metadataFile(), storage, locations);
    }
    if (!uri.isEmpty() && !rest && !glue) {
      return new JdbcCatalog(Database.at(uri, properties), settings, storage, locations);
    }
    if (settings.catalogName() != null) {
      throw new SetupException(
          "A catalog name picks one of the catalogs in a JDBC database. Leave it out here; a REST"
              + " catalog is picked with the property warehouse, and Glue with glue.id.");
    }
    if (rest) {
      return RestCatalog.open(name(settings, "rest"), uri, properties, storage, locations);
    }
    if (glue) {
      return GlueCatalog.open(name(settings, "glue"), properties, storage, locations);
    }
    if (settings.warehouse() == null || settings.warehouse().isBlank()) {
      throw new SetupException("A catalog needs a uri or a warehouse.");
    }
    return new PathCatalog(name(settings, "warehouse"), settings.warehouse(), storage, locations);
  }

  private static String name(CatalogSettings settings, String otherwise) {
    return Objects.requireNonNullElse(settings.name(), otherwise);
  }
}

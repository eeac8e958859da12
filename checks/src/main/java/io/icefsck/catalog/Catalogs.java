package io.icefsck.catalog;

import io.icefsck.finding.SetupException;
import io.icefsck.storage.LocationMap;
import io.icefsck.storage.RoutedStorage;
import io.icefsck.storage.Storage;

/** Picks the kind of catalog that the settings describe. */
public final class Catalogs {
  private Catalogs() {}

  /**
   * Opens no connection yet.
   *
   * @throws SetupException if the settings can never work
   */
  public static Catalog open(CatalogSettings settings, LocationMap locations) {
    Storage storage = new RoutedStorage(settings.properties());
    if (settings.metadataFile() != null) {
      return new SingleTable(settings.metadataFile(), storage, locations);
    }
    if (settings.uri() != null) {
      return new JdbcCatalog(
          JdbcAddress.parse(settings.uri(), settings.properties()), settings, storage, locations);
    }
    throw new SetupException("A catalog needs a uri or a warehouse.");
  }
}

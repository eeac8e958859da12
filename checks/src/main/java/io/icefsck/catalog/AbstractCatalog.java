package io.icefsck.catalog;

import io.icefsck.storage.LocationMap;
import io.icefsck.storage.Storage;
import org.jspecify.annotations.Nullable;

/** What every kind of catalog holds: a name, a storage that it closes, and a location map. */
abstract class AbstractCatalog implements Catalog {
  private final String name;
  private final Storage storage;
  private final LocationMap locations;

  AbstractCatalog(String name, Storage storage, LocationMap locations) {
    this.name = name;
    this.storage = storage;
    this.locations = locations;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public Storage storage(TableName table) {
    return storage;
  }

  @Override
  public final LocationMap locations() {
    return locations;
  }

  @Override
  public void close() {
    storage.close();
  }

  /** The pointer that a catalog records. */
  final Pointer recorded(@Nullable String current, @Nullable String previous) {
    if (current == null || current.isBlank()) {
      throw new CatalogException("The catalog holds no metadata location for this table.", null);
    }
    return new Pointer(current, locations.resolve(current), previous, Pointer.Source.CATALOG, null);
  }
}

package io.icefsck.catalog;

import io.icefsck.storage.Location;
import io.icefsck.storage.LocationMap;
import io.icefsck.storage.Storage;
import java.util.List;
import java.util.Optional;

/** One table, given by its metadata file and named after its folder. */
final class SingleTable extends AbstractCatalog {
  private final Location file;

  SingleTable(String metadataFile, Storage storage, LocationMap locations) {
    super("metadata", storage, locations);
    this.file = locations.resolveTyped(metadataFile);
  }

  @Override
  public List<TableName> tables() {
    Location folder = file.parent();
    String table = (folder.name().equals("metadata") ? folder.parent() : folder).name();
    return List.of(new TableName(name(), "", table));
  }

  @Override
  public Optional<Pointer> pointer(TableName table) {
    return Optional.of(new Pointer(file.text(), file, null, Pointer.Source.PATH, null));
  }
}

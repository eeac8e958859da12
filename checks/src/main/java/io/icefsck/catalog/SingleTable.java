package io.icefsck.catalog;

import io.icefsck.finding.SetupException;
import io.icefsck.storage.Location;
import io.icefsck.storage.LocationMap;
import io.icefsck.storage.Storage;
import io.icefsck.storage.StorageException;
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
    refuseIfMistyped();
    Location folder = file.parent();
    String table = (folder.name().equals("metadata") ? folder.parent() : folder).name();
    return List.of(new TableName(name(), "", table));
  }

  @Override
  public boolean canRename() {
    return false;
  }

  @Override
  public Optional<Pointer> pointer(TableName table) {
    return Optional.of(new Pointer(file.text(), file, null, Pointer.Source.PATH, null));
  }

  /** No catalog vouches for this path, so a file that is not there is a slip, not damage. */
  private void refuseIfMistyped() {
    try {
      if (storage(new TableName(name(), "", "")).stat(file).isEmpty()) {
        throw new SetupException(
            "There is no metadata file "
                + file
                + ". Name a *.metadata.json file, or pass a table's folder as --warehouse.");
      }
    } catch (StorageException e) {
      throw new CatalogException(e.reason(), e);
    }
  }
}

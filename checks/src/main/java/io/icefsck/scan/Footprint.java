package io.icefsck.scan;

import io.icefsck.catalog.Pointer;
import io.icefsck.storage.Location;
import io.icefsck.storage.Storage;
import io.icefsck.tree.PinnedTable;
import io.icefsck.tree.TableTree;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The folders that a table's files lie in, with links resolved.
 *
 * @param metadataLocation the pointer that this holds for
 * @param metadataHome the folder around the one that holds the metadata file
 * @param roots the folders that it writes to, its own first
 * @param borrowed other folders that hold files of it; null until its manifests have been read
 * @param readable whether all that was to be read could be
 */
record Footprint(
    String metadataLocation,
    Location metadataHome,
    @Nullable String uuid,
    List<Location> roots,
    @Nullable Set<Location> borrowed,
    boolean readable) {

  static Footprint of(PinnedTable table) {
    return new Footprint(
        table.pointer().metadataLocation(),
        metadataHome(table.pointer(), table.storage()),
        table.metadata().uuid(),
        table.roots().stream().map(root -> table.storage().real(root.folder())).toList(),
        null,
        true);
  }

  static Footprint of(TableTree tree) {
    Footprint places = of(tree.table());
    Set<Location> borrowed = new HashSet<>(Aliases.of(tree).realFolders().values());
    borrowed.removeIf(folder -> places.roots.stream().anyMatch(root -> root.contains(folder)));
    return new Footprint(
        places.metadataLocation,
        places.metadataHome,
        places.uuid,
        places.roots,
        Set.copyOf(borrowed),
        tree.gaps().isEmpty());
  }

  /** For a table whose metadata cannot be read: what an earlier file of it says, if one does. */
  static Footprint ofUnreadable(Pointer pointer, @Nullable PinnedTable earlier, Storage storage) {
    return new Footprint(
        pointer.metadataLocation(),
        metadataHome(pointer, storage),
        earlier == null ? null : earlier.metadata().uuid(),
        earlier == null ? List.of(metadataHome(pointer, storage)) : of(earlier).roots,
        Set.of(),
        false);
  }

  Location home() {
    return roots.get(0);
  }

  /** Whether this is the table's folder, or the one around its metadata folder. */
  boolean livesAt(Location folder) {
    return roots.contains(folder) || folder.equals(metadataHome);
  }

  /** Whether any file of the table can lie in or around this place. */
  boolean touches(Location place) {
    for (Location root : roots) {
      if (root.overlaps(place)) {
        return true;
      }
    }
    return borrowed != null && borrowed.stream().anyMatch(place::overlaps);
  }

  boolean touches(Footprint other) {
    return other.roots.stream().anyMatch(this::touches)
        || (other.borrowed != null && other.borrowed.stream().anyMatch(this::touches));
  }

  private static Location metadataHome(Pointer pointer, Storage storage) {
    return storage.real(pointer.file().parent().parent());
  }
}

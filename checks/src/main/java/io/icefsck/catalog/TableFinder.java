package io.icefsck.catalog;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import io.icefsck.storage.Location;
import io.icefsck.storage.Storage;
import io.icefsck.storage.StorageException;
import io.icefsck.storage.StoredFile;
import io.icefsck.storage.Workers;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;

/** Finds the folders of tables under a warehouse, without walking their data. */
final class TableFinder {
  /** Hidden and system folders, and the second level of the object-storage layout. */
  private static final Pattern NEVER_TABLES =
      Pattern.compile(
          "(?s).*/(\\.[^/]*|lost\\+found|_delta_log|_temporary|_spark_metadata|[01]{4}/[01]{4})");

  /** In a table's folder: its own files, its partitions and its hashed prefixes. */
  private static final Pattern TABLE_CONTENT =
      Pattern.compile("(?s)data|metadata|_.*|.*=.*|[01]{4}|\\p{XDigit}{8}");

  private static final Set<String> VIEW_FIELDS = Set.of("view-uuid", "current-version-id");
  private static final Set<String> TABLE_FIELDS = Set.of("table-uuid", "last-column-id");
  private static final int PEEK_BYTES = 64 * 1024;
  private static final JsonFactory JSON = new JsonFactory();

  private record Visit(Location folder, boolean isTable, List<Location> below) {}

  private final Storage storage;
  private final Location warehouse;

  TableFinder(Storage storage, Location warehouse) {
    this.storage = storage;
    this.warehouse = warehouse;
  }

  /** Throws {@link StorageException} unless the list is complete. */
  List<Location> find() {
    List<Location> tables = new ArrayList<>();
    Set<Location> seen = new HashSet<>();
    try (Workers workers = new Workers()) {
      // Links come last, so that a table that is reached both ways goes by its own name.
      for (List<Location> starts = List.of(warehouse); !starts.isEmpty(); ) {
        List<Location> links = new ArrayList<>();
        for (List<Location> level = starts; !level.isEmpty(); ) {
          List<Location> fresh = level.stream().filter(f -> seen.add(storage.real(f))).toList();
          List<Location> next = new ArrayList<>();
          for (Visit visit : workers.suitedTo(warehouse).map(fresh, this::visit)) {
            if (visit.isTable()) {
              tables.add(visit.folder());
            }
            Location real = storage.real(visit.folder());
            for (Location below : visit.below()) {
              (storage.real(below).equals(real.child(below.name())) ? next : links).add(below);
            }
          }
          level = next;
        }
        starts = links.stream().filter(link -> !leadsUp(link)).toList();
      }
    }
    return tables;
  }

  private boolean leadsUp(Location link) {
    return storage.real(link).contains(storage.real(warehouse));
  }

  private Visit visit(Location folder) {
    List<Location> below = new ArrayList<>();
    List<StoredFile> metadata;
    try {
      below.addAll(storage.children(folder).folders());
      below.addAll(storage.linkedFolders(folder));
      Location inside = folder.child("metadata");
      metadata = below.contains(inside) ? storage.children(inside).files() : List.of();
    } catch (StorageException e) {
      if (e.kind() != StorageException.Kind.DENIED
          || !folder.isLocal()
          || folder.equals(warehouse)) {
        throw e;
      }
      // It stands in the report as a table that could not be read, and the rest go on.
      return new Visit(folder, true, List.of());
    }
    below.removeIf(
        child ->
            NEVER_TABLES.matcher(child.text()).matches()
                || (!metadata.isEmpty() && TABLE_CONTENT.matcher(child.name()).matches()));
    below.sort(null);
    MetadataFolder found = new MetadataFolder(folder.child("metadata"), metadata);
    Optional<Pointer> newest = found.pointer(null);
    boolean isTable =
        found.hintFile().isPresent() || (newest.isPresent() && !isView(newest.get().file()));
    return new Visit(folder, isTable, below);
  }

  /** What cannot be read counts as a table, so that its check says what is wrong. */
  private boolean isView(Location metadataFile) {
    try {
      byte[] start = storage.readRange(metadataFile, 0, PEEK_BYTES);
      InputStream bytes = new ByteArrayInputStream(start);
      boolean gzip = start.length > 1 && start[0] == 0x1f && start[1] == (byte) 0x8b;
      try (JsonParser json = JSON.createParser(gzip ? new GZIPInputStream(bytes) : bytes)) {
        json.nextToken();
        for (String field = json.nextFieldName(); field != null; field = json.nextFieldName()) {
          if (VIEW_FIELDS.contains(field) || TABLE_FIELDS.contains(field)) {
            return VIEW_FIELDS.contains(field);
          }
          json.nextToken();
          json.skipChildren();
        }
      }
      return false;
    } catch (IOException | StorageException e) {
      return false;
    }
  }
}

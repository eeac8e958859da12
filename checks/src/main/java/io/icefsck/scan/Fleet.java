package io.icefsck.scan;

import io.icefsck.catalog.Catalog;
import io.icefsck.catalog.CatalogException;
import io.icefsck.catalog.Pointer;
import io.icefsck.catalog.TableName;
import io.icefsck.cost.ManifestCache;
import io.icefsck.cost.Savings;
import io.icefsck.finding.Depth;
import io.icefsck.scan.TableScan.Outcome;
import io.icefsck.storage.StorageException;
import io.icefsck.storage.Workers;
import io.icefsck.tree.BadMetadataException;
import io.icefsck.tree.PinnedTable;
import io.icefsck.tree.TreeReader;
import java.lang.ref.SoftReference;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What one pass knows of all tables, chosen or not: where their files lie, and what they need. */
final class Fleet {
  private final Roster roster;
  private final Workers workers;
  private final Stages stages;
  private final ManifestCache cache;
  private final Listings listings;
  private final Map<TableName, Footprint> footprints;
  private final Set<TableName> current = ConcurrentHashMap.newKeySet();
  private final Set<TableName> placeless = ConcurrentHashMap.newKeySet();
  private final Map<TableName, SoftReference<Outcome>> asked = new ConcurrentHashMap<>();

  /** {@code remembered} outlives the pass; an entry is used again while its pointer stands. */
  Fleet(
      Roster roster,
      Map<TableName, Footprint> remembered,
      Savings savings,
      Stages stages,
      Workers workers) {
    this.roster = roster;
    this.workers = workers;
    this.stages = stages;
    this.cache = savings.cache();
    this.listings = new Listings(this, savings.inventories(), workers);
    this.footprints = remembered;
    remembered.keySet().retainAll(roster.owners());
  }

  Roster roster() {
    return roster;
  }

  Workers workers() {
    return workers;
  }

  Stages stages() {
    return stages;
  }

  ManifestCache cache() {
    return cache;
  }

  Listings listings() {
    return listings;
  }

  /** The same tables, for checks that must see storage as it is now. */
  Fleet withoutInventories() {
    return new Fleet(roster, footprints, new Savings(cache, List.of()), stages, workers);
  }

  void learn(Draft draft) {
    if (draft.footprint != null) {
      footprints.put(draft.name, draft.footprint);
      current.add(draft.name);
    }
  }

  /** Each table's roots, from its metadata file alone. */
  synchronized Map<TableName, Footprint> places() {
    if (current.size() < roster.owners().size()) {
      workers.forEach(
          roster.owners().stream().filter(table -> !current.contains(table)).toList(),
          table -> read(table, false));
    }
    return footprints;
  }

  /** Each table's whole footprint, for which its manifests are read. */
  synchronized Map<TableName, Footprint> footprints() {
    List<TableName> unread =
        places().entrySet().stream()
            .filter(entry -> entry.getValue().borrowed() == null)
            .map(Map.Entry::getKey)
            .toList();
    workers.forEach(unread, table -> read(table, true));
    return footprints;
  }

  /** Whether some table is in a place that nothing told of. */
  boolean hasPlacelessTables() {
    return !placeless.isEmpty();
  }

  /** How many tables, other than these, could not be read. */
  int unreadableBesides(Set<TableName> reported) {
    return (int)
        roster.owners().stream()
            .filter(table -> !reported.contains(table))
            .filter(table -> placeless.contains(table) || isUnreadable(table))
            .count();
  }

  /** Scans another table as of now, at the asker's expense; empty if it has been dropped. */
  Optional<Outcome> ask(TableName table, Depth depth, Draft asker) {
    Catalog catalog = roster.catalog(table);
    SoftReference<Outcome> memo = asked.get(table);
    Outcome known = memo == null ? null : memo.get();
    if (known != null
        && known.tree() != null
        && known.draft().options.depth().includes(depth)
        && isCurrent(known.tree().table(), catalog)) {
      return Optional.of(known);
    }
    Optional<Outcome> fresh =
        new TableScan(this, table, asker.options.withDepth(depth), asker.requests)
            .asNeighbour()
            .run();
    fresh.ifPresent(outcome -> asked.put(table, new SoftReference<>(outcome)));
    return fresh;
  }

  private boolean isUnreadable(TableName table) {
    Footprint footprint = footprints.get(table);
    return footprint != null && current.contains(table) && !footprint.readable();
  }

  private static boolean isCurrent(PinnedTable table, Catalog catalog) {
    try {
      return catalog.pointer(table.name()).equals(Optional.of(table.pointer()));
    } catch (CatalogException e) {
      return false;
    }
  }

  private void read(TableName table, boolean withManifests) {
    Catalog catalog = roster.catalog(table);
    try {
      catalog
          .pointer(table)
          .ifPresentOrElse(
              pointer -> footprints.put(table, footprint(catalog, table, pointer, withManifests)),
              () -> footprints.remove(table));
    } catch (CatalogException | StorageException e) {
      footprints.remove(table);
      placeless.add(table);
    }
    current.add(table);
  }

  private Footprint footprint(
      Catalog catalog, TableName name, Pointer pointer, boolean withManifests) {
    Footprint known = footprints.get(name);
    if (!withManifests
        && known != null
        && known.readable()
        && known.metadataLocation().equals(pointer.metadataLocation())) {
      return known;
    }
    try {
      PinnedTable table = cache.view().over(PinnedTable.read(catalog, name, pointer));
      return withManifests
          ? Footprint.of(new TreeReader(stages::skim, workers).read(table))
          : Footprint.of(table);
    } catch (StorageException | BadMetadataException e) {
      PinnedTable earlier = EarlierMetadata.find(catalog, name, pointer).orElse(null);
      return Footprint.ofUnreadable(pointer, earlier, catalog.storage(name));
    }
  }
}

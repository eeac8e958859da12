package io.icefsck.scan;

import io.icefsck.catalog.Catalog;
import io.icefsck.catalog.CatalogException;
import io.icefsck.catalog.TableName;
import io.icefsck.catalog.TablePattern;
import io.icefsck.finding.SetupException;
import io.icefsck.finding.Words;
import io.icefsck.report.Report.CatalogState;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/** The tables that the catalogs listed at one moment, and the catalogs that could not. */
public final class Roster {
  private final Map<TableName, Catalog> owners = new ConcurrentHashMap<>();
  private final List<TableName> tables = new ArrayList<>();
  private final List<CatalogState> catalogs = new ArrayList<>();

  private final List<Catalog> answered = new ArrayList<>();
  private final Set<String> blindSpots = new ConcurrentSkipListSet<>();

  Roster(List<Catalog> sources) {
    for (Catalog catalog : sources) {
      try {
        List<TableName> listed = catalog.tables();
        List<TableName> neighbours = catalog.neighbours();
        refuseNameClash(listed, catalog);
        tables.addAll(listed);
        listed.forEach(table -> owners.put(table, catalog));
        neighbours.forEach(table -> owners.putIfAbsent(table, catalog));
        List<String> names = listed.stream().map(TableName::catalog).distinct().toList();
        (names.isEmpty() ? List.of(catalog.name()) : names)
            .forEach(name -> catalogs.add(new CatalogState(name, null)));
        answered.add(catalog);
      } catch (CatalogException e) {
        catalogs.add(new CatalogState(catalog.name(), e.reason()));
        noteUnread(catalog);
      }
    }
    tables.sort(null);
  }

  /** In order of name. */
  public List<TableName> tables() {
    return List.copyOf(tables);
  }

  public List<CatalogState> catalogs() {
    return List.copyOf(catalogs);
  }

  public Catalog catalog(TableName table) {
    return Objects.requireNonNull(owners.get(table), table::toString);
  }

  /**
   * The tables that match any of {@code wanted}, or all if there is none, less the excluded.
   *
   * @throws SetupException if a wanted name surely matches no table
   */
  public List<TableName> select(List<String> wanted, List<String> excluded) {
    Set<TableName> chosen = new TreeSet<>(wanted.isEmpty() ? tables : List.of());
    for (String typed : wanted) {
      List<TableName> matches = TablePattern.of(typed).select(tables);
      if (matches.isEmpty() && failure() == null) {
        throw noSuchTable(typed);
      }
      chosen.addAll(matches);
    }
    excluded.forEach(typed -> TablePattern.of(typed).select(tables).forEach(chosen::remove));
    return List.copyOf(chosen);
  }

  /**
   * The one table that a person means; {@code typed} may be empty if there is only one.
   *
   * @throws SetupException if there is none, or more than one
   * @throws CatalogException if a catalog that may hold it could not be read
   */
  public TableName selectOne(String typed) {
    List<TableName> matches = select(typed.isEmpty() ? List.of() : List.of(typed), List.of());
    if (matches.size() == 1) {
      return matches.get(0);
    }
    String failure = failure();
    if (matches.isEmpty() && failure != null) {
      throw new CatalogException(failure, null);
    }
    if (matches.isEmpty()) {
      throw new SetupException("The catalog holds no tables.");
    }
    throw new SetupException(
        "Name one table, such as "
            + matches.get(0)
            + " or "
            + matches.get(1)
            + ": "
            + matches.size()
            + " match.");
  }

  /** The listed tables and their neighbours: all that can own a file. */
  Set<TableName> owners() {
    return owners.keySet();
  }

  /** Why there may be tables that are not among the {@link #owners}, as sentences. */
  Set<String> blindSpots() {
    return blindSpots;
  }

  /** Lists the catalogs again for new {@link #owners}, and says whether an old name has gone. */
  boolean admitNewcomers() {
    boolean gone = false;
    for (Catalog catalog : answered.stream().filter(Catalog::canRename).toList()) {
      try {
        Set<TableName> now = new HashSet<>(catalog.tables());
        now.addAll(catalog.neighbours());
        now.forEach(table -> admit(table, catalog));
        gone |=
            owners.entrySet().stream()
                .anyMatch(one -> one.getValue().equals(catalog) && !now.contains(one.getKey()));
      } catch (CatalogException e) {
        noteUnread(catalog);
      }
    }
    return gone;
  }

  /** Two entries for one database see the same tables. In two databases, a name hides a table. */
  private void admit(TableName table, Catalog catalog) {
    Catalog owner = owners.putIfAbsent(table, catalog);
    if (owner == null || owner.equals(catalog)) {
      return;
    }
    // A commit between the two reads also makes them differ.
    for (int attempt = 0; attempt < 3; attempt++) {
      if (owner.pointer(table).equals(catalog.pointer(table))) {
        return;
      }
    }
    blindSpots.add(
        "Two catalogs each hold a table "
            + table
            + ", and only one can be asked whether it needs these files. Give each catalog a name"
            + " of its own in the config, and leave catalog_name out.");
  }

  private void noteUnread(Catalog catalog) {
    blindSpots.add(
        "The catalog "
            + catalog.name()
            + " could not be read, and its tables may need these files.");
  }

  /** Under one name, one of two tables would go unchecked, and its files would look unowned. */
  private void refuseNameClash(List<TableName> listed, Catalog catalog) {
    Set<TableName> taken = new HashSet<>(tables);
    for (TableName table : listed) {
      if (taken.contains(table)) {
        throw new CatalogException(
            "Two catalogs both hold "
                + table
                + ". Give "
                + catalog.name()
                + " a name of its own in the config.",
            null);
      }
    }
  }

  private @Nullable String failure() {
    return catalogs.stream()
        .map(CatalogState::failure)
        .filter(Objects::nonNull)
        .findFirst()
        .orElse(null);
  }

  private SetupException noSuchTable(String typed) {
    String suggestion = Words.suggestion(typed, tables.stream().map(TableName::table).toList());
    String sample =
        tables.isEmpty()
            ? " The catalog holds no tables."
            : " Tables are named like " + tables.get(0).table() + ".";
    return new SetupException(
        "No table matches " + typed + "." + (suggestion.isEmpty() ? sample : suggestion));
  }
}

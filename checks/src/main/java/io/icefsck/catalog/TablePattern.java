package io.icefsck.catalog;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** A table's name or a glob, as people type it: {@code sales.*}, {@code lake:sales.orders}. */
public final class TablePattern {
  private final String typed;
  private final Pattern exact;
  private final Pattern anyCase;

  private TablePattern(String typed) {
    this.typed = typed;
    StringBuilder regex = new StringBuilder();
    typed
        .strip()
        .replaceAll("[`\"']", "")
        .replaceAll("\\*+", "*")
        .codePoints()
        .mapToObj(c -> c == '*' ? ".*" : c == '?' ? "." : Pattern.quote(Character.toString(c)))
        .forEach(regex::append);
    this.exact = Pattern.compile(regex.toString(), Pattern.DOTALL);
    this.anyCase =
        Pattern.compile(
            regex.toString(), Pattern.DOTALL | Pattern.CASE_INSENSITIVE | Pattern.UNICODE_CASE);
  }

  public static TablePattern of(String typed) {
    return new TablePattern(typed);
  }

  public boolean isGlob() {
    return typed.contains("*") || typed.contains("?");
  }

  /** Whether it names this table in any spelling, with no regard to the other tables. */
  public boolean matches(TableName table) {
    return readings().stream().anyMatch(reading -> reading.test(table));
  }

  /** The tables that it names in the strictest reading that names any. */
  public List<TableName> select(Collection<TableName> tables) {
    for (Predicate<TableName> reading : readings()) {
      List<TableName> matches = tables.stream().filter(reading).toList();
      if (!matches.isEmpty()) {
        return matches;
      }
    }
    return List.of();
  }

  @Override
  public String toString() {
    return typed;
  }

  private List<Predicate<TableName>> readings() {
    return List.of(
        table -> typed.equals(table.table()) || typed.equals(table.toString()),
        table -> matchesOurs(exact, table),
        table -> matchesSparks(exact, table),
        table -> matchesOurs(anyCase, table),
        table -> matchesSparks(anyCase, table));
  }

  private boolean matchesOurs(Pattern pattern, TableName table) {
    return pattern.matcher(table.table()).matches()
        || (typed.contains(":") && pattern.matcher(table.toString()).matches());
  }

  /** Spark puts the catalog first, with a dot. In sales.*, though, sales is a namespace. */
  private boolean matchesSparks(Pattern pattern, TableName table) {
    return !typed.strip().startsWith("*")
        && (!isGlob() || typed.indexOf('.') != typed.lastIndexOf('.'))
        && pattern.matcher(table.catalog() + "." + table.table()).matches();
  }
}

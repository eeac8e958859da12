package io.icefsck.output;

import io.icefsck.tree.Columns;
import io.icefsck.tree.ManifestEntry;
import io.icefsck.tree.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One column's statistics in a manifest entry, by name and as a person would write them. */
record ColumnStats(
    String column, @Nullable String lower, @Nullable String upper, @Nullable Long nulls) {

  static List<ColumnStats> of(ManifestEntry entry, Columns columns) {
    List<ColumnStats> all = new ArrayList<>();
    for (int id : new TreeSet<>(columns.ids())) {
      Type type = columns.stableType(id);
      Object lower = type == null ? null : entry.lowerBounds().value(id, type);
      Object upper = type == null ? null : entry.upperBounds().value(id, type);
      long nulls = entry.nullCounts().of(id);
      if (lower != null || upper != null || nulls >= 0) {
        all.add(
            new ColumnStats(
                columns.name(id),
                lower == null ? null : Values.show(type, lower),
                upper == null ? null : Values.show(type, upper),
                nulls < 0 ? null : nulls));
      }
    }
    return all;
  }

  /** "order_id: 1 … 10, 2 null". */
  String describe() {
    String range =
        lower == null && upper == null
            ? "no bounds"
            : Objects.toString(lower, "?") + " … " + Objects.toString(upper, "?");
    return column + ": " + range + (nulls == null || nulls == 0 ? "" : ", " + nulls + " null");
  }
}

package io.icefsck.content;

import java.util.List;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/**
 * A column as a file declares it, whatever the format.
 *
 * @param name "element", "key" or "value" in a list or a map, whatever the file calls it
 * @param type a leaf's type; null if it is nested, or if Iceberg has no such type
 */
public record StoredColumn(
    String name,
    @Nullable Integer id,
    Shape shape,
    @Nullable Type type,
    List<StoredColumn> children) {

  /** A variant counts as a leaf. */
  public enum Shape {
    LEAF,
    STRUCT,
    LIST,
    MAP
  }

  static StoredColumn leaf(String name, @Nullable Integer id, @Nullable Type type) {
    return new StoredColumn(name, id, Shape.LEAF, type, List.of());
  }

  static StoredColumn nested(
      String name, @Nullable Integer id, Shape shape, List<StoredColumn> children) {
    return new StoredColumn(name, id, shape, null, children);
  }
}

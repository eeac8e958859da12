package io.icefsck.tree;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Every column that any retained schema has, by field id. */
public final class Columns {
  /**
   * A column under its latest name and widest type.
   *
   * @param repeated whether it lies in a list or a map, so that a row has any number of its values
   */
  public record Column(int id, String name, Type type, boolean repeated, boolean topLevel) {}

  private final Map<Integer, Column> byId = new HashMap<>();

  // Replacing a table keeps the id of a column's name, whatever its new type.
  private final Set<Integer> retyped = new HashSet<>();

  /** Later schemas win, so the current one goes last. */
  Columns(List<Schema> schemas) {
    schemas.forEach(schema -> add(schema.asStruct(), "", false));
  }

  public @Nullable Column column(int id) {
    return byId.get(id);
  }

  /** The column's name, or its id if no retained schema has it. */
  public String name(int id) {
    Column column = byId.get(id);
    return column == null ? "field " + id : column.name();
  }

  /** The type by which values of any age can be read; null if there is no one such type. */
  public @Nullable Type stableType(int id) {
    Column column = byId.get(id);
    return column == null || retyped.contains(id) ? null : column.type();
  }

  public Set<Integer> ids() {
    return byId.keySet();
  }

  private void add(Type.NestedType parent, String prefix, boolean repeated) {
    for (Types.NestedField field : parent.fields()) {
      boolean many = repeated || !parent.isStructType();
      String name = prefix + field.name();
      Type type = widest(field.fieldId(), field.type());
      byId.put(field.fieldId(), new Column(field.fieldId(), name, type, many, prefix.isEmpty()));
      if (field.type().isNestedType()) {
        add(field.type().asNestedType(), name + ".", many);
      }
    }
  }

  private Type widest(int id, Type type) {
    Column known = byId.get(id);
    if (known == null
        || known.type().equals(type)
        || (type.isNestedType() && known.type().isNestedType())) {
      return type;
    }
    if (promotes(type, known.type())) {
      return known.type();
    }
    if (!promotes(known.type(), type)) {
      retyped.add(id);
    }
    return type;
  }

  private static boolean promotes(Type from, Type to) {
    return from.typeId() != Type.TypeID.DATE
        && to.isPrimitiveType()
        && TypeUtil.isPromotionAllowed(from, to.asPrimitiveType());
  }
}

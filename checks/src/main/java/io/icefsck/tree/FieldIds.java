package io.icefsck.tree;

import io.icefsck.avro.MalformedAvroException;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;

/** Iceberg matches Avro fields by id, since writers differ in their names and order. */
final class FieldIds {
  private FieldIds() {}

  /** The field's id; for a writer that left ids out, the id of its name; else -1. */
  static int of(Schema.Field field, Map<String, Integer> byName) {
    return field.getObjectProp("field-id") instanceof Number id
        ? id.intValue()
        : byName.getOrDefault(field.name(), -1);
  }

  static List<Schema.Field> fields(Schema schema) {
    for (Schema branch : schema.isUnion() ? schema.getTypes() : List.of(schema)) {
      if (branch.getType() == Schema.Type.RECORD) {
        return branch.getFields();
      }
    }
    throw new MalformedAvroException("its schema has no record where one belongs");
  }

  static Schema.Field require(Schema record, Map<String, Integer> byName, String name) {
    return fields(record).stream()
        .filter(field -> Integer.valueOf(of(field, byName)).equals(byName.get(name)))
        .findFirst()
        .orElseThrow(() -> new MalformedAvroException("its schema has no " + name));
  }
}

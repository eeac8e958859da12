package io.icefsck.tree;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One object of a metadata file. A field of the wrong kind is noted, and reads as absent. */
record JsonFields(JsonNode node, String owner, List<String> violations) {

  boolean has(String key) {
    return node.hasNonNull(key);
  }

  /** Notes each key that is absent. */
  void require(String... keys) {
    for (String key : keys) {
      if (!has(key)) {
        violations.add(owner + " has no " + key);
      }
    }
  }

  @Nullable Long number(String key) {
    JsonNode value = node.path(key);
    if (value.isIntegralNumber() && value.canConvertToLong()) {
      return value.longValue();
    }
    noteUnlessAbsent(key, "a whole number of 64 bits");
    return null;
  }

  long number(String key, long otherwise) {
    Long value = number(key);
    return value == null ? otherwise : value;
  }

  @Nullable Integer integer(String key) {
    Long value = number(key);
    return value == null ? null : value.intValue();
  }

  @Nullable String text(String key) {
    if (!node.path(key).isTextual()) {
      noteUnlessAbsent(key, "a string");
    }
    return node.path(key).textValue();
  }

  Map<String, String> strings(String key) {
    Map<String, String> strings = new LinkedHashMap<>();
    node.path(key).properties().forEach(e -> strings.put(e.getKey(), e.getValue().asText()));
    return strings;
  }

  List<JsonFields> objects(String key, String itemName) {
    List<JsonFields> items = new ArrayList<>();
    if (node.path(key).isArray()) {
      node.path(key).forEach(item -> items.add(nested(item, itemName)));
    } else {
      noteUnlessAbsent(key, "a list");
    }
    return items;
  }

  JsonFields nested(JsonNode child, String name) {
    return new JsonFields(child, name, violations);
  }

  private void noteUnlessAbsent(String key, String kind) {
    if (has(key)) {
      violations.add(key + " of " + owner + " is not " + kind);
    }
  }
}

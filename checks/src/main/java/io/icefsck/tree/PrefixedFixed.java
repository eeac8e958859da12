package io.icefsck.tree;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icefsck.avro.AvroFile;
import io.icefsck.avro.MalformedAvroException;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.util.JsonUtil;

/**
 * Iceberg's Java library writes a partition value of type fixed with a length before it, as if it
 * were bytes, and reads it back so. That is no valid Avro, and no damage either.
 */
final class PrefixedFixed {
  private final Set<String> names = new HashSet<>();

  private PrefixedFixed() {}

  /** Whether every record of the file decodes. */
  static boolean decodes(byte[] bytes, EntryDecoder decoder) {
    ManifestEntry entry = new ManifestEntry();
    AvroFile file = new AvroFile(bytes);
    try {
      while (file.nextBlock()) {
        file.readBlock(
            in -> {
              entry.reset(in.bytes());
              decoder.entries().read(in, entry);
            });
      }
      return true;
    } catch (MalformedAvroException e) {
      return false;
    }
  }

  /** The schema, with bytes in place of each fixed that is neither a decimal nor a UUID. */
  static String asWritten(String schema) {
    try {
      return new PrefixedFixed().rewrite(JsonUtil.mapper().readTree(schema)).toString();
    } catch (JsonProcessingException e) {
      return schema;
    }
  }

  private JsonNode rewrite(JsonNode type) {
    if (type.path("type").asText().equals("fixed") && !type.has("logicalType")) {
      names.add(type.path("name").asText());
      return TextNode.valueOf("bytes");
    }
    if (type instanceof ArrayNode items) {
      for (int i = 0; i < items.size(); i++) {
        items.set(i, rewrite(items.get(i)));
      }
    } else if (type instanceof ObjectNode object) {
      for (String key : Set.of("type", "fields")) {
        if (object.has(key)) {
          object.set(key, rewrite(object.get(key)));
        }
      }
    }
    return type.isTextual() && names.contains(type.asText()) ? TextNode.valueOf("bytes") : type;
  }
}

package io.icefsck.cost;

import com.fasterxml.jackson.databind.JsonNode;
import io.icefsck.storage.Location;
import io.icefsck.storage.Storage;
import io.icefsck.storage.StorageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.iceberg.util.JsonUtil;

/**
 * One delivery of an S3 Inventory, as its manifest describes it.
 *
 * @param bucket the bucket whose objects it lists
 * @param takenMillis when S3 began to look
 * @param format "csv", "parquet" or "orc"
 * @param schema for CSV, the names of the columns with commas between
 */
record Delivery(Location bucket, long takenMillis, String format, String schema, List<Part> parts) {
  private static final Pattern DATED = Pattern.compile("\\d{4}-\\d\\d-\\d\\dT\\d\\d-\\d\\dZ");
  private static final int MAX_MANIFEST_BYTES = 64 << 20;

  /** One file of rows. */
  record Part(Location file, long size) {}

  /** The newest whose checksum has arrived, which S3 writes last. */
  static Delivery newest(Storage storage, Location prefix) throws IOException {
    List<Location> newestFirst =
        storage.children(prefix).folders().stream()
            .filter(folder -> DATED.matcher(folder.name()).matches())
            .sorted(Comparator.reverseOrder())
            .toList();
    for (Location folder : newestFirst) {
      try {
        byte[] checksum = storage.read(folder.child("manifest.checksum"), 1024);
        byte[] manifest = storage.read(folder.child("manifest.json"), MAX_MANIFEST_BYTES);
        if (new String(checksum, StandardCharsets.UTF_8)
            .strip()
            .equalsIgnoreCase(DigestUtils.md5Hex(manifest))) {
          return parse(prefix, manifest);
        }
      } catch (StorageException e) {
        if (e.kind() != StorageException.Kind.ABSENT) {
          throw e;
        }
      }
    }
    throw new IOException(
        "it holds no complete delivery; name the folder that holds the dated ones");
  }

  private static Delivery parse(Location prefix, byte[] bytes) throws IOException {
    JsonNode manifest = JsonUtil.mapper().readTree(bytes);
    String bucket = manifest.path("sourceBucket").asText();
    long taken = manifest.path("creationTimestamp").asLong();
    String format = manifest.path("fileFormat").asText().toLowerCase(Locale.ROOT);
    if (bucket.isEmpty()
        || taken <= 0
        || !manifest.path("files").isArray()
        || !List.of("csv", "parquet", "orc").contains(format)) {
      throw new IOException("its manifest.json is not that of an S3 Inventory");
    }
    List<Part> parts = new ArrayList<>();
    for (JsonNode file : manifest.path("files")) {
      // By name, so that a copy of the folder works and no manifest leads out of it.
      String key = file.path("key").asText();
      Location part = prefix.child("data/" + key.substring(key.lastIndexOf('/') + 1));
      parts.add(new Part(part, file.path("size").asLong()));
    }
    return new Delivery(
        Location.folder("s3://" + bucket),
        taken,
        format,
        manifest.path("fileSchema").asText(),
        parts);
  }
}

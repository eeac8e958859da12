package io.icefsck.expiry;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import io.icefsck.settings.Consumer;
import io.icefsck.storage.Location;
import io.icefsck.storage.LocationMap;
import io.icefsck.storage.Storage;
import io.icefsck.storage.StorageException;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads where consumers are, from a Spark checkpoint or a position file. Read them before the
 * table's pointer: a consumer that moves on meanwhile would seem to be at a snapshot that is gone.
 */
public final class PositionReader {
  /** A batch's file also holds the offsets of other sources, such as thousands of Kafka's. */
  private static final int MAX_BYTES = 4 << 20;

  private static final class UnknownPosition extends Exception {
    private static final long serialVersionUID = 1L;

    UnknownPosition(String sentence) {
      super(sentence);
    }
  }

  private final Storage storage;
  private final LocationMap locations;

  public PositionReader(Storage storage, LocationMap locations) {
    this.storage = storage;
    this.locations = locations;
  }

  /** Never throws for a position that cannot be read: the result says why. */
  public Position read(Consumer consumer) {
    try {
      return new Position(consumer, snapshotIds(consumer), null);
    } catch (StorageException | UnknownPosition e) {
      return new Position(consumer, List.of(), String.valueOf(e.getMessage()));
    }
  }

  private List<Long> snapshotIds(Consumer consumer) throws UnknownPosition {
    String checkpoint = consumer.sparkCheckpoint();
    if (checkpoint != null) {
      return fromCheckpoint(locations.resolveFolder(checkpoint), consumer.source());
    }
    String recorded = consumer.positionFile();
    if (recorded == null) {
      return Stream.ofNullable(consumer.snapshotId()).toList();
    }
    Location file = locations.resolve(recorded);
    Long id = snapshotId(storage.read(file, MAX_BYTES), true);
    if (id == null) {
      throw new UnknownPosition(file + " holds neither a snapshot id nor JSON with a snapshot_id.");
    }
    return List.of(id);
  }

  /** A restart goes on from the last finished batch, not from the last planned one. */
  private List<Long> fromCheckpoint(Location folder, @Nullable Integer source)
      throws UnknownPosition {
    OptionalLong batch =
        numbers(storage.children(folder.child("commits")).files().stream().map(f -> f.location()))
            .max();
    List<String> offsets =
        batch.isPresent() ? offsets(folder.child("offsets/" + batch.getAsLong())) : List.of();
    long[] sources =
        batch.isPresent()
            ? LongStream.range(0, offsets.size()).toArray()
            : numbers(storage.children(folder.child("sources")).folders().stream()).toArray();
    if (sources.length == 0) {
      throw new UnknownPosition(
          folder + " holds no Spark checkpoint of a stream that has started.");
    }
    List<Long> ids = new ArrayList<>();
    for (long number : sources) {
      if (source == null || source == number) {
        String offset = batch.isPresent() ? offsets.get((int) number) : "-";
        Long id =
            offset.equals("-")
                ? initialId(folder.child("sources/" + number + "/offsets/0"))
                : snapshotId(offset.getBytes(StandardCharsets.UTF_8), false);
        if (id != null) {
          ids.add(id);
        }
      }
    }
    if (ids.isEmpty()) {
      String which = source == null ? "" : " for source " + source;
      throw new UnknownPosition(folder + " holds no Iceberg offset" + which + ".");
    }
    return ids;
  }

  private List<String> offsets(Location file) throws UnknownPosition {
    List<String> lines =
        new String(storage.read(file, MAX_BYTES), StandardCharsets.UTF_8)
            .replace("\uFEFF", "")
            .lines()
            .map(String::strip)
            .toList();
    if (lines.size() < 3 || !lines.get(0).equals("v1")) {
      throw new UnknownPosition(file + " is cut short, or not in Spark's offset format v1.");
    }
    return lines.subList(2, lines.size());
  }

  private @Nullable Long initialId(Location file) {
    return storage.stat(file).isEmpty() ? null : snapshotId(storage.read(file, MAX_BYTES), false);
  }

  private static LongStream numbers(Stream<Location> places) {
    return places
        .map(Location::name)
        .filter(name -> name.matches("\\d{1,18}"))
        .mapToLong(Long::parseLong);
  }

  /** Jackson takes care of byte order marks and UTF-16, and a bare number is JSON too. */
  private static @Nullable Long snapshotId(byte[] bytes, boolean mayBeBare) {
    try {
      JsonNode json =
          JsonUtil.mapper().reader(DeserializationFeature.FAIL_ON_TRAILING_TOKENS).readTree(bytes);
      JsonNode id = mayBeBare && json.isValueNode() ? json : json.path("snapshot_id");
      return Long.valueOf(id.asText().strip());
    } catch (IOException | NumberFormatException e) {
      return null;
    }
  }
}

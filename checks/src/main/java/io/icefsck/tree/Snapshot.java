package io.icefsck.tree;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One commit, as the metadata file records it.
 *
 * @param index its place in {@link History#snapshots()}, by which bitmaps name it
 * @param inlineManifests its manifests, for a version 1 snapshot with no manifest list
 */
public record Snapshot(
    int index,
    long id,
    @Nullable Long parentId,
    long sequenceNumber,
    long timestampMillis,
    @Nullable String manifestList,
    List<String> inlineManifests,
    Map<String, String> summary,
    @Nullable Integer schemaId,
    @Nullable Long firstRowId,
    @Nullable Long addedRows) {

  /** "append", "replace", "overwrite" or "delete"; null if the summary does not say. */
  public @Nullable String operation() {
    return summary.get("operation");
  }

  /**
   * Whether it began from an empty table. Having no parent id does not prove that, since PyIceberg
   * clears the id when the parent expires; the files that it took over then give it away.
   */
  public boolean startsAfresh() {
    return parentId == null
        && count("deleted-data-files") == 0
        && count("total-data-files") <= count("added-data-files");
  }

  /** A number from the summary; null if it is absent or no number. */
  public @Nullable Long summaryNumber(String key) {
    String value = summary.get(key);
    try {
      return value == null ? null : Long.valueOf(value);
    } catch (NumberFormatException e) {
      return null;
    }
  }

  /** The engine that wrote it, such as "spark 4.1.0", where the summary says. */
  public @Nullable String engine() {
    String name = summary.get("engine-name");
    if (name != null) {
      return (name + " " + Objects.toString(summary.get("engine-version"), "")).strip();
    }
    if (summary.containsKey("flink.job-id")) {
      return "flink";
    }
    if (summary.containsKey("kafka.connect.commit-id")) {
      return "kafka-connect";
    }
    if (summary.containsKey("trino_query_id")) {
      return "trino";
    }
    return summary.containsKey("spark.app.id") ? "spark" : null;
  }

  private long count(String key) {
    return Objects.requireNonNullElse(summaryNumber(key), 0L);
  }

  Snapshot at(int place) {
    return new Snapshot(
        place,
        id,
        parentId,
        sequenceNumber,
        timestampMillis,
        manifestList,
        inlineManifests,
        summary,
        schemaId,
        firstRowId,
        addedRows);
  }
}

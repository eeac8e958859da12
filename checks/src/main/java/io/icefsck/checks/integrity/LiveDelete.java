package io.icefsck.checks.integrity;

import io.icefsck.tree.Content;
import io.icefsck.tree.FileIndex;
import io.icefsck.tree.FileKey;
import io.icefsck.tree.Manifest;
import io.icefsck.tree.ManifestFacts;
import io.icefsck.tree.ManifestFacts.Delete;
import io.icefsck.tree.Metadata;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A live entry of a delete manifest.
 *
 * @param entry its number in {@code files}
 */
public record LiveDelete(FileIndex files, int entry, Delete facts) {

  public static List<LiveDelete> in(FileIndex files, List<Manifest> manifests) {
    List<LiveDelete> deletes = new ArrayList<>();
    for (Manifest manifest : manifests) {
      ManifestFacts facts = manifest.facts();
      if (facts != null) {
        for (Delete delete : facts.deletes()) {
          deletes.add(new LiveDelete(files, files.entry(manifest, delete.position()), delete));
        }
      }
    }
    return deletes;
  }

  /** Those that name their one data file, by that file. */
  static Map<FileKey, List<LiveDelete>> byTarget(List<LiveDelete> deletes) {
    Map<FileKey, List<LiveDelete>> byTarget = new LinkedHashMap<>();
    for (LiveDelete delete : deletes) {
      FileKey target = delete.target();
      if (target != null) {
        byTarget.computeIfAbsent(target, key -> new ArrayList<>(1)).add(delete);
      }
    }
    return byTarget;
  }

  /**
   * The one data file that it is for, if its entry says. Entries may leave out a cluster's name.
   */
  @Nullable FileKey target() {
    FileKey named = facts.target();
    FileKey bare = facts.bareTarget();
    return named != null && bare != null && files.find(named) == FileIndex.NONE ? bare : named;
  }

  public long rows() {
    return files.recordCount(entry);
  }

  Manifest manifest() {
    return files.manifest(entry);
  }

  long sequenceNumber() {
    return files.sequenceNumber(entry);
  }

  int partitionKey() {
    return files.partitionKey(entry);
  }

  boolean isVector() {
    return files.isDeletionVector(entry);
  }

  public boolean isEquality() {
    return files.content(entry) == Content.EQUALITY_DELETES;
  }

  /** Whether it applies in every partition. */
  boolean isGlobal(Metadata metadata) {
    ManifestFacts read = manifest().facts();
    return isEquality() && read != null && metadata.layout().spec(read.specId()).isUnpartitioned();
  }

  /** The highest data sequence number that it applies to. */
  long newestDataReached() {
    return isEquality() ? sequenceNumber() - 1 : sequenceNumber();
  }

  /** Whether readers apply it to this entry of the data file that it names. */
  boolean appliesToTarget(int data) {
    return files.sequenceNumber(data) <= sequenceNumber()
        && files.partitionKey(data) == partitionKey()
        && files.spelling(data) == facts.targetSpelling();
  }
}

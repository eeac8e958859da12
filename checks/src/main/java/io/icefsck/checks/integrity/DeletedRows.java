package io.icefsck.checks.integrity;

import io.icefsck.tree.FileIndex;
import io.icefsck.tree.FileKey;
import io.icefsck.tree.TableTree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/** The fewest and the most rows that some deletes can mask, going by their entries alone. */
final class DeletedRows {
  private final FileIndex files;
  private final Map<FileKey, List<LiveDelete>> byTarget;
  private final Map<Integer, List<LiveDelete>> positionsByPartition = new HashMap<>();
  private final Map<Integer, Long> equalityReachByPartition = new HashMap<>();
  private long globalEqualityReach = Long.MIN_VALUE;

  DeletedRows(TableTree tree, List<LiveDelete> deletes) {
    files = tree.files();
    byTarget = LiveDelete.byTarget(deletes);
    for (LiveDelete delete : deletes) {
      if (delete.isGlobal(tree.metadata())) {
        globalEqualityReach = Math.max(globalEqualityReach, delete.newestDataReached());
      } else if (delete.isEquality()) {
        equalityReachByPartition.merge(
            delete.partitionKey(), delete.newestDataReached(), Math::max);
      } else if (delete.target() == null) {
        positionsByPartition
            .computeIfAbsent(delete.partitionKey(), key -> new ArrayList<>())
            .add(delete);
      }
    }
  }

  /** Only a delete that names its data file surely masks a row, and two may mask the same. */
  long atLeast(RoaringBitmap data) {
    long total = 0;
    for (int entry : data) {
      long rows = 0;
      for (LiveDelete delete : naming(entry)) {
        if (delete.appliesToTarget(entry)) {
          rows = Math.max(rows, distinctPositions(delete));
        }
      }
      total += Math.min(rows, files.recordCount(entry));
    }
    return total;
  }

  long atMost(RoaringBitmap data) {
    long total = 0;
    long exposedToShared = 0;
    Map<Integer, Long> oldestByPartition = new HashMap<>();
    for (int entry : data) {
      long rows = files.recordCount(entry);
      long named = naming(entry).stream().mapToLong(LiveDelete::rows).sum();
      long masked = meetsEqualityDelete(entry) ? rows : Math.min(rows, named);
      total += masked;
      if (positionsByPartition.containsKey(files.partitionKey(entry))) {
        exposedToShared += rows - masked;
        oldestByPartition.merge(files.partitionKey(entry), files.sequenceNumber(entry), Math::min);
      }
    }
    long shared = 0;
    for (var oldest : oldestByPartition.entrySet()) {
      for (LiveDelete delete : positionsByPartition.getOrDefault(oldest.getKey(), List.of())) {
        shared += oldest.getValue() <= delete.sequenceNumber() ? delete.rows() : 0;
      }
    }
    return total + Math.min(shared, exposedToShared);
  }

  private List<LiveDelete> naming(int data) {
    return byTarget.getOrDefault(files.key(data), List.of());
  }

  /** One row of an equality delete can match every row of a file. */
  private boolean meetsEqualityDelete(int data) {
    long reach = equalityReachByPartition.getOrDefault(files.partitionKey(data), Long.MIN_VALUE);
    return files.sequenceNumber(data) <= Math.max(reach, globalEqualityReach);
  }

  /** A delete file that was merged from others can hold a position many times. */
  private static long distinctPositions(LiveDelete delete) {
    return delete.isVector() || !delete.facts().rewritten()
        ? delete.rows()
        : Math.min(1, delete.rows());
  }
}

package io.icefsck.checks.integrity;

import io.icefsck.tree.Commit;
import io.icefsck.tree.Content;
import io.icefsck.tree.FileIndex;
import io.icefsck.tree.FileKey;
import io.icefsck.tree.Manifest;
import io.icefsck.tree.ManifestFacts;
import io.icefsck.tree.Totals;
import java.util.List;
import java.util.Set;
import java.util.function.ToLongFunction;
import org.roaringbitmap.RoaringBitmap;

/** Finds the files that a commit dropped without saying so. */
public final class SilentDrops {
  private SilentDrops() {}

  /** The parent's entries for them. */
  static RoaringBitmap of(Commit commit) {
    RoaringBitmap lost = new RoaringBitmap();
    if (accountsForEveryFile(commit) || hasCutManifest(commit)) {
      return lost;
    }
    FileIndex files = commit.tree().files();
    RoaringBitmap removedData = new RoaringBitmap();
    RoaringBitmap removedDeletes = new RoaringBitmap();
    commit.forEachRemoved(
        entry -> {
          (files.content(entry) == Content.DATA ? removedData : removedDeletes).add(entry);
          if (!commit.marksDeleted(files.fileOf(entry))) {
            lost.add(entry);
          }
        });
    if (ownsUpToData(commit, removedData)) {
      lost.andNot(removedData);
    }
    if (ownsUpToDeletes(commit, removedDeletes)) {
      lost.andNot(removedDeletes);
    } else if (RoaringBitmap.intersects(lost, removedDeletes)) {
      forgiveIdleDeletes(commit, lost);
    }
    return lost;
  }

  /** Such a manifest has a finding of its own, and makes any commit look wrong. */
  static boolean hasCutManifest(Commit commit) {
    return commit.added().stream().anyMatch(ManifestCountCheck::lacksEntries)
        || commit.dropped().stream().anyMatch(ManifestCountCheck::lacksEntries);
  }

  static long rows(FileIndex files, RoaringBitmap entries) {
    return entries.stream().mapToLong(entry -> Math.max(0, files.recordCount(entry))).sum();
  }

  private static boolean accountsForEveryFile(Commit commit) {
    return sum(commit.dropped(), keys -> keys.added() + keys.existing())
            == sum(commit.added(), keys -> keys.existing() + keys.deleted())
        || commit.dropped().isEmpty();
  }

  static long sum(List<Manifest> manifests, ToLongFunction<ManifestFacts.KeySums> part) {
    long sum = 0;
    for (Manifest manifest : manifests) {
      ManifestFacts facts = manifest.facts();
      sum += facts == null ? 0 : part.applyAsLong(facts.sums());
    }
    return sum;
  }

  /** Whether the commit's summary covers the data files that it removed, marked or not. */
  public static boolean ownsUpToData(Commit commit) {
    RoaringBitmap removed = new RoaringBitmap();
    commit.forEachRemoved(
        entry -> {
          if (commit.tree().files().content(entry) == Content.DATA) {
            removed.add(entry);
          }
        });
    return ownsUpToData(commit, removed);
  }

  /** Some engines delete by leaving a whole manifest out, and tell only the summary. */
  private static boolean ownsUpToData(Commit commit, RoaringBitmap removed) {
    Long files = commit.snapshot().summaryNumber("deleted-data-files");
    Long rows = commit.snapshot().summaryNumber("deleted-records");
    if (files != null) {
      return files >= removed.getCardinality();
    }
    if (rows != null) {
      return rows >= rows(commit.tree().files(), removed);
    }
    return mayRemoveUncounted(commit, "total-data-files", Totals::dataFiles);
  }

  private static boolean ownsUpToDeletes(Commit commit, RoaringBitmap removed) {
    Long files = commit.snapshot().summaryNumber("removed-delete-files");
    return files != null
        ? files >= removed.getCardinality()
        : mayRemoveUncounted(commit, "total-delete-files", Totals::deleteFiles);
  }

  /** With no count of removals, only the operation and the totals can prove a loss. */
  private static boolean mayRemoveUncounted(
      Commit commit, String totalKey, ToLongFunction<Totals> total) {
    String operation = commit.snapshot().operation();
    if ("append".equals(operation)) {
      return false;
    }
    Long claimedBefore = commit.parent().summaryNumber(totalKey);
    Long claimed = commit.snapshot().summaryNumber(totalKey);
    long heldBefore = total.applyAsLong(commit.tree().totals(commit.parent()));
    long held = total.applyAsLong(commit.tree().totals(commit.snapshot()));
    return claimed == null
        || claimed == held
        || (claimedBefore != null && claimed - claimedBefore <= held - heldBefore);
  }

  /** Nobody misses a delete whose data is gone, or that a newer one for its file took over. */
  private static void forgiveIdleDeletes(Commit commit, RoaringBitmap lost) {
    FileIndex files = commit.tree().files();
    DeleteTargets targets = new DeleteTargets(commit.tree(), commit.snapshot());
    Set<FileKey> renewed =
        "append".equals(commit.snapshot().operation())
            ? Set.of()
            : LiveDelete.byTarget(LiveDelete.in(files, commit.added())).keySet();
    for (LiveDelete delete : LiveDelete.in(files, commit.dropped())) {
      FileKey target = delete.target();
      if (!targets.existFor(delete) || (target != null && renewed.contains(target))) {
        lost.remove(delete.entry());
      }
    }
  }
}

package io.icefsck.tree;

import java.util.List;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * What one snapshot changed against its parent, by manifest: work on it never touches the manifests
 * that the two share.
 *
 * @param dropped the parent's manifests that the snapshot lacks
 * @param added the snapshot's manifests that the parent lacks
 */
public record Commit(
    TableTree tree,
    Snapshot parent,
    Snapshot snapshot,
    List<Manifest> dropped,
    List<Manifest> added) {

  /** Null if the parent has expired or never was, or if either could not be read in full. */
  public static @Nullable Commit of(TableTree tree, Snapshot snapshot) {
    Snapshot parent = tree.history().parent(snapshot);
    return parent != null && tree.isWhole(parent) && tree.isWhole(snapshot)
        ? between(tree, parent, snapshot)
        : null;
  }

  /** The change from any snapshot to any other, as far as their manifests could be read. */
  public static Commit between(TableTree tree, Snapshot from, Snapshot to) {
    return new Commit(tree, from, to, onlyIn(tree, from, to), onlyIn(tree, to, from));
  }

  /** Each entry that was live in the parent, and whose file is not live in the snapshot. */
  public void forEachRemoved(IntConsumer action) {
    forEachLiveBut(dropped, snapshot, action);
  }

  /** Each entry that is live in the snapshot, and whose file was not live in the parent. */
  public void forEachAdded(IntConsumer action) {
    forEachLiveBut(added, parent, action);
  }

  /** Whether the snapshot marks the file as deleted, which is how a commit owns up to a removal. */
  public boolean marksDeleted(int file) {
    FileIndex files = tree.files();
    for (int entry = file; entry != FileIndex.NONE; entry = files.next(entry)) {
      if (!files.isLive(entry) && files.manifest(entry).isIn(snapshot)) {
        return true;
      }
    }
    return false;
  }

  private void forEachLiveBut(List<Manifest> manifests, Snapshot other, IntConsumer action) {
    FileIndex files = tree.files();
    for (Manifest manifest : manifests) {
      ManifestFacts facts = manifest.facts();
      for (int position = 0; facts != null && position < facts.entries().count(); position++) {
        int entry = files.entry(manifest, position);
        if (files.isLive(entry)
            && files.liveEntryIn(files.fileOf(entry), other) == FileIndex.NONE) {
          action.accept(entry);
        }
      }
    }
  }

  private static List<Manifest> onlyIn(TableTree tree, Snapshot has, Snapshot lacks) {
    return tree.manifests(has).stream()
        .filter(manifest -> !manifest.isIn(lacks))
        .distinct()
        .toList();
  }
}

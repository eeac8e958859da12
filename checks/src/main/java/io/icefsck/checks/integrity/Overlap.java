package io.icefsck.checks.integrity;

import io.icefsck.tree.Manifest;
import java.util.Arrays;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Finds the snapshots that hold more than one of some entries. */
final class Overlap {
  private Overlap() {}

  /** A manifest that is given twice overlaps itself. */
  static RoaringBitmap of(List<Manifest> manifests) {
    RoaringBitmap twice = new RoaringBitmap();
    if (!followOneAnother(manifests)) {
      RoaringBitmap seen = new RoaringBitmap();
      for (Manifest manifest : manifests) {
        twice.or(RoaringBitmap.and(seen, manifest.snapshots()));
        seen.or(manifest.snapshots());
      }
    }
    return twice;
  }

  /** True of a file that commits hand on from one manifest to the next. */
  private static boolean followOneAnother(List<Manifest> manifests) {
    long[] spans = new long[manifests.size()];
    for (int i = 0; i < spans.length; i++) {
      RoaringBitmap snapshots = manifests.get(i).snapshots();
      spans[i] = (long) snapshots.first() << 32 | snapshots.last();
    }
    Arrays.sort(spans);
    for (int i = 1; i < spans.length; i++) {
      if (spans[i] >> 32 <= (int) spans[i - 1]) {
        return false;
      }
    }
    return true;
  }
}

package io.icefsck.tree;

import java.util.Arrays;

/** One count for each column of a file, in arrays that are used again for the next entry. */
public final class CountsById {
  private int[] ids = new int[0];
  private long[] counts = new long[0];
  private int size;

  public int size() {
    return size;
  }

  public int idAt(int index) {
    return ids[index];
  }

  public long countAt(int index) {
    return counts[index];
  }

  /** The column's count, or -1 if it is not recorded. */
  public long of(int id) {
    return of(id, 0);
  }

  /** Faster where {@code likelyIndex} is right, as between the maps of one entry. */
  public long of(int id, int likelyIndex) {
    int index = indexOf(ids, size, id, likelyIndex);
    return index < 0 ? -1 : counts[index];
  }

  static int indexOf(int[] ids, int size, int id, int likelyIndex) {
    if (likelyIndex < size && ids[likelyIndex] == id) {
      return likelyIndex;
    }
    for (int index = 0; index < size; index++) {
      if (ids[index] == id) {
        return index;
      }
    }
    return -1;
  }

  void clear() {
    size = 0;
  }

  void add(int id, long count) {
    if (size == ids.length) {
      ids = Arrays.copyOf(ids, 2 * size + 16);
      counts = Arrays.copyOf(counts, ids.length);
    }
    ids[size] = id;
    counts[size++] = count;
  }

  void copyFrom(CountsById other) {
    ids = Arrays.copyOf(other.ids, other.size);
    counts = Arrays.copyOf(other.counts, other.size);
    size = other.size;
  }
}

package io.icefsck.tree;

import io.icefsck.avro.AvroInput;
import java.util.Arrays;

/** One count for each column of a file, in arrays that are used again for the next entry. */
public final class CountsById {
  /** So many items are read at a time, so that a garbled count allocates little. */
  static final int STEP = 1_024;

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
    makeRoom(1);
    ids[size] = id;
    counts[size++] = count;
  }

  void read(AvroInput in, int items) {
    for (int left = items; left > 0; left -= STEP) {
      int more = Math.min(left, STEP);
      makeRoom(more);
      in.readPairs(ids, counts, size, size + more);
      size += more;
    }
  }

  private void makeRoom(int more) {
    if (size + more > ids.length) {
      ids = Arrays.copyOf(ids, 2 * size + more);
      counts = Arrays.copyOf(counts, ids.length);
    }
  }

  void copyFrom(CountsById other) {
    ids = Arrays.copyOf(other.ids, other.size);
    counts = Arrays.copyOf(other.counts, other.size);
    size = other.size;
  }
}

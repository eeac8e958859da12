package io.icefsck.tree;

import io.icefsck.avro.AvroInput;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One bound for each column of a file, as slices of the block that is being decoded. */
public final class BoundsById {
  private byte[] bytes = new byte[0];
  private int[] ids = new int[0];
  private int[] starts = new int[0];
  private int[] lengths = new int[0];
  private int size;

  public int size() {
    return size;
  }

  public int idAt(int index) {
    return ids[index];
  }

  /** The column's index, or -1; faster where {@code likelyIndex} is right. */
  public int indexOf(int id, int likelyIndex) {
    return CountsById.indexOf(ids, size, id, likelyIndex);
  }

  /** The array that {@link #startAt} points into. */
  public byte[] bytes() {
    return bytes;
  }

  public int startAt(int index) {
    return starts[index];
  }

  public int lengthAt(int index) {
    return lengths[index];
  }

  /** A copy of the column's bound, as stored. */
  public byte @Nullable [] raw(int id) {
    int index = indexOf(id, 0);
    return index < 0
        ? null
        : Arrays.copyOfRange(bytes, starts[index], starts[index] + lengths[index]);
  }

  /** The column's bound; null if it is absent, NaN or of the wrong width. */
  public @Nullable Object value(int id, Type type) {
    byte[] raw = raw(id);
    Object value = raw == null ? null : Values.fromBound(type, raw);
    return Values.isNaN(value) ? null : value;
  }

  void clear(byte[] block) {
    bytes = block;
    size = 0;
  }

  void add(int id, int start, int length) {
    makeRoom(1);
    ids[size] = id;
    starts[size] = start;
    lengths[size++] = length;
  }

  void read(AvroInput in, int items) {
    for (int left = items; left > 0; left -= CountsById.STEP) {
      int more = Math.min(left, CountsById.STEP);
      makeRoom(more);
      in.readSlices(ids, starts, lengths, size, size + more);
      size += more;
    }
  }

  private void makeRoom(int more) {
    if (size + more > ids.length) {
      ids = Arrays.copyOf(ids, 2 * size + more);
      starts = Arrays.copyOf(starts, ids.length);
      lengths = Arrays.copyOf(lengths, ids.length);
    }
  }

  void copyFrom(BoundsById other) {
    int first = other.size == 0 ? 0 : other.starts[0];
    int end = other.size == 0 ? 0 : other.starts[other.size - 1] + other.lengths[other.size - 1];
    clear(Arrays.copyOfRange(other.bytes, first, end));
    for (int i = 0; i < other.size; i++) {
      add(other.ids[i], other.starts[i] - first, other.lengths[i]);
    }
  }
}

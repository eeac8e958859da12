package io.icefsck.tree;

import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A few numbers for each entry of one manifest, in primitive arrays, by position. */
public final class EntryColumns implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int VECTOR = 1 << 4;
  private static final int SCHEME_CHARS = 6;

  private long[] highs;
  private long[] lows;
  private long[] sizes;
  private long[] records;
  private int[] partitions;
  private short[] spellings;
  private byte[] kinds;
  // Most manifests come from one commit, and need only the one number.
  private long @Nullable [] sequences;
  private long firstSequence;
  private int count;

  EntryColumns(int expected) {
    highs = new long[expected];
    lows = new long[expected];
    sizes = new long[expected];
    records = new long[expected];
    partitions = new int[expected];
    spellings = new short[expected];
    kinds = new byte[expected];
  }

  /** Spellings of one location differ in their length or in their scheme, and so in this. */
  public static short spellingOf(String recordedPath) {
    int mark = recordedPath.length();
    for (int i = 0; i < Math.min(SCHEME_CHARS, recordedPath.length()); i++) {
      mark = 31 * mark + recordedPath.charAt(i);
    }
    return (short) mark;
  }

  /** The same, for a path that is all ASCII. */
  static short plainSpellingOf(ManifestEntry entry) {
    int mark = entry.pathLength;
    for (int i = 0; i < Math.min(SCHEME_CHARS, entry.pathLength); i++) {
      mark = 31 * mark + entry.block[entry.pathStart + i];
    }
    return (short) mark;
  }

  public int count() {
    return count;
  }

  public FileKey key(int position) {
    return new FileKey(highs[position], lows[position]);
  }

  long high(int position) {
    return highs[position];
  }

  long low(int position) {
    return lows[position];
  }

  public Status status(int position) {
    return Status.of(kinds[position] & 3);
  }

  public boolean isLive(int position) {
    return status(position) != Status.DELETED;
  }

  public Content content(int position) {
    return Content.of(contentCode(position));
  }

  int contentCode(int position) {
    return (kinds[position] >> 2) & 3;
  }

  public boolean isDeletionVector(int position) {
    return (kinds[position] & VECTOR) != 0;
  }

  public long size(int position) {
    return sizes[position];
  }

  public long recordCount(int position) {
    return records[position];
  }

  /** See {@link Partition#key()}. */
  public int partitionKey(int position) {
    return partitions[position];
  }

  public short spelling(int position) {
    return spellings[position];
  }

  public long sequenceNumber(int position) {
    return sequences == null ? firstSequence : sequences[position];
  }

  void add(FileKey key, short spelling, ManifestEntry entry) {
    if (count == highs.length) {
      resize(2 * count + 16);
    }
    highs[count] = key.high();
    lows[count] = key.low();
    sizes[count] = entry.size;
    records[count] = entry.recordCount;
    partitions[count] = entry.partition.key();
    spellings[count] = spelling;
    kinds[count] =
        (byte)
            (entry.statusCode | entry.contentCode << 2 | (entry.isDeletionVector() ? VECTOR : 0));
    if (count == 0) {
      firstSequence = entry.sequenceNumber;
    } else if (sequences == null && entry.sequenceNumber != firstSequence) {
      sequences = new long[highs.length];
      Arrays.fill(sequences, firstSequence);
    }
    if (sequences != null) {
      sequences[count] = entry.sequenceNumber;
    }
    count++;
  }

  void trim() {
    if (count < highs.length) {
      resize(count);
    }
  }

  private void resize(int capacity) {
    highs = Arrays.copyOf(highs, capacity);
    lows = Arrays.copyOf(lows, capacity);
    sizes = Arrays.copyOf(sizes, capacity);
    records = Arrays.copyOf(records, capacity);
    partitions = Arrays.copyOf(partitions, capacity);
    spellings = Arrays.copyOf(spellings, capacity);
    kinds = Arrays.copyOf(kinds, capacity);
    sequences = sequences == null ? null : Arrays.copyOf(sequences, capacity);
  }
}

package io.icefsck.tree;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import org.roaringbitmap.RoaringBitmap;

/**
 * Every entry of every readable manifest of a table, by location, with no object for each.
 *
 * <p>An <em>entry</em> is a number: manifests count their entries one after another. A
 * <em>file</em> is the number of the first entry with its location, and {@link #next} leads from it
 * through the others.
 */
public final class FileIndex {
  public static final int NONE = -1;

  private static final EntryColumns UNREAD = new EntryColumns(0);

  private final List<Manifest> manifests;
  private final EntryColumns[] columns;
  private final int[] starts;
  private final int[] owners;
  private final int[] next;
  private final int[] slots;
  private final BitSet files = new BitSet();

  FileIndex(List<Manifest> manifests) {
    this.manifests = manifests;
    columns = new EntryColumns[manifests.size()];
    starts = new int[manifests.size() + 1];
    for (int m = 0; m < manifests.size(); m++) {
      ManifestFacts facts = manifests.get(m).facts();
      columns[m] = facts == null ? UNREAD : facts.entries();
      starts[m + 1] = Math.addExact(starts[m], columns[m].count());
    }
    owners = new int[entryCount()];
    next = new int[entryCount()];
    slots = new int[Integer.highestOneBit(entryCount() + entryCount() / 3 + 1) * 2];
    Arrays.fill(slots, NONE);
    for (int m = 0; m < manifests.size(); m++) {
      for (int position = 0; position < columns[m].count(); position++) {
        insert(m, position);
      }
    }
  }

  /** One more than the highest entry or file number. */
  public int entryCount() {
    return starts[manifests.size()];
  }

  /** The file with this key, live or not; else {@link #NONE}. */
  public int find(FileKey key) {
    return slots[slot(key.high(), key.low())];
  }

  /** The file with this key, if some retained snapshot needs it; else {@link #NONE}. */
  public int findNeeded(FileKey key) {
    int file = find(key);
    return liveEntry(file) == NONE ? NONE : file;
  }

  /** Each distinct location once, live or not, in the order of the manifests. */
  public void forEachFile(IntConsumer action) {
    for (int file = files.nextSetBit(0); file >= 0; file = files.nextSetBit(file + 1)) {
      action.accept(file);
    }
  }

  public int entry(Manifest manifest, int position) {
    return starts[manifest.index()] + position;
  }

  public int fileOf(int entry) {
    return files.get(entry) ? entry : find(key(entry));
  }

  /** The next entry with the same location, or {@link #NONE}. */
  public int next(int entry) {
    return next[entry];
  }

  /** The first of the file's live entries that passes the test, or {@link #NONE}. */
  public int liveEntry(int file, IntPredicate test) {
    for (int entry = file; entry != NONE; entry = next[entry]) {
      if (isLive(entry) && test.test(entry)) {
        return entry;
      }
    }
    return NONE;
  }

  /** Some live entry of the file, or {@link #NONE} if no retained snapshot needs it. */
  public int liveEntry(int file) {
    return liveEntry(file, entry -> true);
  }

  /** The entry that makes the file live in this snapshot, or {@link #NONE}. */
  public int liveEntryIn(int file, Snapshot snapshot) {
    return liveEntry(file, entry -> manifest(entry).isIn(snapshot));
  }

  /** The snapshots in which the file is live. */
  public RoaringBitmap snapshots(int file) {
    return snapshots(file, entry -> true);
  }

  /** The snapshots that hold a live entry of the file that passes the test. */
  public RoaringBitmap snapshots(int file, IntPredicate test) {
    List<RoaringBitmap> all = new ArrayList<>();
    for (int entry = file; entry != NONE; entry = next[entry]) {
      if (isLive(entry) && test.test(entry)) {
        all.add(manifest(entry).snapshots());
      }
    }
    return RoaringBitmap.or(all.iterator());
  }

  public Manifest manifest(int entry) {
    return manifests.get(owners[entry]);
  }

  public int position(int entry) {
    return entry - starts[owners[entry]];
  }

  public FileKey key(int entry) {
    return columns[owners[entry]].key(position(entry));
  }

  public Status status(int entry) {
    return columns[owners[entry]].status(position(entry));
  }

  public boolean isLive(int entry) {
    return columns[owners[entry]].isLive(position(entry));
  }

  public Content content(int entry) {
    return columns[owners[entry]].content(position(entry));
  }

  public boolean isDeletionVector(int entry) {
    return columns[owners[entry]].isDeletionVector(position(entry));
  }

  public long size(int entry) {
    return columns[owners[entry]].size(position(entry));
  }

  public long recordCount(int entry) {
    return columns[owners[entry]].recordCount(position(entry));
  }

  public long sequenceNumber(int entry) {
    return columns[owners[entry]].sequenceNumber(position(entry));
  }

  public int partitionKey(int entry) {
    return columns[owners[entry]].partitionKey(position(entry));
  }

  public short spelling(int entry) {
    return columns[owners[entry]].spelling(position(entry));
  }

  private void insert(int manifest, int position) {
    int entry = starts[manifest] + position;
    owners[entry] = manifest;
    int slot = slot(columns[manifest].high(position), columns[manifest].low(position));
    int file = slots[slot];
    if (file == NONE) {
      slots[slot] = entry;
      next[entry] = NONE;
      files.set(entry);
    } else {
      next[entry] = next[file];
      next[file] = entry;
    }
  }

  private int slot(long high, long low) {
    int mask = slots.length - 1;
    for (int slot = (int) low & mask; ; slot = (slot + 1) & mask) {
      int file = slots[slot];
      if (file == NONE) {
        return slot;
      }
      EntryColumns owner = columns[owners[file]];
      if (owner.low(position(file)) == low && owner.high(position(file)) == high) {
        return slot;
      }
    }
  }
}

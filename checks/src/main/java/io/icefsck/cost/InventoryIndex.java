package io.icefsck.cost;

import io.icefsck.storage.Location;
import io.icefsck.storage.StoredFile;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/**
 * One delivery's rows, sorted out by root into a temporary file. A bucket's inventory is too large
 * to hold in memory, and to read once for each table. Thread-safe once it is filled.
 */
public final class InventoryIndex {
  private static final int CHUNK_BYTES = 8 << 10;

  private record Chunk(long start, int length) {}

  private static final class Rows {
    final List<Chunk> written = new ArrayList<>();
    final ByteArrayOutputStream pending = new ByteArrayOutputStream();
  }

  private final Delivery delivery;
  private final Map<Location, Rows> byRoot = new HashMap<>();

  // Not a channel, which one cancelled check would close for all.
  private final RandomAccessFile file;

  InventoryIndex(Delivery delivery, Collection<Location> roots) throws IOException {
    this.delivery = delivery;
    roots.forEach(root -> byRoot.put(root, new Rows()));
    Path path = Files.createTempFile("icefsck-inventory", null);
    this.file = new RandomAccessFile(path.toFile(), "rw");
    Files.delete(path);
  }

  /** When S3 began to take the inventory. */
  public long takenMillis() {
    return delivery.takenMillis();
  }

  /** False for a folder that is newer than the inventory, or that its filter leaves out. */
  public boolean covers(Location root) {
    Rows rows = byRoot.get(root);
    return rows != null && (rows.pending.size() > 0 || !rows.written.isEmpty());
  }

  /** Every file that lay below a root which it covers. A size or time that it lacks is -1. */
  public void list(Location root, Consumer<StoredFile> sink) throws IOException {
    Rows rows = Objects.requireNonNull(byRoot.get(root));
    for (Chunk chunk : rows.written) {
      decode(root, read(chunk), sink);
    }
    decode(root, rows.pending.toByteArray(), sink);
  }

  Delivery delivery() {
    return delivery;
  }

  /** Roots may lie inside each other, so a file goes to each one around it. */
  void add(StoredFile stored) {
    for (Location at = stored.location(); !at.equals(at.parent()); ) {
      at = at.parent();
      Rows rows = byRoot.get(at);
      if (rows != null) {
        append(rows, at.relativize(stored.location()), stored);
      }
    }
  }

  synchronized void close() {
    try {
      file.close();
    } catch (IOException ignored) {
      // It has no name, so nothing is left behind.
    }
  }

  private synchronized void append(Rows rows, String relative, StoredFile stored) {
    try {
      DataOutputStream out = new DataOutputStream(rows.pending);
      out.writeUTF(relative);
      out.writeLong(stored.size());
      out.writeLong(stored.modifiedMillis());
      out.writeUTF(Objects.toString(stored.archiveClass(), ""));
      if (rows.pending.size() >= CHUNK_BYTES) {
        rows.written.add(new Chunk(file.getFilePointer(), rows.pending.size()));
        file.write(rows.pending.toByteArray());
        rows.pending.reset();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private synchronized byte[] read(Chunk chunk) throws IOException {
    byte[] bytes = new byte[chunk.length()];
    file.seek(chunk.start());
    file.readFully(bytes);
    return bytes;
  }

  private static void decode(Location root, byte[] chunk, Consumer<StoredFile> sink)
      throws IOException {
    DataInputStream in = new DataInputStream(new ByteArrayInputStream(chunk));
    while (in.available() > 0) {
      Location location = root.child(in.readUTF());
      long size = in.readLong();
      long modified = in.readLong();
      String archive = in.readUTF();
      sink.accept(
          new StoredFile(location, size, modified, null, archive.isEmpty() ? null : archive, null));
    }
  }
}

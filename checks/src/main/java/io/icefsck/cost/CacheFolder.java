package io.icefsck.cost;

import io.icefsck.finding.Words;
import io.icefsck.storage.Location;
import io.icefsck.storage.StoredFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The cache's files: a shelf for each table, and on it an item for each version of a file. An item
 * is a checksum, the time it was read, and the bytes. No failure here reaches a caller.
 */
final class CacheFolder {
  private static final int HEADER = Integer.BYTES + Long.BYTES;
  private static final long REFRESH_MILLIS = ManifestCache.REFRESH.toMillis();
  private static final long SWEEP_MILLIS = Duration.ofHours(1).toMillis();

  /** Nothing else is ever deleted, whatever folder a person has named. */
  private static final Pattern OURS = Pattern.compile("[0-9a-f]{32}\\.(shelf|item|\\d+\\.part)");

  private final Location location;
  private final Path root;
  private final long maxBytes;
  private final Clock clock;
  private final AtomicLong used = new AtomicLong();
  private long nextSweepMillis = Long.MIN_VALUE;
  private volatile boolean shut;
  private volatile @Nullable String trouble;

  CacheFolder(Location location, long maxBytes, Clock clock) {
    this.location = location;
    this.root = Path.of(location.text());
    this.maxBytes = maxBytes;
    this.clock = clock;
  }

  /** Whatever changes with a file's content is in its item's name. */
  static String itemName(StoredFile file) {
    String version = file.size() + " " + file.etag() + " " + file.modifiedMillis();
    return hash(version + " " + file.location()) + ".item";
  }

  Location location() {
    return location;
  }

  Shelf shelf(String table) {
    sweepIfDue();
    return new Shelf(root.resolve(hash(table) + ".shelf"));
  }

  /** Stops all writing, for good. */
  void shut(String because) {
    shut = true;
    complain(because);
  }

  @Nullable String trouble() {
    return trouble;
  }

  private void complain(String because) {
    trouble = "The cache in " + location + " takes no more, which costs requests: " + because + ".";
  }

  /** Counts the bytes anew. An item in use is written anew each period, so an older one is dead. */
  private synchronized void sweepIfDue() {
    if (shut || clock.millis() < nextSweepMillis) {
      return;
    }
    nextSweepMillis = clock.millis() + SWEEP_MILLIS;
    long total = 0;
    for (Path shelf : ours(root)) {
      for (Path item : ours(shelf)) {
        if (item.toFile().lastModified() < clock.millis() - 2 * REFRESH_MILLIS) {
          drop(item);
        }
        total += item.toFile().length();
      }
      if (ours(shelf).isEmpty()) {
        drop(shelf);
      }
    }
    used.set(total);
    trouble = null;
  }

  private void drop(Path item) {
    long size = item.toFile().length();
    if (!shut && item.toFile().delete()) {
      used.addAndGet(-size);
    }
  }

  private static List<Path> ours(Path folder) {
    try (Stream<Path> all = Files.list(folder)) {
      return all.filter(path -> OURS.matcher(path.getFileName().toString()).matches()).toList();
    } catch (IOException | UncheckedIOException e) {
      return List.of();
    }
  }

  private static String hash(String text) {
    return DigestUtils.sha256Hex(text).substring(0, 32);
  }

  private static int checksum(byte[] item) {
    CRC32C sum = new CRC32C();
    sum.update(item, Integer.BYTES, item.length - Integer.BYTES);
    return (int) sum.getValue();
  }

  /** One table's items. */
  final class Shelf {
    private final Path folder;

    private Shelf(Path folder) {
      this.folder = folder;
    }

    /** Null if the item is absent, damaged, or due to be read anew. */
    byte @Nullable [] get(String name, long size) {
      Path path = folder.resolve(name);
      try {
        if (Files.size(path) == HEADER + size) {
          ByteBuffer item = ByteBuffer.wrap(Files.readAllBytes(path));
          if (item.capacity() >= HEADER
              && item.getInt() == checksum(item.array())
              && !isDue(name, item.getLong())) {
            return Arrays.copyOfRange(item.array(), HEADER, item.capacity());
          }
        }
        drop(path);
      } catch (IOException ignored) {
        // A miss.
      }
      return null;
    }

    /** A full cache admits nothing: each pass reads all, so evicting would leave no hit at all. */
    void put(String name, byte[] bytes) {
      int size = HEADER + bytes.length;
      if (shut) {
        return;
      }
      if (used.addAndGet(size) > maxBytes) {
        used.addAndGet(-size);
        complain("it has reached its limit of " + Words.bytes(maxBytes));
        return;
      }
      ByteBuffer item = ByteBuffer.allocate(size).putInt(0).putLong(clock.millis()).put(bytes);
      item.putInt(0, checksum(item.array()));
      Path part = null;
      try {
        // Manifests quote the table's values in their bounds.
        Files.createDirectories(
            folder,
            PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        part = Files.createTempFile(folder, name.replace("item", ""), ".part");
        Files.write(part, item.array());
        Files.move(part, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
      } catch (IOException | UnsupportedOperationException e) {
        used.addAndGet(-size);
        if (part != null) {
          part.toFile().delete();
        }
        if (!Thread.currentThread().isInterrupted()) {
          complain("it cannot be written to");
        }
      }
    }

    void remove(String name) {
      drop(folder.resolve(name));
    }

    void keepOnly(Set<String> names) {
      ours(folder).stream()
          .filter(item -> item.toString().endsWith(".item"))
          .filter(item -> !names.contains(item.getFileName().toString()))
          .forEach(CacheFolder.this::drop);
    }

    /** Each item has its own moment in the period, so that the reads are spread evenly. */
    private boolean isDue(String name, long readMillis) {
      long phase = Long.parseLong(name.substring(0, 12), 16);
      return (clock.millis() + phase) / REFRESH_MILLIS != (readMillis + phase) / REFRESH_MILLIS;
    }
  }
}

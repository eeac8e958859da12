package io.icefsck.cost;

import io.icefsck.content.UnreadableFileException;
import io.icefsck.finding.Words;
import io.icefsck.storage.Location;
import io.icefsck.storage.Storage;
import io.icefsck.storage.StorageException;
import io.icefsck.storage.Workers;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An S3 Inventory that stands in for listings. Each delivery is read once. Thread-safe. */
public final class BucketInventory implements AutoCloseable {
  /** Each holds a row group in memory. */
  private static final int PARTS_AT_ONCE = 2;

  private final Location prefix;
  private final Duration maxAge;
  private volatile @Nullable InventoryIndex index;

  /** {@code prefix} is the folder that holds the dated folders. */
  public BucketInventory(Location prefix, Duration maxAge) {
    this.prefix = prefix;
    this.maxAge = maxAge;
  }

  /**
   * The newest complete delivery.
   *
   * @param roots every folder that a table writes to
   * @throws StorageException if there is none that can be used, saying why
   */
  public synchronized InventoryIndex newest(
      Storage storage, Supplier<Collection<Location>> roots, Instant now, Workers workers) {
    try {
      Delivery delivery = Delivery.newest(storage, prefix);
      if (now.toEpochMilli() - delivery.takenMillis() > maxAge.toMillis()) {
        throw new IOException(
            "its newest delivery, of "
                + Words.time(delivery.takenMillis())
                + ", is older than "
                + Words.duration(maxAge));
      }
      InventoryIndex known = index;
      if (known == null || !known.delivery().equals(delivery)) {
        known = read(storage, delivery, roots.get(), workers);
        close();
        index = known;
      }
      return known;
    } catch (UncheckedIOException e) {
      throw unusable(Objects.requireNonNullElse(e.getCause(), e));
    } catch (IOException
        | StorageException
        | UnreadableFileException
        | IllegalArgumentException
        | DateTimeException e) {
      throw unusable(e);
    }
  }

  @Override
  public void close() {
    InventoryIndex known = index;
    if (known != null) {
      known.close();
    }
  }

  private static InventoryIndex read(
      Storage storage, Delivery delivery, Collection<Location> roots, Workers workers)
      throws IOException {
    InventoryIndex fresh = new InventoryIndex(delivery, roots);
    InventoryRows rows = new InventoryRows(delivery, fresh::add);
    try {
      workers
          .atMost(PARTS_AT_ONCE)
          .forEach(
              delivery.parts(),
              part -> {
                try {
                  rows.read(storage, part);
                } catch (IOException e) {
                  throw new UncheckedIOException(e);
                }
              });
    } catch (RuntimeException e) {
      fresh.close();
      throw e;
    }
    return fresh;
  }

  private StorageException unusable(Exception cause) {
    String why = String.valueOf(cause.getMessage()).lines().findFirst().orElse("");
    return new StorageException(
        StorageException.Kind.UNAVAILABLE,
        "The inventory at " + prefix + " was not used: " + why + (why.endsWith(".") ? "" : "."),
        cause);
  }
}

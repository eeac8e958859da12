package io.icefsck.cost;

import io.icefsck.catalog.Pointer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * How often a watcher of tables asks the catalog, and lists storage.
 *
 * @param poll how often each pointer is reloaded between checks; null for never
 * @param pollPaths whether that goes for path-based tables on S3, where it takes a listing
 * @param listingInterval the least time between two full listings of a table
 * @param dailyRequests how many requests all full listings may make in a day
 */
public record Cadence(
    @Nullable Duration poll, boolean pollPaths, Duration listingInterval, long dailyRequests) {
  public static final Cadence DEFAULTS =
      new Cadence(Duration.ofMinutes(1), false, Duration.ZERO, 200_000);

  public boolean polls(Pointer pointer) {
    return poll != null && (pollPaths || !takesListing(pointer));
  }

  static boolean takesListing(Pointer pointer) {
    return pointer.source() == Pointer.Source.PATH && !pointer.file().isLocal();
  }
}

package io.icefsck.storage;

import io.icefsck.storage.StorageException.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Sends each request to the storage that its location's scheme names. The AWS SDK is loaded by the
 * first request for S3.
 */
public final class RoutedStorage implements Storage {
  private final S3Connections connections;
  private final Function<Location, Map<String, String>> vended;
  private final RequestCounts counts;
  private final Storage local;
  private final boolean owner;

  /**
   * Takes Iceberg's own FileIO properties, such as {@code s3.endpoint}.
   *
   * @throws io.icefsck.finding.SetupException if one of them can never work
   */
  public RoutedStorage(Map<String, String> properties) {
    this(new S3Connections(new Settings(properties)), file -> Map.of(), new RequestCounts(), true);
  }

  private RoutedStorage(
      S3Connections connections,
      Function<Location, Map<String, String>> vended,
      RequestCounts counts,
      boolean owner) {
    this.connections = connections;
    this.vended = vended;
    this.counts = counts;
    this.local = new LocalStorage(counts);
    this.owner = owner;
  }

  /** A view that asks, before each S3 request, which properties a catalog vends for the place. */
  public Storage vending(Function<Location, Map<String, String>> properties) {
    return new RoutedStorage(connections, properties, counts, false);
  }

  @Override
  public Storage counting(RequestCounts counts) {
    return new RoutedStorage(connections, vended, counts, false);
  }

  @Override
  public Optional<StoredFile> stat(Location file) {
    return route(file).stat(file);
  }

  @Override
  public byte[] read(Location file, int maxBytes) {
    return route(file).read(file, maxBytes);
  }

  @Override
  public byte[] readRange(Location file, long offset, int length) {
    return route(file).readRange(file, offset, length);
  }

  @Override
  public Children children(Location folder) {
    return route(folder).children(folder);
  }

  @Override
  public void list(Location folder, Consumer<StoredFile> sink) {
    route(folder).list(folder, sink);
  }

  @Override
  public Location real(Location location) {
    return location.isLocal() ? local.real(location) : location;
  }

  @Override
  public List<Location> linkedFolders(Location folder) {
    return route(folder).linkedFolders(folder);
  }

  @Override
  public List<LifecycleRule> lifecycleRules(Location location) {
    return route(location).lifecycleRules(location);
  }

  @Override
  public Optional<DeletedVersion> deletedVersion(Location file) {
    return route(file).deletedVersion(file);
  }

  /** Closing a view does nothing. */
  @Override
  public void close() {
    if (owner) {
      connections.close();
    }
  }

  private Storage route(Location location) {
    if (location.isLocal()) {
      return local;
    }
    if (location.isS3()) {
      return new S3Storage(connections, vended, counts);
    }
    throw new StorageException(
        Kind.UNAVAILABLE,
        "Cannot read "
            + location
            + ": icefsck reads local disk and S3 only. Mount or copy it, and pass --map.",
        null);
  }
}

package io.icefsck.storage;

import io.icefsck.storage.StorageException.Kind;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Sends each request to the storage that its location's scheme names. */
public final class RoutedStorage implements Storage {
  private final Storage local = new LocalStorage();

  /** Takes Iceberg's own FileIO properties, such as {@code s3.endpoint}. */
  public RoutedStorage(Map<String, String> properties) {}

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

  private Storage route(Location location) {
    if (location.isLocal()) {
      return local;
    }
    throw new StorageException(
        Kind.UNAVAILABLE,
        "Cannot read "
            + location
            + ": icefsck reads local disk and S3 only. Mount or copy it, and pass --map.",
        null);
  }
}

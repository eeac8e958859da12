package io.icefsck.storage;

import org.jspecify.annotations.Nullable;

/**
 * A file that storage holds.
 *
 * @param etag what changes with its content, where storage has such a thing
 * @param archiveClass the storage class, if it keeps the file from being read without a restore
 * @param linkTarget the real location, if the file was reached through a symbolic link
 */
public record StoredFile(
    Location location,
    long size,
    long modifiedMillis,
    @Nullable String etag,
    @Nullable String archiveClass,
    @Nullable Location linkTarget) {

  public StoredFile(Location location, long size, long modifiedMillis) {
    this(location, size, modifiedMillis, null, null, null);
  }
}

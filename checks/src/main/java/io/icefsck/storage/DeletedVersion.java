package io.icefsck.storage;

/**
 * The last version of a deleted file, which a versioned bucket still holds.
 *
 * @param deleteMarkerId the version id of the newest delete marker that hides it
 */
public record DeletedVersion(
    String versionId, long size, String deleteMarkerId, long deletedMillis) {}

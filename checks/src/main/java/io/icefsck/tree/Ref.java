package io.icefsck.tree;

import org.jspecify.annotations.Nullable;

/** A branch or a tag, with the retention that it sets for itself. */
public record Ref(
    String name,
    long snapshotId,
    boolean isBranch,
    @Nullable Integer minSnapshotsToKeep,
    @Nullable Long maxSnapshotAgeMillis,
    @Nullable Long maxRefAgeMillis) {}

package io.icefsck.expiry;

import io.icefsck.expiry.Lifetimes.Keeper;
import io.icefsck.tree.History;
import io.icefsck.tree.Ref;
import io.icefsck.tree.Snapshot;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Which snapshots and refs one expiry run would remove. A pure function of its arguments. */
public final class Forecast {
  private final History history;
  private final Policy policy;
  private final long runMillis;
  private final Lifetimes lifetimes;
  private final RoaringBitmap expired = new RoaringBitmap();
  private final RoaringBitmap kept = new RoaringBitmap();

  public Forecast(History history, Policy policy, Instant run) {
    this.history = history;
    this.policy = policy;
    this.runMillis = run.toEpochMilli();
    this.lifetimes = new Lifetimes(history, policy);
    for (Snapshot snapshot : history.snapshots()) {
      (lifetimes.keeper(snapshot, runMillis) == null ? expired : kept).add(snapshot.index());
    }
    expired.runOptimize();
    kept.runOptimize();
  }

  public History history() {
    return history;
  }

  public Policy policy() {
    return policy;
  }

  public long runMillis() {
    return runMillis;
  }

  public Lifetimes lifetimes() {
    return lifetimes;
  }

  /** Do not change it. */
  public RoaringBitmap expired() {
    return expired;
  }

  /** Do not change it. */
  public RoaringBitmap kept() {
    return kept;
  }

  /** Oldest first. */
  public List<Snapshot> expiredSnapshots() {
    return history.snapshots().stream().filter(this::takes).toList();
  }

  public List<Ref> removedRefs() {
    return history.refs().stream().filter(this::takes).toList();
  }

  public boolean takes(Snapshot snapshot) {
    return expired.contains(snapshot.index());
  }

  public boolean takes(Ref ref) {
    return runMillis > lifetimes.until(ref);
  }

  public boolean takesAny(Collection<Snapshot> snapshots) {
    return snapshots.stream().anyMatch(this::takes);
  }

  /** Null if the run takes it. */
  public @Nullable Keeper keeper(Snapshot snapshot) {
    return lifetimes.keeper(snapshot, runMillis);
  }

  /**
   * The last instant at which a run keeps them all; {@link Lifetimes#FOREVER} if every run does.
   */
  public long deadline(Collection<Snapshot> needed) {
    long deadline = Lifetimes.FOREVER;
    for (Snapshot snapshot : needed) {
      // Under a fixed cut-off, a snapshot is due from its birth.
      long until = Math.max(lifetimes.until(snapshot, runMillis), snapshot.timestampMillis());
      deadline = Math.min(deadline, until);
    }
    return deadline;
  }

  /**
   * The latest {@code older_than} with which this run keeps them all. Null if no argument can,
   * because a branch's own retention overrides it.
   */
  public @Nullable Instant cutoffKeeping(Collection<Snapshot> needed) {
    Instant run = Instant.ofEpochMilli(runMillis);
    long oldest = policy.cutoff(runMillis);
    for (Snapshot snapshot : needed) {
      oldest = Math.min(oldest, snapshot.timestampMillis());
    }
    // With skewed clocks a child can be older than its parent, and takes the parent with it.
    for (Snapshot snapshot : history.snapshots()) {
      Snapshot parent = history.parent(snapshot);
      if (parent != null && parent.timestampMillis() >= oldest) {
        oldest = Math.min(oldest, snapshot.timestampMillis());
      }
    }
    Instant cutoff = Instant.ofEpochMilli(oldest);
    return new Forecast(history, policy.withCutoff(cutoff), run).takesAny(needed) ? null : cutoff;
  }
}

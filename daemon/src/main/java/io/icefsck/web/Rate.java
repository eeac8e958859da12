package io.icefsck.web;

import java.util.function.LongSupplier;

/** A bucket of permits that refills at a steady rate. */
final class Rate {
  private final Need need;
  private final LongSupplier nanos;
  private double permits;
  private long filledAt;

  Rate(Need need, LongSupplier nanos) {
    this.need = need;
    this.nanos = nanos;
    this.permits = need.burst;
    this.filledAt = nanos.getAsLong();
  }

  synchronized boolean tryTake() {
    long now = nanos.getAsLong();
    permits = Math.min(need.burst, permits + (now - filledAt) / 1e9 * need.perSecond);
    filledAt = now;
    if (permits < 1) {
      return false;
    }
    permits--;
    return true;
  }
}

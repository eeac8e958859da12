package io.icefsck.service;

import io.icefsck.output.Log;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Repeats a step on a thread of its own. It goes by elapsed time, so the clock may jump. */
final class Rounds implements AutoCloseable {
  private final Semaphore bell = new Semaphore(0);
  private final Thread thread;
  private volatile boolean closed;

  Rounds(String name, Supplier<Duration> period, Runnable step) {
    thread = CheckQueue.thread(() -> repeat(period, step), name);
  }

  void start() {
    thread.start();
  }

  /** Runs the step now, or as soon as it has ended. */
  void wake() {
    bell.release();
  }

  @Override
  public void close() {
    closed = true;
    thread.interrupt();
  }

  private void repeat(Supplier<Duration> period, Runnable step) {
    while (!closed) {
      long start = System.nanoTime();
      try {
        step.run();
      } catch (RuntimeException | OutOfMemoryError e) {
        if (!closed) {
          Log.bug(e);
        }
      }
      try {
        long left = period.get().toNanos() - (System.nanoTime() - start);
        if (bell.tryAcquire(left, TimeUnit.NANOSECONDS)) {
          bell.drainPermits();
        }
      } catch (InterruptedException e) {
        return;
      }
    }
  }
}

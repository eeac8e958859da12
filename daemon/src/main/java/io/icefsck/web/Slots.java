package io.icefsck.web;

import io.icefsck.finding.Words;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.function.Supplier;

/** Bounds how many pieces of work run at once, and for how long. None waits for a turn. */
final class Slots {
  private final Executor threads;
  private final IntSupplier most;
  private final Duration timeout;
  private final AtomicInteger running = new AtomicInteger();

  Slots(Executor threads, IntSupplier most, Duration timeout) {
    this.threads = threads;
    this.most = most;
    this.timeout = timeout;
  }

  /** Work that outlasts its time is interrupted, and keeps its slot until it has really ended. */
  <T> T run(Supplier<T> work) {
    int limit = most.getAsInt();
    if (running.getAndUpdate(count -> count < limit ? count + 1 : count) >= limit) {
      throw new Refusal(429, "The daemon is busy with other requests like this. Try again soon.");
    }
    FutureTask<T> task = new FutureTask<>(work::get);
    CountDownLatch ended = new CountDownLatch(1);
    threads.execute(
        () -> {
          task.run();
          running.decrementAndGet();
          ended.countDown();
        });
    try {
      if (!ended.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
        throw new Refusal(
            504,
            "No answer in " + Words.duration(timeout) + ". The command line has no time limit.");
      }
      return task.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new Refusal(503, "The daemon is stopping.");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } finally {
      task.cancel(true);
    }
  }
}

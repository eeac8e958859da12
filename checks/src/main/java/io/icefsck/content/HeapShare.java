package io.icefsck.content;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** Lets only so many large files be decoded at once that together they take half the heap. */
final class HeapShare {
  private static final long HEAP_BYTES = Math.min(Runtime.getRuntime().maxMemory(), 1L << 40);

  /** How much of a row group one pass should hold. The one before it is not yet freed. */
  static final long PASS_BYTES = Math.min(HEAP_BYTES / 16, 128 << 20);

  private static final Semaphore KIBIBYTES = new Semaphore((int) (HEAP_BYTES / 2 / 1024), true);

  private HeapShare() {}

  static <T> T whileHolding(long fileBytes, Supplier<T> work) {
    int share = (int) (2 * Math.min(fileBytes, PASS_BYTES) / 1024);
    try {
      KIBIBYTES.acquire(share);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The work was interrupted.");
    }
    try {
      return work.get();
    } finally {
      KIBIBYTES.release(share);
    }
  }
}

package io.icefsck.content;

import io.icefsck.avro.AvroLimitException;
import io.icefsck.avro.MalformedAvroException;
import java.io.EOFException;
import java.io.IOException;
import java.util.concurrent.CancellationException;

/** Runs library code over a file, and sorts its failures: storage's, the file's, or our limits. */
final class Decoding {
  private static final int MAX_DETAIL_CHARS = 160;

  @FunctionalInterface
  interface Step<T> {
    T run() throws IOException;
  }

  private Decoding() {}

  /**
   * For a step that fails only on bad bytes.
   *
   * @param fault what a failure shows, such as "its footer does not decode"
   */
  static <T> T decode(StoredInput input, String fault, Step<T> step) {
    return run(input, fault, true, step);
  }

  /** For a step that fits readers to a schema, where a failure shows only what they lack. */
  static <T> T prepare(StoredInput input, Step<T> step) {
    return run(input, "its schema is not supported", false, step);
  }

  private static <T> T run(StoredInput input, String fault, boolean provesDamage, Step<T> step) {
    T result;
    try {
      result = step.run();
    } catch (IOException
        | RuntimeException
        | LinkageError
        | AssertionError
        | VirtualMachineError e) {
      input.rethrowStorageFailure();
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("The work was interrupted.");
      }
      throw sort(e, fault, provesDamage);
    }
    input.rethrowStorageFailure();
    return result;
  }

  private static UnreadableFileException sort(Throwable failure, String fault, boolean damage) {
    Throwable root = failure;
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      root = cause;
      if (cause instanceof UnreadableFileException sorted) {
        return sorted;
      }
      if (cause instanceof MalformedAvroException) {
        return UnreadableFileException.corrupt(detail(cause), failure);
      }
      if (cause instanceof AvroLimitException) {
        return UnreadableFileException.beyondUs(detail(cause), failure);
      }
      if (cause instanceof VirtualMachineError) {
        // A garbled length and a huge value look alike from here.
        return UnreadableFileException.beyondUs(
            "it asks for more memory than there is; if a higher -Xmx in JAVA_OPTS does not help,"
                + " it is probably damaged",
            failure);
      }
      if (cause instanceof LinkageError || cause instanceof ClassNotFoundException) {
        return UnreadableFileException.beyondUs(
            "a codec that it needs does not load (" + detail(cause) + ")", failure);
      }
    }
    String clause = fault + " (" + detail(root) + ")";
    return damage
        ? UnreadableFileException.corrupt(clause, failure)
        : UnreadableFileException.beyondUs(clause, failure);
  }

  private static String detail(Throwable cause) {
    String message = cause instanceof EOFException ? "the bytes end too soon" : cause.getMessage();
    String line =
        message == null ? cause.getClass().getSimpleName() : message.lines().findFirst().orElse("");
    return line.length() > MAX_DETAIL_CHARS ? line.substring(0, MAX_DETAIL_CHARS) + "…" : line;
  }
}

package io.icefsck.content;

import org.jspecify.annotations.Nullable;

/**
 * Storage gave a file's bytes, but they did not give rows. A failure of storage itself is always a
 * {@link io.icefsck.storage.StorageException}, never this.
 */
public final class UnreadableFileException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean corrupt;

  private UnreadableFileException(boolean corrupt, String clause, @Nullable Throwable cause) {
    super(clause, cause);
    this.corrupt = corrupt;
  }

  static UnreadableFileException corrupt(String clause) {
    return corrupt(clause, null);
  }

  static UnreadableFileException corrupt(String clause, @Nullable Throwable cause) {
    return new UnreadableFileException(true, clause, cause);
  }

  static UnreadableFileException beyondUs(String clause) {
    return beyondUs(clause, null);
  }

  static UnreadableFileException beyondUs(String clause, @Nullable Throwable cause) {
    return new UnreadableFileException(false, clause, cause);
  }

  static UnreadableFileException encrypted() {
    return beyondUs("it is encrypted");
  }

  /** False if the file may be sound: encrypted, unsupported or too large for the heap. */
  public boolean isCorrupt() {
    return corrupt;
  }

  /** Why, such as "it is encrypted". */
  public String clause() {
    return String.valueOf(getMessage());
  }
}

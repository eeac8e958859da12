package io.icefsck.report;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A table's orphan verdict. The files themselves are findings. */
public record Orphans(Status status, @Nullable String reason, long files, long bytes) {

  /** Whether the numbers mean anything. */
  public enum Status {
    CHECKED,
    /** The set of needed files is not surely complete. */
    WITHHELD,
    /** Storage was not looked at, at this depth. */
    SKIPPED;

    public String id() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public static Orphans withheld(String reason) {
    return new Orphans(Status.WITHHELD, reason, 0, 0);
  }
}

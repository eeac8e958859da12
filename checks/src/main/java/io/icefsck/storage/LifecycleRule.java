package io.icefsck.storage;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A bucket's lifecycle rule, as far as it touches the current versions of files.
 *
 * @param prefix how the locations that it covers start, as in {@code s3://bucket/logs}; a plain
 *     string prefix, which need not end at a slash
 * @param tags what a file must be tagged with
 * @param largerThan and {@code smallerThan} bound a file's size, both exclusive
 */
public record LifecycleRule(
    String id,
    boolean enabled,
    String prefix,
    Map<String, String> tags,
    long largerThan,
    long smallerThan,
    List<Action> actions) {

  /**
   * One step of a rule, due so many {@code days} after a file was written, or else from a {@code
   * date} on.
   *
   * @param storageClass where it moves files; null if it deletes them
   * @param leastSize S3 moves no smaller file
   */
  public record Action(
      @Nullable String storageClass, int days, @Nullable Instant date, long leastSize) {

    private boolean harms(StoredFile file) {
      return storageClass == null
          || (needsRestore(storageClass)
              && file.archiveClass() == null
              && file.size() >= leastSize);
    }

    private Effect on(StoredFile file) {
      Instant written = Instant.ofEpochMilli(file.modifiedMillis());
      if (date != null) {
        return new Effect(date.isAfter(written) ? date : written, storageClass);
      }
      // S3 rounds up to the next midnight, UTC.
      Instant due = written.truncatedTo(ChronoUnit.DAYS).plus(days + 1L, ChronoUnit.DAYS);
      return new Effect(due, storageClass);
    }
  }

  /**
   * When a file stops being readable.
   *
   * @param archiveClass where it is moved; null if it is deleted
   */
  public record Effect(Instant due, @Nullable String archiveClass) {
    public boolean deletes() {
      return archiveClass == null;
    }
  }

  /** The first harm that this rule does to a file without tags. */
  public Optional<Effect> effectOn(StoredFile file) {
    return effectOn(file, Map.of());
  }

  /** The first harm that this rule does to a file; moves to a readable class are none. */
  public Optional<Effect> effectOn(StoredFile file, Map<String, String> fileTags) {
    boolean covered =
        enabled
            && file.location().text().startsWith(prefix)
            && file.size() > largerThan
            && file.size() < smallerThan
            && fileTags.entrySet().containsAll(tags.entrySet());
    if (!covered) {
      return Optional.empty();
    }
    return actions.stream()
        .filter(action -> action.harms(file))
        .map(action -> action.on(file))
        .min(Comparator.comparing(Effect::due).thenComparing(effect -> !effect.deletes()));
  }

  /** Whether a file of this storage class cannot be read as it is. */
  public static boolean needsRestore(@Nullable String storageClass) {
    return "GLACIER".equals(storageClass) || "DEEP_ARCHIVE".equals(storageClass);
  }
}

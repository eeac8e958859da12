package io.icefsck.expiry;

import io.icefsck.finding.Words;
import io.icefsck.settings.ExpiryArguments;
import io.icefsck.tree.Metadata;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The retention that an expiry run applies wherever a ref sets none of its own.
 *
 * @param before a fixed cut-off, which takes the place of {@code maxAgeMillis}
 * @param maxRefAgeMillis {@link Long#MAX_VALUE} for no limit
 * @param refusal why Iceberg would not run at all, as a clause
 */
public record Policy(
    long maxAgeMillis,
    @Nullable Instant before,
    Origin ageOrigin,
    int keep,
    Origin keepOrigin,
    long maxRefAgeMillis,
    @Nullable String refusal) {

  public static final String MAX_AGE = "history.expire.max-snapshot-age-ms";
  public static final String MIN_SNAPSHOTS = "history.expire.min-snapshots-to-keep";
  public static final String MAX_REF_AGE = "history.expire.max-ref-age-ms";
  public static final List<String> PROPERTIES = List.of(MAX_AGE, MIN_SNAPSHOTS, MAX_REF_AGE);

  private static final long DEFAULT_AGE_MILLIS = Duration.ofDays(5).toMillis();

  /** Where a setting comes from. */
  public enum Origin {
    DEFAULT("Iceberg's default"),
    PROPERTY("table property"),
    ARGUMENT("argument");

    private final String words;

    Origin(String words) {
      this.words = words;
    }
  }

  /** The job's arguments win over the table's properties, and those over Iceberg's defaults. */
  public static Policy of(Metadata metadata, ExpiryArguments arguments) {
    Map<String, String> properties = metadata.properties();
    Duration olderThan = arguments.olderThan();
    Integer retainLast = arguments.retainLast();
    List<String> unparsable = unparsable(properties);
    String refusal =
        !metadata.gcEnabled()
            ? "gc.enabled is not true"
            : unparsable.isEmpty() ? null : unparsable.get(0) + " is not a whole number";
    return new Policy(
        olderThan != null ? olderThan.toMillis() : number(properties, MAX_AGE, DEFAULT_AGE_MILLIS),
        arguments.before(),
        origin(olderThan != null || arguments.before() != null, properties.containsKey(MAX_AGE)),
        retainLast != null ? retainLast : (int) number(properties, MIN_SNAPSHOTS, 1),
        origin(retainLast != null, properties.containsKey(MIN_SNAPSHOTS)),
        number(properties, MAX_REF_AGE, Long.MAX_VALUE),
        refusal);
  }

  /** The retention properties whose values make Iceberg's expiry throw, whatever its arguments. */
  public static List<String> unparsable(Map<String, String> properties) {
    return PROPERTIES.stream()
        .filter(key -> properties.containsKey(key) && parse(key, properties.get(key)) == null)
        .toList();
  }

  /** A run at this time keeps, by age, the snapshots from the returned time on. */
  public long cutoff(long runMillis) {
    return before != null ? before.toEpochMilli() : runMillis - maxAgeMillis;
  }

  public Policy withCutoff(Instant other) {
    return new Policy(
        maxAgeMillis, other, Origin.ARGUMENT, keep, keepOrigin, maxRefAgeMillis, refusal);
  }

  public Policy withKeep(int other) {
    return new Policy(
        maxAgeMillis, before, ageOrigin, other, Origin.ARGUMENT, maxRefAgeMillis, refusal);
  }

  /** "older than 5 days (Iceberg's default), but the last 1 (Iceberg's default)". */
  public String describe() {
    if (refusal != null) {
      return "nothing expires, because " + refusal;
    }
    String age =
        before != null ? before.toString() : Words.duration(Duration.ofMillis(maxAgeMillis));
    String refs =
        maxRefAgeMillis == Long.MAX_VALUE
            ? ""
            : ", refs last " + Words.duration(Duration.ofMillis(maxRefAgeMillis));
    return "older than %s (%s), retain last %s (%s)%s"
        .formatted(age, ageOrigin.words, keep, keepOrigin.words, refs);
  }

  private static Origin origin(boolean argument, boolean property) {
    return argument ? Origin.ARGUMENT : property ? Origin.PROPERTY : Origin.DEFAULT;
  }

  private static long number(Map<String, String> properties, String key, long otherwise) {
    Long value = parse(key, properties.get(key));
    return value == null ? otherwise : value;
  }

  private static @Nullable Long parse(String key, @Nullable String value) {
    ToLongFunction<String> parser = key.equals(MIN_SNAPSHOTS) ? Integer::parseInt : Long::parseLong;
    try {
      return value == null ? null : parser.applyAsLong(value);
    } catch (NumberFormatException e) {
      return null;
    }
  }
}

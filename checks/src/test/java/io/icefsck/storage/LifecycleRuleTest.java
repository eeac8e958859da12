package io.icefsck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.storage.LifecycleRule.Effect;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.services.s3.model.GetBucketLifecycleConfigurationResponse;
import software.amazon.awssdk.services.s3.model.LifecycleRule.Builder;
import software.amazon.awssdk.services.s3.model.Transition;

/** From S3's form of a rule to what it does to one file of 1,000 bytes. */
@SuppressWarnings("BadImport") // The SDK's LifecycleRule shares its name with ours.
class LifecycleRuleTest {
  private static final Instant WRITTEN = Instant.parse("2026-01-15T10:30:00Z");
  private static final StoredFile FILE =
      new StoredFile(Location.of("s3://b/wh/t/a.parquet"), 1_000, WRITTEN.toEpochMilli());
  private static final Consumer<Builder> DELETE = rule -> rule.expiration(when -> when.days(3));

  private String smallFiles = "varies_by_storage_class";

  @Test
  void daysRoundUpToMidnightAndADateHoldsFromThenOn() {
    Instant later = Instant.parse("2027-01-01T00:00:00Z");

    assertThat(effect(DELETE)).contains(new Effect(Instant.parse("2026-01-19T00:00:00Z"), null));
    assertThat(effect(rule -> rule.expiration(when -> when.date(later))))
        .contains(new Effect(later, null));
    assertThat(effect(rule -> rule.expiration(when -> when.date(Instant.EPOCH))))
        .contains(new Effect(WRITTEN, null));
  }

  @Test
  @SuppressWarnings("deprecation")
  void everyPartOfTheFilterMustMatch() {
    assertThat(deleting(rule -> rule.status("Disabled"))).isEmpty();
    assertThat(deleting(rule -> rule.filter(f -> f.prefix("wh/t/a")))).isPresent();
    assertThat(deleting(rule -> rule.filter(f -> f.prefix("logs/")))).isEmpty();
    assertThat(deleting(rule -> rule.prefix("logs/"))).isEmpty();
    assertThat(deleting(rule -> rule.filter(f -> f.objectSizeGreaterThan(999L)))).isPresent();
    assertThat(deleting(rule -> rule.filter(f -> f.objectSizeGreaterThan(1_000L)))).isEmpty();
    assertThat(deleting(r -> r.filter(f -> f.and(a -> a.prefix("wh").objectSizeLessThan(1_000L)))))
        .isEmpty();
  }

  @Test
  void aTagFilterSparesFilesWithoutTheTag() {
    LifecycleRule rule =
        rule(DELETE.andThen(r -> r.filter(f -> f.tag(tag -> tag.key("state").value("deleted")))));

    assertThat(rule.effectOn(FILE)).isEmpty();
    assertThat(rule.effectOn(FILE, Map.of("state", "deleted", "team", "a"))).isPresent();
  }

  @Test
  void housekeepingAndReadableClassesDoNoHarm() {
    assertThat(
            effect(
                rule ->
                    rule.noncurrentVersionExpiration(old -> old.noncurrentDays(1))
                        .abortIncompleteMultipartUpload(upload -> upload.daysAfterInitiation(1))
                        .expiration(when -> when.expiredObjectDeleteMarker(true))
                        .transitions(move("STANDARD_IA", 30), move("GLACIER_IR", 60))))
        .isEmpty();
  }

  @Test
  void theFirstHarmCountsAndSmallFilesMayNotMove() {
    Consumer<Builder> archive = rule -> rule.transitions(move("DEEP_ARCHIVE", 1));
    assertThat(deleting(archive)).map(Effect::archiveClass).contains("DEEP_ARCHIVE");

    smallFiles = "all_storage_classes_128K";
    assertThat(effect(archive)).isEmpty();
    assertThat(effect(archive.andThen(r -> r.filter(f -> f.objectSizeGreaterThan(1L)))))
        .isPresent();
  }

  private static Transition move(String storageClass, int days) {
    return Transition.builder().storageClass(storageClass).days(days).build();
  }

  private Optional<Effect> deleting(Consumer<Builder> more) {
    return effect(DELETE.andThen(more));
  }

  private Optional<Effect> effect(Consumer<Builder> parts) {
    return rule(parts).effectOn(FILE);
  }

  private LifecycleRule rule(Consumer<Builder> parts) {
    Builder rule = software.amazon.awssdk.services.s3.model.LifecycleRule.builder();
    parts.accept(rule.status("Enabled"));
    var answer =
        GetBucketLifecycleConfigurationResponse.builder()
            .rules(rule.build())
            .transitionDefaultMinimumObjectSize(smallFiles);
    return S3Answers.rules(new Location("s3://b/"), answer.build()).get(0);
  }
}

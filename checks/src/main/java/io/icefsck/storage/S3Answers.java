package io.icefsck.storage;

import io.icefsck.storage.LifecycleRule.Action;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.s3.model.DeleteMarkerEntry;
import software.amazon.awssdk.services.s3.model.ExpirationStatus;
import software.amazon.awssdk.services.s3.model.GetBucketLifecycleConfigurationResponse;
import software.amazon.awssdk.services.s3.model.HeadObjectResponse;
import software.amazon.awssdk.services.s3.model.LifecycleExpiration;
import software.amazon.awssdk.services.s3.model.LifecycleRuleAndOperator;
import software.amazon.awssdk.services.s3.model.LifecycleRuleFilter;
import software.amazon.awssdk.services.s3.model.ListObjectVersionsResponse;
import software.amazon.awssdk.services.s3.model.ObjectVersion;
import software.amazon.awssdk.services.s3.model.S3Object;
import software.amazon.awssdk.services.s3.model.Tag;
import software.amazon.awssdk.services.s3.model.Transition;
import software.amazon.awssdk.services.s3.model.TransitionDefaultMinimumObjectSize;

/** Turns the SDK's answers into this package's records. */
final class S3Answers {
  private static final long LEAST_SIZE_TO_MOVE = 128 * 1024;

  private S3Answers() {}

  static StoredFile file(Location location, HeadObjectResponse head) throws IOException {
    if (head.contentLength() == null || head.lastModified() == null) {
      throw new IOException("the answer is not an object");
    }
    String archive = null;
    if (head.archiveStatusAsString() != null) {
      archive = "INTELLIGENT_TIERING " + head.archiveStatusAsString();
    } else if (LifecycleRule.needsRestore(head.storageClassAsString())
        && !String.valueOf(head.restore()).contains("expiry-date")) {
      archive = head.storageClassAsString();
    }
    return new StoredFile(
        location, head.contentLength(), millis(head.lastModified()), head.eTag(), archive, null);
  }

  static StoredFile file(Location location, S3Object object) {
    boolean restored =
        object.restoreStatus() != null && object.restoreStatus().restoreExpiryDate() != null;
    String storageClass = object.storageClassAsString();
    return new StoredFile(
        location,
        Objects.requireNonNullElse(object.size(), 0L),
        millis(object.lastModified()),
        object.eTag(),
        LifecycleRule.needsRestore(storageClass) && !restored ? storageClass : null,
        null);
  }

  static Optional<DeletedVersion> deletedVersion(String key, ListObjectVersionsResponse versions) {
    Optional<DeleteMarkerEntry> marker =
        versions.deleteMarkers().stream()
            .filter(entry -> entry.key().equals(key) && Boolean.TRUE.equals(entry.isLatest()))
            .findFirst();
    return marker.flatMap(
        newest ->
            versions.versions().stream()
                .filter(version -> version.key().equals(key))
                .max(Comparator.comparing(ObjectVersion::lastModified))
                .map(
                    version ->
                        new DeletedVersion(
                            version.versionId(),
                            version.size(),
                            newest.versionId(),
                            millis(newest.lastModified()))));
  }

  /** The rules of the bucket at {@code root}, which ends in a slash. */
  static List<LifecycleRule> rules(Location root, GetBucketLifecycleConfigurationResponse answer) {
    boolean sparesSmallFiles =
        answer.transitionDefaultMinimumObjectSize()
            == TransitionDefaultMinimumObjectSize.ALL_STORAGE_CLASSES_128_K;
    return answer.rules().stream().map(rule -> rule(root, rule, sparesSmallFiles)).toList();
  }

  @SuppressWarnings("deprecation") // Old rules keep their prefix outside the filter.
  private static LifecycleRule rule(
      Location root,
      software.amazon.awssdk.services.s3.model.LifecycleRule rule,
      boolean sparesSmallFiles) {
    LifecycleRuleFilter one =
        Objects.requireNonNullElse(rule.filter(), LifecycleRuleFilter.builder().build());
    LifecycleRuleAndOperator all =
        Objects.requireNonNullElse(one.and(), LifecycleRuleAndOperator.builder().build());
    Optional<Long> larger = either(one.objectSizeGreaterThan(), all.objectSizeGreaterThan());
    Optional<Long> smaller = either(one.objectSizeLessThan(), all.objectSizeLessThan());
    // A size filter of the rule's own replaces the bucket's default.
    long least = sparesSmallFiles && larger.isEmpty() && smaller.isEmpty() ? LEAST_SIZE_TO_MOVE : 0;
    List<Action> actions = new ArrayList<>();
    LifecycleExpiration expiry = rule.expiration();
    if (expiry != null && (expiry.date() != null || days(expiry.days()) > 0)) {
      actions.add(new Action(null, days(expiry.days()), expiry.date(), 0));
    }
    for (Transition move : rule.transitions()) {
      String storageClass = String.valueOf(move.storageClassAsString());
      actions.add(new Action(storageClass, days(move.days()), move.date(), least));
    }
    return new LifecycleRule(
        Objects.toString(rule.id(), ""),
        rule.status() == ExpirationStatus.ENABLED,
        root + either(all.prefix(), one.prefix()).orElse(Objects.toString(rule.prefix(), "")),
        Stream.concat(Stream.ofNullable(one.tag()), all.tags().stream())
            .collect(
                Collectors.toMap(Tag::key, tag -> Objects.toString(tag.value(), ""), (a, b) -> a)),
        larger.orElse(-1L),
        smaller.filter(size -> size > 0).orElse(Long.MAX_VALUE),
        actions);
  }

  private static <T> Optional<T> either(@Nullable T first, @Nullable T second) {
    return Optional.ofNullable(first == null ? second : first);
  }

  private static int days(@Nullable Integer days) {
    return days == null ? 0 : days;
  }

  /** Whole seconds, because HEAD knows no finer time and must agree with a listing. */
  private static long millis(Instant time) {
    return time.getEpochSecond() * 1000;
  }
}

package io.icefsck.storage;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.storage.StorageException.Kind;
import io.icefsck.testing.FaultProxy;
import io.icefsck.testing.FaultProxy.Fault;
import io.icefsck.testing.TestS3;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("server")
class S3StorageTest extends StorageContract {
  private final TestS3 s3 = TestS3.seaweed();

  @BeforeEach
  void open() {
    storage = new RoutedStorage(s3.reader());
    root = Location.of(s3.newFolder());
  }

  @Override
  void write(Location file, byte[] bytes) {
    s3.put(file.text(), bytes);
  }

  @Test
  void leavesOutFolderMarkers() {
    file("data/", "");
    file("metadata_$folder$", "");
    Location real = file("data/real", "x");

    assertThat(listed(storage, root)).extracting(StoredFile::location).containsExactly(real);
    assertThat(storage.children(root).files()).isEmpty();
  }

  @Test
  void aMissingBucketIsNotAnAbsentFile() {
    Location file = Location.of("s3://no-such-bucket/a/b");
    try (Storage admin = new RoutedStorage(s3.writer())) {
      assertThat(
              List.of(
                  failure(() -> admin.stat(file)),
                  failure(() -> admin.read(file, 10)),
                  failure(() -> listed(admin, file))))
          .allMatch(e -> e.kind() == Kind.UNAVAILABLE && e.reason().contains("no such bucket"));
    }
  }

  @Test
  void wrongKeysAreDeniedEvenForAFileThatIsAbsent() {
    Map<String, String> properties = s3.reader();
    properties.put("s3.secret-access-key", "not-the-secret");
    try (Storage denied = new RoutedStorage(properties)) {
      assertThat(
              List.of(
                  failure(() -> denied.stat(root.child("gone"))),
                  failure(() -> listed(denied, root))))
          .allMatch(e -> e.kind() == Kind.DENIED && !e.reason().contains("not-the-secret"));
    }
  }

  @Test
  void aBucketsOwnPropertiesWin() {
    Location here = file("here", "seaweed");
    TestS3 other = TestS3.moto();
    String bucket = "with.dots";
    other.admin().createBucket(request -> request.bucket(bucket));
    other.put("s3://with.dots/there", new byte[3]);
    Map<String, String> properties = other.reader();
    properties.put("s3.session-token", "only-for-the-general-keys");
    s3.reader().forEach((key, value) -> properties.put("bucket.lake." + key, value));

    try (Storage both = new RoutedStorage(properties)) {
      assertThat(both.read(here, 10)).hasSize(7);
      assertThat(both.read(Location.of("s3://with.dots/there"), 10)).hasSize(3);
    }
  }

  @Test
  void splitsALargeListingAndLosesNothing() {
    List<Location> files =
        IntStream.range(0, 3_100)
            .parallel()
            .mapToObj(i -> file("data/day=" + i % 124 + (i % 500 == 0 ? "-" : "/") + i, ""))
            .toList();

    assertThat(listed(storage, root).stream().map(StoredFile::location).sorted().toList())
        .isEqualTo(files.stream().sorted().toList());
  }

  @ParameterizedTest
  @CsvSource({
    "FORBIDDEN, DENIED, 1, s3:GetObject",
    "INTERNAL_ERROR, UNAVAILABLE, 3, HTTP 500",
    "SLOW_DOWN, UNAVAILABLE, 3, s3.max-requests-per-second",
    "RESET, UNAVAILABLE, 3, no whole answer",
    "STALL, UNAVAILABLE, 3, timed out",
    "CUT_BODY, UNAVAILABLE, 3, no whole answer"
  })
  void namesAFaultThatLasts(Fault fault, Kind kind, int attempts, String words) {
    Location file = file("file", "0123456789");
    try (FaultProxy proxy = new FaultProxy(s3.endpoint()).inject(1, 1, fault)) {
      Map<String, String> properties = proxy.route(s3.reader());
      properties.put("s3.retry.num-retries", "2");
      try (Storage faulty = new RoutedStorage(properties)) {
        StorageException failure = failure(() -> faulty.read(file, 10));

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.reason()).contains(words, file.text()).doesNotContain("\n");
        assertThat(proxy.requests()).isEqualTo(Map.of("GET", attempts));
      }
    }
  }

  @Test
  void underFaultsAnAnswerIsRightOrWithheld() {
    byte[] content = new byte[20_000];
    new Random(1).nextBytes(content);
    Location file = root.child("big");
    write(file, content);
    IntStream.range(0, 9).forEach(i -> file("part/" + i, "x"));
    List<Kind> withheld = new ArrayList<>();

    try (FaultProxy proxy = new FaultProxy(s3.endpoint()).inject(7, 0.3);
        Storage faulty = new RoutedStorage(proxy.route(s3.reader()))) {
      List<Runnable> questions =
          List.of(
              () -> assertThat(faulty.read(file, 20_000)).isEqualTo(content),
              () -> assertThat(faulty.readRange(file, 15_000, 9_000)).hasSize(5_000),
              () -> assertThat(faulty.stat(file)).isEqualTo(storage.stat(file)),
              () -> assertThat(faulty.stat(root.child("gone"))).isEqualTo(Optional.empty()),
              () -> assertThat(listed(faulty, root)).hasSize(10));
      for (int i = 0; i < 150; i++) {
        try {
          questions.get(i % questions.size()).run();
        } catch (StorageException e) {
          withheld.add(e.kind());
        }
      }

      assertThat(proxy.injected()).isGreaterThan(40);
      assertThat(proxy.requests()).containsOnlyKeys("GET", "HEAD");
    }
    assertThat(withheld).hasSizeBetween(1, 30).isSubsetOf(Kind.DENIED, Kind.UNAVAILABLE);
  }
}

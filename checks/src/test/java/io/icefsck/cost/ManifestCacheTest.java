package io.icefsck.cost;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icefsck.finding.FindingType;
import io.icefsck.finding.SetupException;
import io.icefsck.report.TableReport;
import io.icefsck.report.Verdict;
import io.icefsck.settings.ScanOptions;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("server")
class ManifestCacheTest extends S3LakeTestBase {
  private final Clock still = Clock.fixed(Instant.now(), ZoneOffset.UTC);

  @Test
  void anUnchangedTableCostsNoManifestAfterARestartAndACommitOnlyItsOwn() {
    TestTable table = tableOf("db.t", 4);
    TableReport cold = check(table);
    assertThat(manifestReads()).hasSize(8);

    TableReport warm = check(table);
    assertThat(manifestReads()).isEmpty();
    assertThat(warm.state()).isEqualTo(cold.state());
    assertThat(warm.verdict()).isEqualTo(Verdict.OK);
    assertThat(requests(warm, "list")).isEqualTo(2).isEqualTo(listings().size());
    assertThat(requests(warm, "get") + requests(warm, "head") + 2)
        .isEqualTo(proxy.seen(".*").size());

    table.append(9, 9);
    check(table);
    assertThat(manifestReads().stream().map(S3LakeTestBase::name))
        .containsExactlyInAnyOrder(name(table.manifestList()), name(table.newestManifest()));
  }

  @Test
  void damageToACachedFileShowsAndIsNotKept() throws IOException {
    TestTable table = tableOf("db.t", 2);
    String manifest = table.newestManifest();
    byte[] sound = s3.get(manifest);
    check(table);

    byte[] garbled = sound.clone();
    Arrays.fill(garbled, garbled.length - 40, garbled.length, (byte) 7);
    s3.put(manifest, garbled);
    assertThat(types(check(table))).containsExactly(FindingType.UNREADABLE_MANIFEST);
    assertThat(items()).hasSize(3);

    s3.put(manifest, sound);
    assertThat(types(check(table))).isEmpty();
    s3.delete(manifest);
    assertThat(types(check(table))).containsExactly(FindingType.MISSING_MANIFEST);
  }

  @Test
  void aSecondLookAtAnEntryIsServedToo() {
    TestTable table = tableOf("db.t", 1);
    s3.delete(table.append(5, 5).location());
    check(table);

    assertThat(types(check(table))).containsExactly(FindingType.MISSING_DATA_FILE);
    assertThat(manifestReads()).isEmpty();
  }

  @Test
  void aDamagedItemOnlyCostsARequest() throws IOException {
    TestTable table = tableOf("db.t", 2);
    check(table);
    List<Path> items = items();
    byte[] flipped = Files.readAllBytes(items.get(0));
    flipped[flipped.length - 30] ^= 1;
    Files.write(items.get(0), flipped);
    Files.write(items.get(1), new byte[3]);

    assertThat(check(table).verdict()).isEqualTo(Verdict.OK);
    assertThat(manifestReads()).hasSize(2);
  }

  @Test
  void eachItemIsReadAnewOnceAWeekAndNotAllOnOneDay() {
    TestTable table = tableOf("db.t", 6);
    check(table);
    List<String> reads = new ArrayList<>();
    for (int day = 1; day <= 7; day++) {
      Savings later = cache(1 << 20, Clock.offset(still, Duration.ofDays(day)));
      check(table, later, ScanOptions.DEFAULTS);
      assertThat(manifestReads()).hasSizeLessThan(12);
      reads.addAll(manifestReads());
    }
    assertThat(reads).hasSize(12).doesNotHaveDuplicates();
  }

  @Test
  void whatExpiryTakesLeavesTheCache() throws IOException {
    TestTable table = tableOf("db.t", 4);
    check(table);
    table.iceberg().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    check(table);
    assertThat(items()).hasSize(5);
  }

  @Test
  void aFullCacheKeepsWhatItHas() throws IOException {
    TestTable table = tableOf("db.t", 4);
    check(table, cache(20_000, still), ScanOptions.DEFAULTS);
    List<Path> admitted = items();

    TableReport report = check(table, cache(20_000, still), ScanOptions.DEFAULTS);
    assertThat(items()).isEqualTo(admitted).hasSizeBetween(1, 7);
    assertThat(manifestReads()).hasSize(8 - admitted.size());
    assertThat(report.notes()).anyMatch(note -> note.contains("has reached its limit"));
  }

  @Test
  void aFolderThatCannotBeWrittenOnlyCostsRequests() throws IOException {
    Files.writeString(folder.resolve("cache"), "a file in its place");
    TableReport report = check(tableOf("db.t", 1));
    assertThat(report.verdict()).isEqualTo(Verdict.OK);
    assertThat(report.notes()).anyMatch(note -> note.contains("cannot be written to"));
  }

  @Test
  void otherTablesAreReadThroughItToo() {
    TestTable table = tableOf("db.t", 1);
    tableOf("db.other", 2);
    String orphan = table.write(table.orders(7, 7)).location();
    check(table, cache(1 << 20, still), LATER);
    assertThat(manifestReads()).hasSize(6);

    assertThat(orphans(check(table, cache(1 << 20, still), LATER))).containsExactly(orphan);
    assertThat(manifestReads()).isEmpty();
  }

  @Test
  void itNeverLiesInsideATablesFolders() throws IOException {
    Path disk = Files.createDirectory(folder.resolve("disk"));
    try (TestLake local = new TestLake(disk)) {
      Path link = folder.resolve("link");
      Files.createSymbolicLink(
          link, Path.of(local.create("db.t").iceberg().location(), "metadata"));
      assertThatThrownBy(() -> ManifestCache.in(link.resolve("a/b"), 1, still))
          .isInstanceOf(SetupException.class)
          .hasMessageContaining("lies inside the table");
    }

    TestTable table = tableOf("db.t", 1);
    table.iceberg().updateProperties().set("write.data.path", folder.toString()).commit();
    assertThat(check(table).notes()).anyMatch(note -> note.contains("inside a folder of"));
    assertThat(folder.resolve("cache")).doesNotExist();
  }

  private TableReport check(TestTable table) {
    return check(table, cache(1 << 20, still), ScanOptions.DEFAULTS);
  }

  private List<Path> items() throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("cache"))) {
      return all.filter(Files::isRegularFile).sorted().toList();
    }
  }
}

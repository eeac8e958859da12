package io.icefsck.checks.integrity;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Depth;
import io.icefsck.report.Orphans;
import io.icefsck.report.TableReport;
import io.icefsck.settings.ScanOptions;
import io.icefsck.testing.RandomHistory;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class LegalHistoriesTest extends LakeTestBase {
  private static final ScanOptions EVERY_ROW = ScanOptions.DEFAULTS.withDepth(Depth.DATA);

  @ParameterizedTest
  @ValueSource(longs = {1, 5, 6})
  void aRandomLegalHistoryHasNoFault(long seed) {
    assertQuietAsItGrows(seed, 2);
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("manySeeds")
  void manyLongerHistoriesHaveNoFault(long seed) {
    assertQuietAsItGrows(seed, 5);
  }

  static LongStream manySeeds() {
    return LongStream.range(100, 100 + Long.getLong("histories", 90));
  }

  /** Expiry takes away what a check would have seen, so one look at the end is not enough. */
  private void assertQuietAsItGrows(long seed, int looks) {
    RandomHistory history = RandomHistory.write(lake, seed, 0);
    for (int step = 1; step <= 8 * looks; step++) {
      history.step();
      if (step % 8 == 0) {
        TableReport report = history.table().check(EVERY_ROW);
        assertThat(faults(report)).as("%s", history).isEmpty();
        assertThat(report.orphans().status()).as("%s", history).isEqualTo(Orphans.Status.CHECKED);
      }
    }
    assertThat(history.table().read())
        .extracting(row -> row.getField("order_id"))
        .containsExactlyInAnyOrderElementsOf(history.visibleIds());
  }
}

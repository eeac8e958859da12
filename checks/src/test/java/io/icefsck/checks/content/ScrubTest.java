package io.icefsck.checks.content;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Depth;
import io.icefsck.finding.Finding;
import io.icefsck.finding.Measure;
import io.icefsck.report.TableReport;
import io.icefsck.settings.ScanOptions;
import io.icefsck.settings.ScanOptions.Scrub;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How much is read, and what the report says of it. */
class ScrubTest extends ContentFixture {
  private static final int FILES = 12;
  private static final int FILE_BYTES = 1000;

  private final List<String> paths = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({"DATA,0.25,1000000,3", "DATA,1,4500,4", "FOOTERS,1,6000,6", "FOOTERS,1,1,1"})
  void aRollingScrubReadsEachFileOnceARound(Depth depth, double sample, long maxBytes, int each) {
    TestTable table = allCorrupt();
    List<String> found = new ArrayList<>();
    double start = 0.7;

    for (int check = 0; check < FILES / each; check++) {
      Scrub scrub = new Scrub(sample, maxBytes, start);
      TableReport report = table.check(ScanOptions.DEFAULTS.withDepth(depth).withScrub(scrub));
      faults(report).stream().map(Finding::path).forEach(found::add);
      start = measure(report, Measure.SCRUB_POSITION);
      assertThat(measure(report, Measure.SCRUB_READ_BYTES)).isEqualTo(each * FILE_BYTES);
      assertThat(measure(report, Measure.SCRUB_FILES_RATIO)).isEqualTo(each / (double) FILES);
      assertThat(report.notes()).anyMatch(note -> note.contains(each + " of 12 files"));
    }

    assertThat(found).containsExactlyInAnyOrderElementsOf(paths);
  }

  @Test
  void aFileThatManyManifestsNameIsReadOnce() {
    TestTable table = lake.create("db.t", "commit.manifest.min-count-to-merge", "1");
    long bytes = LongStream.range(0, 4).map(id -> table.append(id, id).fileSizeInBytes()).sum();

    TableReport report = check(table, Depth.DATA);

    assertThat(measure(report, Measure.SCRUB_READ_BYTES)).isEqualTo((double) bytes);
    assertThat(measure(report, Measure.SCRUB_BYTES_RATIO)).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc"})
  void footersLeaveTheRowsUnread(String format) {
    TestTable table = lake.create("db.t", FORMAT, format);
    DataFile file =
        table.append(new Random(1).longs(40_000).mapToObj(id -> table.row(id)).toList());

    assertThat(measure(check(table, Depth.FOOTERS), Measure.SCRUB_READ_BYTES)).isEqualTo(65_536);
    assertThat(measure(check(table, Depth.DATA), Measure.SCRUB_READ_BYTES))
        .isBetween(0.99 * file.fileSizeInBytes(), 1.0 * file.fileSizeInBytes());
  }

  private TestTable allCorrupt() {
    TestTable table = lake.create("db.t");
    var append = table.iceberg().newAppend();
    for (int i = 0; i < FILES; i++) {
      DataFile file = table.write(table.orders(i, i));
      Damage.editBytes(file.location(), bytes -> new byte[FILE_BYTES]);
      append.appendFile(describe(table, file).withFileSizeInBytes(FILE_BYTES).build());
      paths.add(file.location());
    }
    append.commit();
    return table;
  }

  private static double measure(TableReport report, Measure measure) {
    return report.measurements().stream()
        .filter(one -> one.measure() == measure)
        .findAny()
        .orElseThrow()
        .value();
  }
}

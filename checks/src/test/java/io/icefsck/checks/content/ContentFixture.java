package io.icefsck.checks.content;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Depth;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Severity;
import io.icefsck.report.TableReport;
import io.icefsck.settings.ScanOptions;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestTable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A lake for each test, with short ways to misdescribe a file and to check it. */
abstract class ContentFixture {
  static final String FORMAT = "write.format.default";

  @TempDir Path folder;
  @AutoClose TestLake lake;

  @BeforeEach
  void createLake() {
    lake = new TestLake(folder);
  }

  static TableReport check(TestTable table, Depth depth) {
    return table.check(ScanOptions.DEFAULTS.withDepth(depth));
  }

  static List<Finding> faults(TableReport report) {
    return report.findings().stream().filter(f -> f.severity() != Severity.INFO).toList();
  }

  static void assertQuiet(TestTable table) {
    assertQuiet(table, Depth.FOOTERS);
    assertQuiet(table, Depth.DATA);
  }

  static void assertQuiet(TestTable table, Depth depth) {
    TableReport report = check(table, depth);
    assertThat(faults(report)).as("%s at depth %s", table.name(), depth).isEmpty();
    assertThat(report.unchecked()).isEmpty();
  }

  /** The one finding, which must be there from this depth on. */
  static Finding only(TestTable table, Depth depth, FindingType type, ContentFile<?> file) {
    TableReport report = check(table, depth);
    assertThat(report.unchecked()).isEmpty();
    assertThat(faults(report)).extracting(Finding::type).containsExactly(type);
    Finding finding = faults(report).get(0);
    assertThat(finding.path()).isEqualTo(file.location());
    return depth == Depth.DATA ? finding : only(table, Depth.DATA, type, file);
  }

  static DataFiles.Builder describe(TestTable table, DataFile file) {
    return DataFiles.builder(table.iceberg().spec()).copy(file);
  }

  static DataFile commit(TestTable table, DataFiles.Builder description) {
    DataFile file = description.build();
    table.iceberg().newAppend().appendFile(file).commit();
    return file;
  }

  static DataFile commitWithBounds(
      TestTable table, DataFile file, int id, ByteBuffer lower, ByteBuffer upper) {
    Metrics metrics =
        new Metrics(
            file.recordCount(), null, null, null, null, Map.of(id, lower), Map.of(id, upper));
    return commit(table, describe(table, file).withMetrics(metrics));
  }
}

package io.icefsck.testing;

import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Severity;
import io.icefsck.report.TableReport;
import io.icefsck.settings.ScanOptions;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a lake of its own on local disk. */
public abstract class LakeTest {
  /** Late enough that every file is old enough to be an orphan, and too early for expiry. */
  protected static final ScanOptions LATER =
      ScanOptions.DEFAULTS.withClock(Clock.offset(Clock.systemUTC(), Duration.ofHours(73)));

  @TempDir protected Path folder;
  protected TestLake lake;

  @BeforeEach
  protected void openLake() {
    lake = new TestLake(folder);
  }

  @AfterEach
  protected void closeLake() {
    lake.close();
  }

  /** A table of Avro files, which are the quickest to write. */
  protected TestTable table(String name, String... properties) {
    String[] all = Arrays.copyOf(properties, properties.length + 2);
    all[properties.length] = "write.format.default";
    all[properties.length + 1] = "avro";
    return lake.create(name, all);
  }

  protected static List<Finding> trouble(TableReport report) {
    return report.findings().stream().filter(f -> f.severity() != Severity.INFO).toList();
  }

  protected static List<String> orphans(TableReport report) {
    return report.findings().stream()
        .filter(finding -> finding.type() == FindingType.ORPHAN_FILE)
        .map(Finding::path)
        .toList();
  }
}

package io.icefsck.checks.content;

import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Words;
import java.util.Optional;

/** Finds files that hold another number of rows than their entry says. */
final class RecordCountCheck implements FileCheck {
  @Override
  public Optional<Finding> run(OpenedFile file) {
    return compare("The file", file.contents().rows(), file.entry().recordCount());
  }

  static Optional<Finding> compare(String subject, long actual, long recorded) {
    // Imported Avro files have -1, for "not counted".
    if (recorded < 0 || recorded == actual) {
      return Optional.empty();
    }
    String message =
        "%s holds %s, but its manifest entry says %s."
            .formatted(subject, Words.count(actual, "row"), Words.number(recorded));
    return Optional.of(
        Finding.of(FindingType.RECORD_COUNT_MISMATCH, message)
            .with("recorded", recorded)
            .with("actual", actual));
  }
}

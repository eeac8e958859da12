package io.icefsck.checks.content;

import io.icefsck.content.Contents;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Words;
import io.icefsck.tree.ManifestEntry;
import java.util.Optional;

/** Finds wrong counts of nulls and NaNs, by which readers skip files and answer count(column). */
final class NullCountCheck implements FileCheck {
  @Override
  public Optional<Finding> run(OpenedFile file) {
    return file.contents().columns().values().stream()
        // Writers differ on whether the members of a null struct count as nulls.
        .filter(column -> file.table().isTopLevel(column.id()))
        .flatMap(column -> check(file, column).stream())
        .findFirst();
  }

  private static Optional<Finding> check(OpenedFile file, Contents.Column column) {
    ManifestEntry entry = file.entry();
    String name = file.table().name(column.id());
    long nulls = entry.nullCounts().of(column.id());
    boolean saidAllNull = nulls >= 0 && nulls == entry.valueCounts().of(column.id());
    long others = column.nulls() < 0 ? -1 : file.contents().rows() - column.nulls();
    return compare(name, "null", column.nulls(), nulls)
        .or(() -> compare(name, "NaN", column.nans(), entry.nanCounts().of(column.id())))
        .or(() -> compare(name, "non-null value", others, saidAllNull ? 0 : -1));
  }

  private static Optional<Finding> compare(String column, String noun, long actual, long recorded) {
    if (actual < 0 || recorded < 0 || actual == recorded) {
      return Optional.empty();
    }
    String message =
        "The column %s holds %s, but its manifest entry counts %s."
            .formatted(column, Words.count(actual, noun), Words.number(recorded));
    return Optional.of(
        Finding.of(FindingType.BOUNDS_MISMATCH, message)
            .with("column", column)
            .with("recorded", recorded)
            .with("actual", actual));
  }
}

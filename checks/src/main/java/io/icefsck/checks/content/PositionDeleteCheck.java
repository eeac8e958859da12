package io.icefsck.checks.content;

import io.icefsck.content.Contents;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.tree.ManifestEntry;
import java.util.Optional;

/** Finds position delete files that name other files than their entry does, or are unsorted. */
final class PositionDeleteCheck implements FileCheck {
  @Override
  public Optional<Finding> run(OpenedFile file) {
    String target = file.entry().referencedDataFile();
    Contents.Column paths = file.contents().columns().get(ManifestEntry.DELETED_FILE_PATH_ID);
    if (target != null && paths != null) {
      for (Object path : paths.extremes()) {
        if (!target.equals(path)) {
          return Optional.of(forAnotherFile("A row of the delete file", path.toString(), target));
        }
      }
    }
    return file.contents().sorted()
        ? Optional.empty()
        : Optional.of(
            Finding.of(
                    FindingType.READER_HAZARD,
                    "The position deletes are not sorted by path and position, so engines that"
                        + " stream them miss some.")
                .advising("Run rewrite_position_delete_files, and upgrade the writer."));
  }

  static Finding forAnotherFile(String subject, String actual, String recorded) {
    String message =
        "%s names %s, but its manifest entry applies it to %s."
            .formatted(subject, actual, recorded);
    return Finding.of(FindingType.BOUNDS_MISMATCH, message)
        .advising("Run the delete again, and upgrade the writer.")
        .with("recorded", recorded)
        .with("actual", actual);
  }
}

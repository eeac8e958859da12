package io.icefsck.checks.content;

import io.icefsck.content.PuffinFile;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.tree.ManifestEntry;
import java.util.Optional;
import org.apache.iceberg.puffin.BlobMetadata;

/** Compares a deletion vector with its manifest entry and with its Puffin footer. */
public final class VectorCheck {
  private VectorCheck() {}

  public static Optional<Finding> run(ManifestEntry entry, PuffinFile.Vector vector) {
    String subject = "The deletion vector at byte " + entry.contentOffset();
    return RecordCountCheck.compare(subject, vector.cardinality(), entry.recordCount())
        .map(finding -> finding.advising("Run the delete again, and upgrade the writer."))
        .or(() -> againstFooter(subject, entry, vector));
  }

  private static Optional<Finding> againstFooter(
      String subject, ManifestEntry entry, PuffinFile.Vector vector) {
    BlobMetadata listed = vector.listed();
    if (listed == null || listed.length() != entry.contentSize()) {
      return Optional.of(
          Finding.of(
                  FindingType.READER_HAZARD,
                  subject + " is whole, but no Puffin footer lists it, which some engines need.")
              .advising("Rewrite the data file that it is for, and upgrade the writer."));
    }
    String actual = listed.properties().get("referenced-data-file");
    String recorded = entry.referencedDataFile();
    // Moving a table rewrites its manifests, and often leaves the footers as they were.
    return actual == null || recorded == null || fileName(actual).equals(fileName(recorded))
        ? Optional.empty()
        : Optional.of(PositionDeleteCheck.forAnotherFile(subject, actual, recorded));
  }

  private static String fileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }
}

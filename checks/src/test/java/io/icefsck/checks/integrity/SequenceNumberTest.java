package io.icefsck.checks.integrity;

import static io.icefsck.finding.FindingType.INVALID_MANIFEST;
import static io.icefsck.finding.FindingType.READER_HAZARD;
import static io.icefsck.finding.FindingType.SEQUENCE_NUMBER_ERROR;
import static io.icefsck.finding.Severity.ERROR;
import static io.icefsck.finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Reach;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestTable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SequenceNumberTest extends LakeTestBase {
  private TestTable table;

  @BeforeEach
  void commitTwice() {
    table = table(3);
    table.append(1, 3);
    table.append(4, 6);
  }

  @Test
  void findsASnapshotAboveTheLastSequenceNumber() {
    Damage.editMetadata(table, root -> root.put("last-sequence-number", 1));

    assertThat(assertOnly(table, SEQUENCE_NUMBER_ERROR, ERROR).reach())
        .isEqualTo(Reach.WHOLE_TABLE);
  }

  @Test
  void findsASnapshotThatIsNotAboveItsParent() {
    editHead(table, head -> head.put("sequence-number", 1));

    assertThat(assertOnly(table, SEQUENCE_NUMBER_ERROR, ERROR).message()).contains("its parent");
  }

  @Test
  void findsAManifestAheadOfItsSnapshot() {
    editListing(table, listed -> listed.put("sequence_number", 9L));

    assertThat(assertOnly(table, SEQUENCE_NUMBER_ERROR, ERROR).path())
        .isEqualTo(table.newestManifest());
  }

  @Test
  void findsACommitThatNumbersAnOldManifestAnew() {
    Damage.editAvro(table.manifestList(), listed -> listed.get(1).put("sequence_number", 2L));

    assertThat(assertOnly(table, SEQUENCE_NUMBER_ERROR, ERROR).message()).contains("from 1 to 2");
  }

  @Test
  void warnsOfAMinimumThatIsTooHigh() {
    table.iceberg().rewriteManifests().clusterBy(file -> 0).commit();
    editListing(table, listed -> listed.put("min_sequence_number", 2L));

    assertOnly(table, SEQUENCE_NUMBER_ERROR, WARNING);
  }

  @Test
  void findsAnExistingEntryWithNoNumber() {
    table.iceberg().rewriteManifests().clusterBy(file -> 0).commit();
    Damage.editManifest(
        table, table.newestManifest(), entries -> entries.get(0).put("sequence_number", null));

    assertOnly(table, SEQUENCE_NUMBER_ERROR, ERROR);
  }

  @Test
  void findsRowIdsThatAreGivenOutTwice() {
    editListing(table, listed -> listed.put("first_row_id", 2L));

    assertThat(assertOnly(table, INVALID_MANIFEST, ERROR).message()).contains("ids from 2");
  }

  @Test
  void warnsOfRowsWithNoIds() {
    editListing(table, listed -> listed.put("first_row_id", null));

    assertOnly(table, READER_HAZARD, WARNING);
  }
}

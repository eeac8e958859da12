package io.icefsck.checks.integrity;

import static io.icefsck.finding.FindingType.MANIFEST_COUNT_MISMATCH;
import static io.icefsck.finding.FindingType.SUMMARY_MISMATCH;
import static io.icefsck.finding.Severity.ERROR;
import static io.icefsck.finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Finding;
import io.icefsck.report.Orphans;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestTable;
import java.util.List;
import org.junit.jupiter.api.Test;

class CountsTest extends LakeTestBase {
  @Test
  void reportsAnInflatedTotalOnceAndWithholdsOrphans() {
    TestTable table = table(2);
    table.append(1, 3);
    table.append(4, 6);
    long culprit = table.head();
    editSummary(table, summary -> summary.put("total-records", "60"));
    table = reloaded(table);
    table.append(7, 9);

    Finding finding = assertOnly(table, SUMMARY_MISMATCH, WARNING);
    assertThat(finding.message()).contains("total-records is 60 where the manifests hold 6");
    assertThat(finding.reach().snapshotIds()).containsExactly(culprit);
    assertOrphansWithheld(table);
  }

  @Test
  void reportsAWriterThatCountsOnlyItsOwnRowsOnMainOnce() {
    TestTable table = table(2);
    table.append(1, 3);
    for (int first : List.of(4, 7)) {
      table.append(first, first + 2);
      editSummary(table, summary -> summary.put("total-records", "3").put("total-data-files", "1"));
      table = reloaded(table);
    }

    assertOnly(table, SUMMARY_MISMATCH, WARNING);
    assertThat(table.check().orphans().status()).isEqualTo(Orphans.Status.CHECKED);
  }

  @Test
  void allowsJavasMiscountOnANewBranchAlsoOnceItIsPublishedAndExpired() {
    TestTable table = table(2);
    table.append(1, 3);
    table.iceberg().newAppend().appendFile(table.write(table.orders(4, 6))).toBranch("b").commit();
    table.iceberg().manageSnapshots().fastForwardBranch("main", "b").removeBranch("b").commit();
    table.append(7, 9);
    assertThat(table.iceberg().currentSnapshot().summary()).containsEntry("total-records", "6");
    assertQuiet(table);

    table.iceberg().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    assertQuiet(table);
  }

  @Test
  void withholdsOrphansWhenAnOldListEndsEarly() {
    TestTable table = table(2);
    table.append(1, 3);
    table.append(4, 6);
    table.iceberg().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
    String list = table.manifestList();
    table.append(7, 9);
    Damage.editAvro(list, listed -> listed.remove(1));

    assertOnly(table, SUMMARY_MISMATCH, WARNING);
    assertOrphansWithheld(table);
  }

  @Test
  void findsAManifestThatReadersSkip() {
    TestTable table = table(2);
    table.append(1, 3);
    editListing(table, listed -> listed.put("added_files_count", 0));

    assertThat(reloaded(table).read()).isEmpty();
    assertThat(assertOnly(table, MANIFEST_COUNT_MISMATCH, ERROR).path())
        .isEqualTo(table.newestManifest());
  }

  @Test
  void onlyWarnsOfRowsCountedUnderTheWrongStatus() {
    TestTable table = table(2);
    table.append(1, 3);
    editListing(table, listed -> listed.put("deleted_rows_count", 3L));

    assertThat(assertOnly(table, MANIFEST_COUNT_MISMATCH, WARNING).message())
        .contains("3 deleted rows where the manifest has 0");
  }

  @Test
  void withholdsOrphansWhenAManifestHasFewerEntriesThanListed() {
    TestTable table = table(2);
    table.append(1, 3);
    Damage.editManifest(table, table.newestManifest(), List::clear);

    assertOnly(table, MANIFEST_COUNT_MISMATCH, WARNING);
    assertOrphansWithheld(table);
  }

  @Test
  void takesAbsentCountsAsUnknown() {
    TestTable table = table(1);
    table.append(1, 3);
    editFile(table, file -> file.put("record_count", -1L));
    editListing(
        table,
        listed ->
            List.of("added_files_count", "existing_files_count").forEach(k -> listed.put(k, null)));

    assertQuiet(table);
  }
}

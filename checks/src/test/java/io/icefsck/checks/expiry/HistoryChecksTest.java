package io.icefsck.checks.expiry;

import static io.icefsck.finding.FindingType.EXPIRY_BREAKS_TIME_TRAVEL;
import static io.icefsck.finding.FindingType.EXPIRY_DROPS_STAGED_WORK;
import static io.icefsck.finding.FindingType.EXPIRY_DROPS_WRITER_STATE;
import static io.icefsck.finding.FindingType.EXPIRY_REMOVES_LAST_GOOD_SNAPSHOT;
import static io.icefsck.finding.FindingType.REF_ABOUT_TO_EXPIRE;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.expiry.Gate;
import io.icefsck.expiry.Policy;
import io.icefsck.finding.Finding;
import io.icefsck.settings.ExpiryArguments;
import io.icefsck.testing.Ages;
import io.icefsck.testing.Damage;
import io.icefsck.tree.Snapshot;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.junit.jupiter.api.Test;

/** The checks on snapshots and refs that somebody still needs. */
class HistoryChecksTest extends ExpiryFixture {
  @Test
  void timeTravelIsBrokenByAPolicyThatKeepsTooLittleButNotOnAYoungTable() {
    commitTimes(3);
    settings = settings.withTimeTravel(Duration.ofDays(7));
    Ages.set(table, 3, 2, 1);
    assertThat(risks()).isEmpty();

    Ages.set(table, 12, 8, 1);
    assertCuredByItsCutoff(onlyRisk(EXPIRY_BREAKS_TIME_TRAVEL));
  }

  @Test
  void aRetentionEqualToThePromiseFailsOnlyWhenCommitsAreFarApart() {
    set(Policy.MAX_AGE, 7 * DAY);
    commitTimes(3);
    settings = settings.withTimeTravel(Duration.ofDays(7));
    Ages.set(table, 6.2, 5.8, 1);
    assertThat(risks()).isEmpty();

    Ages.set(table, 20, 2, 1);
    assertThat(onlyRisk(EXPIRY_BREAKS_TIME_TRAVEL).message()).contains("an older commit");
  }

  @Test
  void aShortPolicyOnAnIdleTableIsReportedUnlessTheCountProtectsIt() {
    commit();
    Ages.set(table, 30);
    settings = settings.withTimeTravel(Duration.ofDays(7));
    assertThat(onlyRisk(EXPIRY_BREAKS_TIME_TRAVEL)).matches(one -> !Gate.isNewHarm(one));

    settings = settings.withExpiry(new ExpiryArguments(null, null, 50));
    assertThat(risks()).isEmpty();
  }

  @Test
  void aHoleInTheMiddleEndsTimeTravelToTheSnapshotsBeforeIt() {
    set(Policy.MAX_AGE, 90 * DAY);
    commit();
    long middle = commit();
    commit();
    expire(middle);
    Ages.set(table, 20, 2);
    settings = settings.withTimeTravel(Duration.ofDays(7));

    assertThat(onlyRisk(EXPIRY_BREAKS_TIME_TRAVEL).message()).contains("only 2 days");

    // As PyIceberg leaves it.
    Damage.editMetadata(
        table, json -> json.withObject("/snapshots/1").remove("parent-snapshot-id"));
    assertThat(onlyRisk(EXPIRY_BREAKS_TIME_TRAVEL).message()).contains("only 2 days");
  }

  @Test
  void anIdleFlinkJobLosesItsMarkerButOneThatWasReplacedNeedsNone() {
    flink("old");
    long marker = flink("new");
    commit();
    Ages.set(table, 10, 2, 1);
    assertThat(risks()).isEmpty();

    Ages.set(table, 10, 9, 1);
    Finding finding = onlyRisk(EXPIRY_DROPS_WRITER_STATE);
    assertThat(finding.reach().snapshotIds()).containsExactly(marker);
    assertThat(finding.evidence()).containsEntry("writer", "new").containsEntry("retain_last", 2);
    assertCuredByItsCutoff(finding);
  }

  @Test
  void jobsThatRanSideBySideEachNeedTheirMarker() {
    flink("a");
    flink("b");
    flink("a");
    Ages.set(table, 10, 9, 1);
    assertThat(onlyRisk(EXPIRY_DROPS_WRITER_STATE).evidence()).containsEntry("writer", "b");
  }

  @Test
  void kafkaConnectIsAtRiskOnlyWhileItIsIdle() {
    set(Policy.MAX_AGE, 60_000);
    commit("kafka.connect.offsets.control.orders", "{\"0\":5}");
    commit();
    Ages.set(table, 0.002, 0.001);
    assertThat(risks()).isEmpty();

    Ages.set(table, 0.5, 0.001);
    assertThat(onlyRisk(EXPIRY_DROPS_WRITER_STATE).message()).contains("Kafka Connect");
  }

  @Test
  void ofTwoStagedSnapshotsWithOneIdTheUnpublishedIsReported() {
    commit();
    long published = stage();
    long forgotten = stage();
    commit();
    table.iceberg().manageSnapshots().cherrypick(published).commit();
    Ages.set(table, 9, 3, 3, 2, 1);
    assertThat(risks()).isEmpty();

    Ages.set(table, 9, 4.6, 4.5, 2, 1);
    Finding finding = onlyRisk(EXPIRY_DROPS_STAGED_WORK);
    assertThat(finding.reach().snapshotIds()).containsExactly(forgotten);
    assertCuredByItsCutoff(finding);
  }

  @Test
  void aStagedSnapshotThatMainMovedToIsPublished() {
    commit();
    long staged = stage();
    table.iceberg().manageSnapshots().cherrypick(staged).commit();
    commit();
    Ages.set(table, 9, 8, 1);
    assertThat(risks()).isEmpty();
  }

  @Test
  void aRefsOwnAgeIsAskedForAndTheTablesIsNot() {
    set(Policy.MAX_REF_AGE, 30 * DAY);
    long old = commit();
    commit();
    table
        .iceberg()
        .manageSnapshots()
        .createTag("audit", old)
        .createTag("brief", old)
        .setMaxRefAgeMs("brief", 29 * DAY)
        .commit();
    Ages.set(table, 27, 1);
    assertThat(risks()).isEmpty();

    Ages.set(table, 29.5, 1);
    assertThat(risks())
        .allMatch(finding -> finding.type() == REF_ABOUT_TO_EXPIRE)
        .extracting(
            one -> one.evidence().get("ref") + " " + one.severity() + " " + Gate.isNewHarm(one))
        .containsExactly("audit WARNING true", "brief INFO false");
  }

  @Test
  void theWayBackOfADamagedHeadMustStay() {
    commit();
    long good = commit();
    DataFile lost = table.append(5, 6);
    Ages.set(table, 10, 4.5, 1);
    assertThat(risks()).isEmpty();

    Damage.delete(lost.location());
    Finding finding = onlyRisk(EXPIRY_REMOVES_LAST_GOOD_SNAPSHOT);
    assertThat(finding.reach().snapshotIds()).containsExactly(good);
    assertCuredByItsCutoff(finding);
  }

  private void commitTimes(int count) {
    IntStream.range(0, count).forEach(i -> commit());
  }

  private long flink(String job) {
    return commit(
        "flink.job-id", job, "flink.operator-id", "sink", "flink.max-committed-checkpoint-id", "1");
  }

  private long stage() {
    var append = table.iceberg().newAppend().appendFile(table.write(table.orders(8, 9)));
    append.set("wap.id", "march").stageOnly().commit();
    List<Snapshot> snapshots = table.tree().history().snapshots();
    return snapshots.get(snapshots.size() - 1).id();
  }
}

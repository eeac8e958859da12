package io.icefsck.checks.expiry;

import static io.icefsck.finding.FindingType.EXPIRY_DELETES_SHARED_FILE;
import static io.icefsck.finding.FindingType.EXPIRY_OVERDUE;
import static io.icefsck.finding.FindingType.MISSING_DATA_FILE;
import static io.icefsck.finding.FindingType.MISSING_DELETE_FILE;
import static io.icefsck.finding.FindingType.REF_PINS_STORAGE;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.expiry.Gate;
import io.icefsck.expiry.Policy;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.settings.ExpiryArguments;
import io.icefsck.settings.TableSettings;
import io.icefsck.settings.Upkeep;
import io.icefsck.testing.Ages;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.junit.jupiter.api.Test;

/** The checks on the files that expiry deletes or leaves, and on its properties. */
class StorageChecksTest extends ExpiryFixture {
  @Test
  void aFileThatAnotherTableReadsIsReported() {
    DataFile file = table.append(1, 2);
    table.iceberg().newDelete().deleteFile(file).commit();
    Ages.set(table, 9, 1);
    assertThat(risks()).isEmpty();

    lake.create("db.clone").iceberg().newAppend().appendFile(file).commit();
    Finding finding = onlyRisk(EXPIRY_DELETES_SHARED_FILE);
    assertThat(finding.path()).isEqualTo(file.location());
    assertThat(Gate.safestCutoff(Instant.now(), List.of(finding))).isNull();
  }

  @Test
  void aFileThatWasDeletedAndAddedAgainIsLostToARealRun() {
    DataFile file = table.append(1, 2);
    table.iceberg().newDelete().deleteFile(file).commit();
    table.iceberg().newAppend().appendFile(file).commit();
    assertForeseen(file.location(), MISSING_DATA_FILE, 10, 9, 1);
  }

  @Test
  void aFileWithTwoSpellingsIsLostToARealRun() {
    DataFile file = table.append(1, 2);
    DataFile respelled =
        DataFiles.builder(table.iceberg().spec())
            .copy(file)
            .withPath("file:" + file.location())
            .build();
    table.iceberg().newOverwrite().deleteFile(file).addFile(respelled).commit();
    commit();
    assertForeseen(respelled.location(), MISSING_DATA_FILE, 10, 9, 1);
  }

  @Test
  void aPuffinFileWithOneRemovedAndOneLiveVectorIsLostToARealRun() throws IOException {
    set("format-version", 3);
    DataFile first = table.append(1, 2);
    DataFile second = table.append(3, 4);
    var vectors =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table.iceberg(), 0, 0).format(FileFormat.PUFFIN).build(),
            path -> null);
    try (vectors) {
      vectors.delete(first.location(), 0, table.iceberg().spec(), null);
      vectors.delete(second.location(), 0, table.iceberg().spec(), null);
    }
    var delta = table.iceberg().newRowDelta();
    vectors.result().deleteFiles().forEach(delta::addDeletes);
    delta.commit();
    table.iceberg().newDelete().deleteFile(first).commit();
    commit();
    assertForeseen(
        vectors.result().deleteFiles().get(0).location(), MISSING_DELETE_FILE, 12, 11, 10, 9, 1);
  }

  @Test
  void expiryIsOverdueOnlyIfARunAWeekAgoHadWorkToDo() {
    commit();
    commit();
    Ages.set(table, 60, 1);
    assertThat(check().count(EXPIRY_OVERDUE)).isZero();

    Ages.set(table, 60, 30);
    assertThat(check().count(EXPIRY_OVERDUE)).isOne();
  }

  @Test
  void aRefPinsWhatNoOtherRefKeeps() {
    DataFile file = table.append(1, 2);
    long old = table.head();
    table.iceberg().newDelete().deleteFile(file).commit();
    table.iceberg().manageSnapshots().createTag("audit", old).commit();
    Ages.set(table, 90, 1);
    assertThat(check().count(REF_PINS_STORAGE)).isZero();

    Upkeep strict = new Upkeep(0, 100, 100, 1, 1 << 30, file.fileSizeInBytes());
    settings =
        new TableSettings(
            Map.of(), null, ExpiryArguments.NONE, List.of(), null, strict, Map.of(), Set.of());
    assertThat(check().count(REF_PINS_STORAGE)).isOne();

    table.iceberg().manageSnapshots().createTag("second", old).commit();
    Ages.set(table, 90, 1);
    assertThat(check().count(REF_PINS_STORAGE)).isZero();
  }

  @Test
  void propertiesThatOnlyLookLikeRetentionAreReported() {
    List<String> ignored =
        List.of(
            "snapshot.expire.older-than",
            "history.expire.max-snapshot-age",
            "history.expire.min_snapshots_to_keep",
            "snapshot.num-retained.min",
            "maxSnapshotAgeMs");
    List<String> fine =
        List.of(
            Policy.MAX_AGE,
            "write.metadata.previous-versions-max",
            "compatibility.snapshot-id-inheritance.enabled",
            "vacuum_max_snapshot_age_seconds",
            "snapshot.keep.duration",
            "snapshot.storage.package",
            "retention");
    var update = table.iceberg().updateProperties().set(Policy.MAX_REF_AGE, "7d");
    Stream.concat(ignored.stream(), fine.stream()).forEach(key -> update.set(key, "5"));
    update.commit();

    assertThat(risks())
        .extracting(finding -> finding.evidence().get("property"))
        .containsExactlyInAnyOrderElementsOf(
            Stream.concat(ignored.stream(), Stream.of(Policy.MAX_REF_AGE)).toList());
  }

  /** Sees the warning, and then sees Iceberg do what it warned of. */
  private void assertForeseen(String path, FindingType afterwards, double... ages) {
    Ages.set(table, ages);
    Finding finding = onlyRisk(EXPIRY_DELETES_SHARED_FILE);
    assertThat(finding.path()).isEqualTo(path);
    assertThat(check().count(afterwards)).isZero();

    lake.load("db.orders").iceberg().expireSnapshots().commit();

    assertThat(check().count(afterwards)).isOne();
  }
}

package io.icefsck.expiry;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icefsck.settings.ExpiryArguments;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.relocated.com.google.common.util.concurrent.MoreExecutors;

/**
 * A seeded history that Iceberg writes: branches, tags, rollbacks, staged commits, files that come
 * back, and earlier expiries. Retention is in whole days and commits lie half a day between, so the
 * wall clock that Iceberg reads decides nothing.
 */
final class AgedHistory {
  static final ExecutorService DIRECT = MoreExecutors.newDirectExecutorService();
  static final long FILE_BYTES = 1000;
  private static final long DAY = Duration.ofDays(1).toMillis();

  private final Random random;
  private final MemoryTable memory;
  private final Table table;
  private final boolean linear;
  private final List<DataFile> written = new ArrayList<>();
  private int names;

  AgedHistory(Random random) {
    this.random = random;
    linear = random.nextInt(3) == 0;
    Map<String, String> properties = new HashMap<>();
    properties.put("format-version", random.nextInt(5) == 0 ? "1" : "2");
    properties.put("commit.manifest.min-count-to-merge", "3");
    maybe(() -> properties.put(Policy.MAX_AGE, Long.toString(days())));
    maybe(() -> properties.put(Policy.MIN_SNAPSHOTS, Integer.toString(1 + random.nextInt(3))));
    maybe(() -> properties.put(Policy.MAX_REF_AGE, Long.toString(days())));
    memory =
        new MemoryTable(
            TableMetadata.newTableMetadata(
                TestTable.ORDERS,
                PartitionSpec.unpartitioned(),
                "/" + UUID.randomUUID(),
                properties));
    table = memory.iceberg();
  }

  MemoryTable write(Instant now) throws IOException {
    commit(table.newFastAppend().appendFile(newFile()), "main");
    for (int steps = 3 + random.nextInt(8); steps > 0; steps--) {
      step();
    }
    ObjectMapper mapper = new ObjectMapper();
    JsonNode json = mapper.readTree(TableMetadataParser.toJson(memory.current()));
    long age = json.get("snapshots").size() + 2L;
    for (JsonNode snapshot : json.get("snapshots")) {
      // Now and then a commit is older than its parent.
      age = Math.max(0, age - random.nextInt(3) + (random.nextInt(10) == 0 ? 3 : 0));
      ((ObjectNode) snapshot).put("timestamp-ms", now.toEpochMilli() - age * DAY - DAY / 2);
    }
    memory.commit(memory.current(), TableMetadataParser.fromJson(json));
    return memory;
  }

  ExpiryArguments arguments(Instant now) {
    Duration age = Duration.ofMillis(days());
    int kind = random.nextInt(4);
    return new ExpiryArguments(
        kind == 0 ? age : null,
        kind == 1 ? now.minus(age) : null,
        random.nextInt(3) == 0 ? 1 + random.nextInt(4) : null);
  }

  private void step() {
    String branch =
        pick(
            table.refs().keySet().stream()
                .filter(n -> table.refs().get(n).isBranch())
                .sorted()
                .toList());
    switch (random.nextInt(linear ? 7 : 13)) {
      case 0 -> commit(table.newFastAppend().appendFile(newFile()), branch);
      case 1 -> commit(table.newAppend().appendFile(newFile()).appendFile(newFile()), branch);
      case 2, 3 -> commit(table.newDelete().deleteFile(pick(written)), branch);
      case 4 -> commit(table.newOverwrite().deleteFile(pick(written)).addFile(newFile()), branch);
      case 5 -> commit(table.newFastAppend().appendFile(pick(written)), branch);
      case 6 -> deleteRows(branch);
      case 7, 8 -> createBranch();
      case 9 -> createTag();
      case 10 -> table.manageSnapshots().setCurrentSnapshot(anySnapshot()).commit();
      case 11 -> commit(table.newFastAppend().appendFile(newFile()).stageOnly(), "main");
      default -> expireOne();
    }
  }

  private void deleteRows(String branch) {
    if (memory.current().formatVersion() > 1) {
      DeleteFile deletes =
          FileMetadata.deleteFileBuilder(table.spec())
              .ofEqualityDeletes(1)
              .withPath(table.location() + "/data/deletes-" + names++ + ".parquet")
              .withFileSizeInBytes(FILE_BYTES)
              .withRecordCount(1)
              .build();
      commit(table.newRowDelta().addDeletes(deletes), branch);
    }
  }

  private void createBranch() {
    String name = "branch" + names++;
    var change = table.manageSnapshots().createBranch(name, anySnapshot());
    String tuned = random.nextInt(4) == 0 ? "main" : name;
    maybe(() -> change.setMinSnapshotsToKeep(tuned, 1 + random.nextInt(3)));
    maybe(() -> change.setMaxSnapshotAgeMs(tuned, days()));
    maybe(() -> change.setMaxRefAgeMs(tuned, days()));
    change.commit();
  }

  private void createTag() {
    String name = "tag" + names++;
    var change = table.manageSnapshots().createTag(name, anySnapshot());
    maybe(() -> change.setMaxRefAgeMs(name, days()));
    change.commit();
  }

  private void expireOne() {
    long id = anySnapshot();
    if (table.refs().values().stream().noneMatch(ref -> ref.snapshotId() == id)) {
      table.expireSnapshots().expireSnapshotId(id).planWith(DIRECT).deleteWith(path -> {}).commit();
    }
  }

  private void commit(SnapshotUpdate<?> update, String branch) {
    update.toBranch(branch);
    update.scanManifestsWith(DIRECT);
    update.commit();
  }

  private DataFile newFile() {
    written.add(
        DataFiles.builder(table.spec())
            .withPath(table.location() + "/data/rows-" + names++ + ".parquet")
            .withFileSizeInBytes(FILE_BYTES)
            .withRecordCount(10)
            .build());
    return written.get(written.size() - 1);
  }

  private long anySnapshot() {
    Snapshot snapshot = pick(memory.current().snapshots());
    return snapshot.snapshotId();
  }

  private long days() {
    return (1 + random.nextInt(8)) * DAY;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private void maybe(Runnable action) {
    if (random.nextInt(3) == 0) {
      action.run();
    }
  }
}

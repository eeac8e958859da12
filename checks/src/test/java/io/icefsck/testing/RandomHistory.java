package io.icefsck.testing;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.icefsck.testing.RandomFiles.Row;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Term;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ContentFileUtil;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * A table with a random but legal history, written by Iceberg. The same seed gives the same steps,
 * and any nine seeds in a row start from each format version in each file format.
 */
public final class RandomHistory {
  private static final Schema SCHEMA =
      new Schema(
          required(1, "order_id", Types.LongType.get()),
          optional(2, "region", Types.StringType.get()),
          optional(3, "quantity", Types.IntegerType.get()),
          optional(4, "weight", Types.DoubleType.get()),
          optional(5, "price", Types.DecimalType.of(9, 2)),
          optional(6, "placed", Types.TimestampType.withZone()));
  private static final List<String> FORMATS = List.of("parquet", "orc", "avro");
  private static final List<Term> PARTITIONINGS =
      List.of(
          Expressions.ref("region"),
          Expressions.bucket("order_id", 2),
          Expressions.truncate("quantity", 10),
          Expressions.truncate("region", 2),
          Expressions.day("placed"));

  @SuppressWarnings("ImmutableEnumChecker") // Method references hold no state.
  private enum Step {
    APPEND(RandomHistory::append),
    COPY_ON_WRITE(RandomHistory::copyOnWrite),
    DELETE_FILE(RandomHistory::deleteFile),
    DELETE_POSITION(RandomHistory::deletePosition),
    DELETE_ACROSS_FILES(RandomHistory::deleteAcrossFiles),
    UPSERT(RandomHistory::upsert),
    COMPACT(RandomHistory::compact),
    REWRITE_MANIFESTS(RandomHistory::rewriteManifests),
    EVOLVE_SCHEMA(RandomHistory::evolveSchema),
    EVOLVE_SPEC(RandomHistory::evolveSpec),
    UPGRADE(RandomHistory::upgrade),
    BRANCH(RandomHistory::branch),
    TAG(RandomHistory::tag),
    CHERRY_PICK(RandomHistory::cherryPick),
    ROLL_BACK(RandomHistory::rollBack),
    EXPIRE(RandomHistory::expire);

    private final Consumer<RandomHistory> action;

    Step(Consumer<RandomHistory> action) {
      this.action = action;
    }
  }

  private final Random random;
  private final TestTable table;
  private final Table iceberg;
  private final RandomFiles files;
  private final List<String> log = new ArrayList<>();
  private final List<String> branches = new ArrayList<>(List.of("main"));
  private String branch = "main";

  private RandomHistory(TestLake lake, long seed) {
    // Neighbouring seeds would start Random on nearly the same number.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    table =
        lake.create(
            "db.random_" + seed,
            SCHEMA,
            PartitionSpec.unpartitioned(),
            "format-version",
            String.valueOf(1 + seed % 3),
            "write.format.default",
            FORMATS.get((int) (seed / 3 % 3)),
            "commit.manifest.min-count-to-merge",
            pick(List.of("3", "100")));
    iceberg = table.iceberg();
    files = new RandomFiles(table, random);
  }

  /** Creates the table {@code db.random_SEED} with some rows, and takes so many steps. */
  public static RandomHistory write(TestLake lake, long seed, int steps) {
    RandomHistory history = new RandomHistory(lake, seed);
    if (history.random.nextBoolean()) {
      history.evolveSpec();
    }
    history.append();
    for (int i = 0; i < steps; i++) {
      history.step();
    }
    return history;
  }

  /** Takes one more step. One that the table's state does not allow does nothing. */
  public void step() {
    // Deletes and compactions meet more often than an even draw would have them.
    Step step =
        pick(
            random.nextInt(3) == 0
                ? List.of(Step.APPEND, Step.DELETE_POSITION, Step.COMPACT)
                : List.of(Step.values()));
    branch = random.nextInt(4) == 0 ? pick(branches) : "main";
    log.add(step + " on " + branch);
    step.action.accept(this);
  }

  public TestTable table() {
    return table;
  }

  /** The {@code order_id} of each row that a reader of main should see. */
  public List<Long> visibleIds() {
    return tasks("main").stream().flatMap(t -> files.visible(t).stream()).map(Row::id).toList();
  }

  /** The steps so far, for a failure's message. */
  @Override
  public String toString() {
    return table.name() + " after " + log;
  }

  private void append() {
    var append = random.nextBoolean() ? iceberg.newAppend() : iceberg.newFastAppend();
    files.write(files.newRows(3 + random.nextInt(5))).forEach(append::appendFile);
    append.toBranch(branch).commit();
  }

  private void copyOnWrite() {
    withRow(
        (task, doomed) -> {
          var overwrite = iceberg.newOverwrite().deleteFile(task.file()).toBranch(branch);
          files
              .write(files.visible(task).stream().filter(row -> !row.equals(doomed)).toList())
              .forEach(overwrite::addFile);
          overwrite.commit();
        });
  }

  private void deleteFile() {
    withRow((task, row) -> iceberg.newDelete().deleteFile(task.file()).toBranch(branch).commit());
  }

  private void deletePosition() {
    if (version() == 1) {
      copyOnWrite();
      return;
    }
    withRow(
        (task, doomed) -> {
          List<DeleteFile> merged =
              task.deletes().stream()
                  .filter(old -> version() >= 3 && old.content() == FileContent.POSITION_DELETES)
                  .toList();
          var delta = iceberg.newRowDelta().validateFromSnapshot(head()).toBranch(branch);
          merged.stream().filter(ContentFileUtil::isFileScoped).forEach(delta::removeDeletes);
          delta.addDeletes(files.writePositionDeletes(task.file(), doomed, merged)).commit();
        });
  }

  private void deleteAcrossFiles() {
    if (version() != 2) {
      deletePosition();
      return;
    }
    withRow(
        (task, row) -> {
          DataFile sample = task.file();
          List<Row> doomed =
              tasks(branch).stream()
                  .filter(other -> other.file().specId() == sample.specId())
                  .filter(other -> other.file().partition().equals(sample.partition()))
                  .flatMap(other -> files.visible(other).stream().limit(1))
                  .toList();
          DeleteFile deletes = files.writePartitionDeletes(sample, doomed);
          iceberg.newRowDelta().addDeletes(deletes).toBranch(branch).commit();
        });
  }

  private void upsert() {
    if (version() == 1) {
      return;
    }
    withRow(
        (task, old) -> {
          var delta = iceberg.newRowDelta().addDeletes(files.writeEqualityDelete(old));
          if (random.nextBoolean()) {
            files.write(List.of(files.newRow(old.id()))).forEach(delta::addRows);
          }
          delta.toBranch(branch).commit();
        });
  }

  private void compact() {
    List<FileScanTask> inputs = tasks(branch).stream().filter(t -> random.nextInt(4) > 0).toList();
    if (inputs.isEmpty()) {
      return;
    }
    var rewrite = iceberg.newRewrite().validateFromSnapshot(head()).toBranch(branch);
    if (version() >= 2 && random.nextBoolean()) {
      rewrite.dataSequenceNumber(iceberg.snapshot(branch).sequenceNumber());
    }
    inputs.forEach(task -> rewrite.deleteFile(task.file()));
    files
        .write(inputs.stream().flatMap(task -> files.visible(task).stream()).toList())
        .forEach(rewrite::addFile);
    rewrite.commit();
  }

  private void rewriteManifests() {
    iceberg.rewriteManifests().clusterBy(file -> file.recordCount() % 2).commit();
  }

  private void evolveSchema() {
    var update = iceberg.updateSchema();
    Types.NestedField last = iceberg.schema().columns().get(iceberg.schema().columns().size() - 1);
    boolean wasAdded = last.fieldId() > SCHEMA.highestFieldId();
    switch (random.nextInt(wasAdded ? 4 : 2)) {
      case 0 -> update.updateColumn("quantity", Types.LongType.get());
      case 1 -> update.addColumn("note_" + log.size(), Types.StringType.get());
      case 2 -> update.renameColumn(last.name(), "remark_" + log.size());
      default -> update.deleteColumn(last.name());
    }
    update.commit();
  }

  private void evolveSpec() {
    var update = iceberg.updateSpec();
    var active = iceberg.spec().fields().stream().filter(f -> !f.transform().isVoid()).toList();
    if (active.isEmpty()) {
      update.addField(pick(PARTITIONINGS));
    } else {
      update.removeField(active.get(0).name());
    }
    update.commit();
  }

  private void upgrade() {
    String next = String.valueOf(Math.min(3, version() + 1));
    iceberg.updateProperties().set("format-version", next).commit();
  }

  private void branch() {
    branch = "branch_" + log.size();
    branches.add(branch);
    // Otherwise the commit itself creates the branch.
    if (random.nextBoolean()) {
      iceberg.manageSnapshots().createBranch(branch).commit();
    }
    append();
    if (random.nextBoolean()) {
      iceberg.manageSnapshots().fastForwardBranch("main", branch).commit();
    }
  }

  private void tag() {
    iceberg.manageSnapshots().createTag("tag_" + log.size(), head()).commit();
  }

  private void cherryPick() {
    var staged = iceberg.newAppend().set("wap.id", "load_" + log.size()).stageOnly();
    files.write(files.newRows(2)).forEach(staged::appendFile);
    long id = staged.apply().snapshotId();
    staged.commit();
    if (random.nextBoolean()) {
      append();
    }
    iceberg.manageSnapshots().cherrypick(id).commit();
  }

  private void rollBack() {
    long ancestor = pick(SnapshotUtil.currentAncestorIds(iceberg));
    iceberg.manageSnapshots().rollbackTo(ancestor).commit();
  }

  private void expire() {
    iceberg
        .expireSnapshots()
        .expireOlderThan(Long.MAX_VALUE)
        .retainLast(1 + random.nextInt(4))
        .commit();
  }

  private void withRow(BiConsumer<FileScanTask, Row> action) {
    List<FileScanTask> tasks =
        tasks(branch).stream().filter(task -> !files.visible(task).isEmpty()).toList();
    if (!tasks.isEmpty()) {
      FileScanTask task = pick(tasks);
      action.accept(task, pick(files.visible(task)));
    }
  }

  /** In the order of writing, since neither Iceberg's order nor the file names repeat. */
  private List<FileScanTask> tasks(String ref) {
    List<FileScanTask> tasks = new ArrayList<>();
    try (var planned = iceberg.newScan().useRef(ref).planFiles()) {
      planned.forEach(tasks::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    tasks.sort(Comparator.comparing(task -> files.order(task.file())));
    return tasks;
  }

  private long head() {
    return iceberg.snapshot(branch).snapshotId();
  }

  private int version() {
    return TableUtil.formatVersion(iceberg);
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}

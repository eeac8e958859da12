package io.icefsck.checks.upkeep;

import io.icefsck.checks.TableCheck;
import io.icefsck.checks.TableView;
import io.icefsck.checks.upkeep.Maintenance.Pile;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Findings;
import io.icefsck.finding.Words;
import io.icefsck.settings.Upkeep;
import io.icefsck.tree.Content;
import io.icefsck.tree.EntryColumns;
import io.icefsck.tree.Manifest;
import io.icefsck.tree.ManifestFacts;
import io.icefsck.tree.Snapshot;
import io.icefsck.tree.TableTree;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.TableProperties;

/** Could compaction, which merges only within a partition, save many data files? */
public final class SmallFilesCheck implements TableCheck {
  @Override
  public void run(TableView table, Findings findings) {
    TableTree tree = table.tree();
    Snapshot head = tree.history().current();
    Upkeep limits = table.settings().upkeep();
    if (head == null) {
      return;
    }
    long target =
        Maintenance.targetBytes(
            table,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES,
            TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
    // Spark leaves a file alone from three quarters of the target size on.
    long small = Math.min(limits.smallFileBytes(), target / 4 * 3);
    long saving =
        smallFiles(tree, head, small).stream().mapToLong(pile -> pile.saving(target)).sum();
    if (saving > 0 && saving >= limits.smallFiles()) {
      String message =
          "Merging the data files under %s within their partitions would save %s of %s."
              .formatted(
                  Words.bytes(small),
                  Words.number(saving),
                  Words.count(tree.totals(head).dataFiles(), "file"));
      findings.add(
          Finding.of(FindingType.SMALL_FILES, message)
              .with("files_saved", saving)
              .advising(
                  Maintenance.run(
                      table, "rewrite_data_files", "options => map('min-input-files', '2')")));
    }
  }

  private static Collection<Pile> smallFiles(TableTree tree, Snapshot head, long small) {
    Map<Integer, Pile> byPartition = new HashMap<>();
    Pile pile = null;
    int partition = 0;
    for (Manifest manifest : tree.manifests(head)) {
      ManifestFacts facts = manifest.facts();
      for (int i = 0; facts != null && i < facts.entries().count(); i++) {
        EntryColumns entries = facts.entries();
        if (entries.isLive(i) && entries.content(i) == Content.DATA && entries.size(i) < small) {
          if (pile == null || partition != entries.partitionKey(i)) {
            partition = entries.partitionKey(i);
            pile = byPartition.computeIfAbsent(partition, key -> new Pile());
          }
          pile.add(entries.size(i));
        }
      }
    }
    return byPartition.values();
  }
}

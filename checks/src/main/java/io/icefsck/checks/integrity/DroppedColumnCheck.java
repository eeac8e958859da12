package io.icefsck.checks.integrity;

import io.icefsck.checks.TableCheck;
import io.icefsck.checks.TableView;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Findings;
import io.icefsck.finding.Severity;
import io.icefsck.tree.Manifest;
import io.icefsck.tree.ManifestFacts;
import io.icefsck.tree.Metadata;
import io.icefsck.tree.Spec;
import io.icefsck.tree.TableTree;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BiConsumer;
import org.apache.iceberg.Schema;
import org.roaringbitmap.RoaringBitmap;

/** Do the files of a branch or tag depend on a dropped column? That is legal, but trips engines. */
public final class DroppedColumnCheck implements TableCheck {
  @Override
  public void run(TableView table, Findings findings) {
    TableTree tree = table.tree();
    Metadata.Layout layout = tree.metadata().layout();
    if (!tree.metadata().violations().isEmpty()) {
      return;
    }
    Schema current = layout.currentSchema();
    Map<String, RoaringBitmap> uses = new LinkedHashMap<>();
    for (Manifest manifest : tree.manifests()) {
      ManifestFacts facts = manifest.facts();
      if (facts == null
          || facts.files().live() == 0
          || !RoaringBitmap.intersects(manifest.snapshots(), tree.history().heads())) {
        continue;
      }
      BiConsumer<String, Integer> note =
          (use, id) -> {
            if (current.findField(id) == null) {
              uses.computeIfAbsent(use + layout.columns().name(id), key -> new RoaringBitmap())
                  .or(manifest.snapshots());
            }
          };
      for (Spec.Field field : layout.spec(facts.specId()).fields()) {
        if (!field.isVoid()) {
          note.accept("Live files are partitioned by ", field.sourceId());
        }
      }
      facts.equalityIds().forEach(id -> note.accept("Live equality deletes compare ", id));
    }
    uses.forEach(
        (use, snapshots) ->
            findings.add(
                Finding.of(
                        FindingType.READER_HAZARD,
                        use + ", which has been dropped. Some engines fail on that.")
                    .reaching(tree.history().reach(snapshots))
                    .graded(Severity.INFO)));
  }
}

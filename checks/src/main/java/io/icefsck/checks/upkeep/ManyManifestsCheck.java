package io.icefsck.checks.upkeep;

import io.icefsck.checks.TableCheck;
import io.icefsck.checks.TableView;
import io.icefsck.checks.upkeep.Maintenance.Pile;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Findings;
import io.icefsck.finding.Words;
import io.icefsck.tree.Manifest;
import io.icefsck.tree.ManifestFacts;
import io.icefsck.tree.Snapshot;
import io.icefsck.tree.TableTree;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.TableProperties;

/** Could a rewrite, which merges only manifests of one spec and content, save many of them? */
public final class ManyManifestsCheck implements TableCheck {
  private record Kind(int specId, boolean holdsDeletes) {}

  @Override
  public void run(TableView table, Findings findings) {
    TableTree tree = table.tree();
    Snapshot head = tree.history().current();
    if (head == null) {
      return;
    }
    Map<Kind, Pile> piles = new HashMap<>();
    for (Manifest manifest : tree.manifests(head)) {
      ManifestFacts facts = manifest.facts();
      if (facts != null) {
        Kind kind = new Kind(facts.specId(), manifest.ref().holdsDeletes());
        piles.computeIfAbsent(kind, key -> new Pile()).add(facts.size());
      }
    }
    long target =
        Maintenance.targetBytes(
            table,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES,
            TableProperties.MANIFEST_TARGET_SIZE_BYTES_DEFAULT);
    long saving = piles.values().stream().mapToLong(pile -> pile.saving(target)).sum();
    if (saving == 0 || saving < table.settings().upkeep().manifests()) {
      return;
    }
    // One call rewrites the manifests of one spec.
    Kind worst =
        Collections.max(
                piles.entrySet(), Comparator.comparingLong(e -> e.getValue().saving(target)))
            .getKey();
    String message =
        "Merging would save %s of the current snapshot's %s."
            .formatted(Words.number(saving), Words.count(tree.manifests(head).size(), "manifest"));
    findings.add(
        Finding.of(FindingType.TOO_MANY_MANIFESTS, message)
            .with("manifests_saved", saving)
            .advising(Maintenance.run(table, "rewrite_manifests", "spec_id => " + worst.specId())));
  }
}

package io.icefsck.checks.upkeep;

import io.icefsck.checks.TableCheck;
import io.icefsck.checks.TableView;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Findings;
import io.icefsck.finding.Words;
import io.icefsck.tree.Manifest;
import io.icefsck.tree.ManifestFacts;
import io.icefsck.tree.Snapshot;
import io.icefsck.tree.TableTree;
import java.time.Duration;
import java.time.Instant;

/** Has main gone without new rows for longer than its owners allow? */
public final class StaleTableCheck implements TableCheck {
  @Override
  public void run(TableView table, Findings findings) {
    Duration allowed = table.settings().freshness();
    TableTree tree = table.tree();
    if (allowed == null || !tree.metadata().violations().isEmpty()) {
      return;
    }
    // Rows came no later than this: with the oldest retained commit if no newer one has any.
    long since = tree.metadata().lastUpdatedMillis();
    for (Snapshot snapshot : tree.history().ancestry(tree.history().current())) {
      since = snapshot.timestampMillis();
      if (mayAddRows(tree, snapshot)) {
        break;
      }
    }
    Duration idle = Duration.between(Instant.ofEpochMilli(since), table.now());
    if (idle.compareTo(allowed) > 0) {
      String message =
          "No commit to main has added rows since %s, %s ago; %s is allowed."
              .formatted(Words.time(since), Words.duration(idle), Words.duration(allowed));
      findings.add(Finding.of(FindingType.STALE_TABLE, message).with("since", Words.time(since)));
    }
  }

  /** Compactions, deletes and the empty commits of an idle stream bring nothing new. */
  private static boolean mayAddRows(TableTree tree, Snapshot snapshot) {
    if ("replace".equals(snapshot.operation())) {
      return false;
    }
    Long added = snapshot.summaryNumber("added-records");
    if (added != null) {
      return added > 0;
    }
    return !tree.isWhole(snapshot)
        || tree.manifests(snapshot).stream().anyMatch(manifest -> addsRows(manifest, snapshot));
  }

  private static boolean addsRows(Manifest manifest, Snapshot snapshot) {
    ManifestFacts facts = manifest.facts();
    Long adder = manifest.ref().addedSnapshotId();
    return facts != null
        && !manifest.ref().holdsDeletes()
        && facts.rows().added() != 0
        && (adder == null || adder == snapshot.id());
  }
}

package io.icefsck.checks.expiry;

import io.icefsck.checks.TableCheck;
import io.icefsck.checks.TableView;
import io.icefsck.expiry.Cleanup;
import io.icefsck.expiry.Forecast;
import io.icefsck.expiry.Policy;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Findings;
import io.icefsck.finding.Words;
import io.icefsck.tree.Snapshot;
import io.icefsck.tree.TableTree;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Finds tables that still have snapshots which a run a week ago would have taken. */
public final class OverdueCheck implements TableCheck {
  private static final Duration PATIENCE = Duration.ofDays(7);

  @Override
  public void run(TableView table, Findings findings) {
    TableTree tree = table.tree();
    Policy policy = Policy.of(tree.metadata(), table.settings().expiry());
    Instant then = table.now().minus(PATIENCE);
    // Commits since then did not count towards the last few that such a run had to keep.
    long since =
        tree.history().snapshots().stream()
            .filter(snapshot -> snapshot.timestampMillis() > then.toEpochMilli())
            .count();
    Policy asItWas = policy.withKeep((int) Math.min(Integer.MAX_VALUE, policy.keep() + since));
    if (new Forecast(tree.history(), asItWas, then).expired().isEmpty()) {
      return;
    }
    Forecast today = new Forecast(tree.history(), policy, table.now());
    List<Snapshot> due = today.expiredSnapshots();
    if (due.isEmpty()) {
      return;
    }
    long oldest = due.stream().mapToLong(Snapshot::timestampMillis).min().orElseThrow();
    Finding finding =
        Finding.of(
                FindingType.EXPIRY_OVERDUE,
                "Expiry has not run for over a week. A run now would take %s of %s, the oldest %s old."
                    .formatted(
                        Words.number(due.size()),
                        Words.count(tree.history().snapshots().size(), "snapshot"),
                        Outlook.span(today.runMillis() - oldest)))
            .with("snapshots", due.size());
    if (Cleanup.isCertain(tree, today)) {
      long bytes = Cleanup.of(tree, today).amount().bytes();
      finding = finding.adding("It would free " + Words.bytes(bytes) + ".").with("bytes", bytes);
    }
    findings.add(finding);
  }
}

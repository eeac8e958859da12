package io.icefsck.checks.expiry;

import io.icefsck.checks.TableCheck;
import io.icefsck.checks.TableView;
import io.icefsck.expiry.Cleanup;
import io.icefsck.expiry.Forecast;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Findings;
import io.icefsck.finding.Reach;
import io.icefsck.finding.Words;
import io.icefsck.tree.Ref;
import io.icefsck.tree.Snapshot;
import java.util.List;
import java.util.Map;

/** Finds old branches and tags that alone keep much storage alive. */
public final class PinnedStorageCheck implements TableCheck {
  @Override
  public void run(TableView table, Findings findings) {
    Outlook outlook = Outlook.of(table);
    Forecast forecast = outlook.forecast();
    Map<Ref, Cleanup.Amount> pinned = Cleanup.pinnedByRefs(table.tree(), forecast);
    if (forecast.policy().refusal() != null
        || pinned.isEmpty()
        || !Cleanup.isCertain(table.tree(), forecast)) {
      return;
    }
    pinned.forEach(
        (ref, amount) -> {
          Snapshot head = table.tree().history().snapshot(ref.snapshotId());
          if (head != null
              && head.timestampMillis() < forecast.policy().cutoff(outlook.nowMillis())
              && amount.bytes() >= table.settings().upkeep().pinnedBytes()) {
            String message =
                "The %s %s, whose snapshot is %s old, alone keeps %s in %s alive."
                    .formatted(
                        ref.isBranch() ? "branch" : "tag",
                        ref.name(),
                        Outlook.span(outlook.age(head)),
                        Words.bytes(amount.bytes()),
                        Words.count(amount.files(), "file"));
            findings.add(
                Finding.of(FindingType.REF_PINS_STORAGE, message)
                    .reaching(Reach.naming(List.of(head.id())))
                    .with("ref", ref.name())
                    .with("bytes", amount.bytes()));
          }
        });
  }
}

package io.icefsck.checks.expiry;

import io.icefsck.checks.TableCheck;
import io.icefsck.checks.TableView;
import io.icefsck.expiry.Gate;
import io.icefsck.expiry.Policy;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Findings;
import io.icefsck.finding.Reach;
import io.icefsck.finding.Severity;
import io.icefsck.finding.Words;
import io.icefsck.tree.Ref;
import java.util.List;

/** Finds branches and tags that reach their maximum age. */
public final class RefAgeCheck implements TableCheck {
  @Override
  public void run(TableView table, Findings findings) {
    Outlook outlook = Outlook.of(table);
    for (Ref ref : outlook.forecast().removedRefs()) {
      if (table.tree().history().snapshot(ref.snapshotId()) != null) {
        findings.add(finding(outlook, ref));
      }
    }
  }

  private static Finding finding(Outlook outlook, Ref ref) {
    long deadline = outlook.forecast().lifetimes().until(ref);
    Long ownAge = ref.maxRefAgeMillis();
    String limit =
        ownAge != null
            ? Outlook.span(ownAge) + " that the ref sets for itself"
            : Outlook.span(outlook.forecast().policy().maxRefAgeMillis())
                + " of "
                + Policy.MAX_REF_AGE;
    String message =
        "%s removes the %s %s, whose snapshot is then older than the %s."
            .formatted(outlook.run(deadline), ref.isBranch() ? "branch" : "tag", ref.name(), limit);
    Finding finding =
        Finding.of(FindingType.REF_ABOUT_TO_EXPIRE, message)
            .reaching(Reach.naming(List.of(ref.snapshotId())))
            .with("ref", ref.name());
    return ownAge != null
        ? finding.graded(Severity.INFO).with("expires", Words.time(deadline))
        : finding.with(Gate.DEADLINE, Words.time(deadline));
  }
}

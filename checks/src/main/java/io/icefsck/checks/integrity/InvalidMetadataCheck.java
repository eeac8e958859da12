package io.icefsck.checks.integrity;

import io.icefsck.checks.TableCheck;
import io.icefsck.checks.TableView;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Findings;
import io.icefsck.finding.Reach;
import java.util.List;

/** Does the metadata file break the specification? */
public final class InvalidMetadataCheck implements TableCheck {
  private static final int SHOWN = 5;

  @Override
  public void run(TableView table, Findings findings) {
    List<String> violations = table.tree().metadata().violations();
    if (violations.isEmpty()) {
      return;
    }
    List<String> shown = violations.stream().limit(SHOWN).toList();
    String more = violations.size() > SHOWN ? "; and " + (violations.size() - SHOWN) + " more" : "";
    findings.add(
        Finding.of(
                FindingType.INVALID_METADATA,
                "The metadata file is invalid: " + String.join("; ", shown) + more + ".")
            .at(table.tree().table().pointer().metadataLocation())
            .reaching(Reach.WHOLE_TABLE)
            .with("violations", shown));
    findings.withholdOrphans("The metadata file is invalid.");
  }
}

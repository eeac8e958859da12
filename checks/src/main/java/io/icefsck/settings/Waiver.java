package io.icefsck.settings;

import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Severity;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Findings that a table's owners accept for a while.
 *
 * @param upTo the worst severity that it covers, so that harm which grows is reported again
 * @param paths the files that it covers, as the table records them; empty for any
 */
public record Waiver(
    FindingType type, Severity upTo, Set<String> paths, String reason, Instant until) {

  public static Optional<Waiver> find(List<Waiver> waivers, Finding finding) {
    return waivers.stream().filter(waiver -> waiver.covers(finding)).findFirst();
  }

  private boolean covers(Finding finding) {
    return type == finding.type()
        && upTo.atLeast(finding.severity())
        && (paths.isEmpty() || (finding.path() != null && paths.contains(finding.path())));
  }
}

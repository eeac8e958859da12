package io.icefsck.service.state;

import io.icefsck.finding.Finding;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One finding over time.
 *
 * @param finding as it was last seen
 * @param resolved when its own check ran again and passed; null while it is open
 * @param waivedBecause the reason of the waiver that covers it, if one does
 */
public record FindingLife(
    Finding finding,
    Instant firstSeen,
    Instant lastSeen,
    @Nullable Instant resolved,
    @Nullable String waivedBecause) {

  public boolean isOpen() {
    return resolved == null;
  }
}

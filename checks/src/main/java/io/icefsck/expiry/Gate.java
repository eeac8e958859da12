package io.icefsck.expiry;

import io.icefsck.finding.Finding;
import io.icefsck.finding.Harm;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the harm that a run would do from harm that is done, asked for, or has another cause. */
public final class Gate {
  /** Evidence that only new harm has: the last instant at which a run does not do it. */
  public static final String DEADLINE = "deadline";

  /** Evidence of new harm that an argument can avoid: the latest {@code older_than} that does. */
  public static final String SAFE_OLDER_THAN = "safe_older_than";

  private Gate() {}

  public static boolean isNewHarm(Finding finding) {
    return finding.type().harm() == Harm.EXPIRY && finding.evidence().containsKey(DEADLINE);
  }

  /** The latest cut-off, up to the planned one, that does no new harm; null if none avoids it. */
  public static @Nullable Instant safestCutoff(Instant planned, List<Finding> findings) {
    Instant safest = planned;
    for (Finding finding : findings) {
      if (isNewHarm(finding)) {
        if (!(finding.evidence().get(SAFE_OLDER_THAN) instanceof String text)) {
          return null;
        }
        Instant cutoff = Instant.parse(text);
        safest = cutoff.isBefore(safest) ? cutoff : safest;
      }
    }
    return safest;
  }
}

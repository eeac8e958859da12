package io.icefsck.tree;

import io.icefsck.finding.Finding;
import java.util.function.Consumer;

/** Looks at each manifest's entries while they are decoded, so that none is read twice. */
@FunctionalInterface
public interface ManifestInspector {
  ManifestInspector NONE = (metadata, manifest, findings) -> entry -> {};

  /**
   * Called once for each manifest, from any thread.
   *
   * @param findings takes findings with no reach: which snapshots they hit is worked out later
   * @return what to call for each entry, live or not
   */
  Consumer<ManifestEntry> start(
      Metadata metadata, ManifestReader manifest, Consumer<Finding> findings);
}

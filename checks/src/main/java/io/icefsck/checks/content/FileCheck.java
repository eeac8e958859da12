package io.icefsck.checks.content;

import io.icefsck.finding.Finding;
import java.util.Optional;

/** One question about a file that the scan has opened. The scan adds the path and the reach. */
@FunctionalInterface
public interface FileCheck {
  Optional<Finding> run(OpenedFile file);
}

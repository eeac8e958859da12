package io.icefsck.checks;

import io.icefsck.catalog.TableName;
import io.icefsck.finding.Finding;
import io.icefsck.tree.FileKey;
import java.util.List;
import java.util.function.BiFunction;

/**
 * "Does another table need any of these data or delete files?"
 *
 * @param ifNeeded makes the finding from a file's path and the table that needs it. It outlives the
 *     scan of the table that asks, so it must not hold on to that table's tree.
 */
public record FleetQuestion(List<FileKey> files, BiFunction<String, TableName, Finding> ifNeeded) {}

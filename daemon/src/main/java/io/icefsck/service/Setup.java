package io.icefsck.service;

import io.icefsck.catalog.TableName;
import io.icefsck.config.Config;
import io.icefsck.config.Schedule;
import io.icefsck.config.StateSettings;
import io.icefsck.scan.Lakehouse;
import io.icefsck.settings.ScanOptions;
import java.util.List;

/**
 * What the config file and the command line say together. A reload replaces it whole.
 *
 * @param excluded patterns of tables that are not checked
 */
public record Setup(
    Config config,
    Lakehouse lakehouse,
    ScanOptions options,
    Schedule schedule,
    StateSettings state,
    List<String> excluded) {

  Schedule.Plan plan(TableName table) {
    return schedule.plan(table, options.depth());
  }
}

package io.icefsck.service.alerts;

import java.time.Instant;
import java.util.Map;

/**
 * One alert that is firing.
 *
 * @param subject the table or catalog, as people read it
 * @param labels which, with the alarm, tell it from the others
 * @param count how many findings, or tables, it stands for
 */
public record Alert(
    Alarm alarm,
    String subject,
    Map<String, String> labels,
    long count,
    String description,
    Instant since) {}

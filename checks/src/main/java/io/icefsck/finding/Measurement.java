package io.icefsck.finding;

import org.jspecify.annotations.Nullable;

/**
 * One value of a {@link Measure}.
 *
 * @param subject the value of the measure's label, if it has one
 */
public record Measurement(Measure measure, @Nullable String subject, double value) {}

package io.icefsck.checks.content;

import io.icefsck.content.Contents;
import io.icefsck.content.InternalValues;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.tree.BoundsById;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;

/** Finds values outside their column's bounds. Bounds need only enclose, as cut ones do. */
final class BoundsCheck implements FileCheck {
  private enum Side {
    LOWER("below", "lower", -1),
    UPPER("above", "upper", 1);

    private final String beyond;
    private final String id;
    private final int sign;

    Side(String beyond, String id, int sign) {
      this.beyond = beyond;
      this.id = id;
      this.sign = sign;
    }
  }

  @Override
  public Optional<Finding> run(OpenedFile file) {
    return file.contents().columns().values().stream()
        .flatMap(column -> check(file, column).stream())
        .findFirst();
  }

  /** The bounds are right if they hold in any order that writers use. */
  private static Optional<Finding> check(OpenedFile file, Contents.Column column) {
    Type type = file.table().stableType(column.id());
    Optional<Finding> fault = Optional.empty();
    if (type != null) {
      for (Comparator<Object> order : InternalValues.orders(type)) {
        fault =
            outside(file, column, type, order, Side.LOWER)
                .or(() -> outside(file, column, type, order, Side.UPPER));
        if (fault.isEmpty()) {
          break;
        }
      }
    }
    return fault;
  }

  private static Optional<Finding> outside(
      OpenedFile file, Contents.Column column, Type type, Comparator<Object> order, Side side) {
    BoundsById bounds =
        side == Side.LOWER ? file.entry().lowerBounds() : file.entry().upperBounds();
    Object bound = bounds.value(column.id(), type);
    List<Object> extremes = column.extremes();
    if (bound == null || extremes.isEmpty()) {
      return Optional.empty();
    }
    Object value =
        extremes.stream().max(side == Side.LOWER ? order.reversed() : order).orElseThrow();
    // A string bound may be cut inside a character, so it is compared as the bytes that it is.
    int comparison =
        value instanceof String text
            ? Arrays.compareUnsigned(text.getBytes(StandardCharsets.UTF_8), bounds.raw(column.id()))
            : order.compare(value, bound);
    if (Integer.signum(comparison) != side.sign) {
      return Optional.empty();
    }
    String name = file.table().name(column.id());
    String message =
        "The column %s holds %s, %s the %s bound %s in its manifest entry."
            .formatted(name, Quote.of(type, value), side.beyond, side.id, Quote.of(type, bound));
    return Optional.of(
        Finding.of(FindingType.BOUNDS_MISMATCH, message)
            .with("column", name)
            .with("value", Quote.of(type, value))
            .with(side.id + "_bound", Quote.of(type, bound)));
  }
}

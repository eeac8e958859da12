package io.icefsck.content;

import io.icefsck.tree.Values;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.DateTimeUtil;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Turns what a file holds into the form of {@link Values}, widened to the table's type. */
public final class InternalValues {
  private InternalValues() {}

  /** Null if the type cannot hold the value. */
  public static @Nullable Object of(Type type, Object value) {
    try {
      Object converted = convert(type, value instanceof byte[] b ? ByteBuffer.wrap(b) : value);
      return Values.fits(type, converted) ? converted : null;
    } catch (ArithmeticException e) {
      return null;
    }
  }

  /** Each order in which writers take a type's bounds: two for UUIDs, none for geometry. */
  public static List<Comparator<Object>> orders(Type type) {
    if (type.typeId() == Type.TypeID.UUID) {
      return List.of(
          Comparator.comparing(id -> (UUID) id),
          Comparator.comparing(id -> UUIDUtil.convert((UUID) id), Arrays::compareUnsigned));
    }
    if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
      return List.of((left, right) -> Values.compare(type, left, right));
    }
    return Values.isOrdered(type)
        ? List.of(Comparators.<Object>forType(type.asPrimitiveType()))
        : List.of();
  }

  private static Object convert(Type type, Object value) {
    return switch (type.typeId()) {
      case INTEGER -> value instanceof Long wide ? (Object) Math.toIntExact(wide) : value;
      case LONG -> value instanceof Integer narrow ? (Object) narrow.longValue() : value;
      case FLOAT -> value instanceof Double wide ? (Object) wide.floatValue() : value;
      case DOUBLE -> value instanceof Float narrow ? (Object) narrow.doubleValue() : value;
      case DATE ->
          convert(
              Types.IntegerType.get(),
              value instanceof LocalDate day ? (Object) day.toEpochDay() : value);
      case TIME -> value instanceof LocalTime time ? DateTimeUtil.microsFromTime(time) : value;
      case TIMESTAMP -> sinceEpoch(value, 1_000);
      case TIMESTAMP_NANO -> sinceEpoch(value, 1);
      case DECIMAL ->
          value instanceof BigDecimal number
              ? number.setScale(((Types.DecimalType) type).scale())
              : value;
      case STRING ->
          value instanceof ByteBuffer bytes
              ? new String(ByteBuffers.toByteArray(bytes), StandardCharsets.UTF_8)
              : value;
      case UUID ->
          value instanceof ByteBuffer bytes && bytes.remaining() == 16
              ? UUIDUtil.convert(ByteBuffers.toByteArray(bytes))
              : value;
      default -> value;
    };
  }

  private static Object sinceEpoch(Object value, int nanosInUnit) {
    Object zoned = value instanceof LocalDateTime local ? local.atOffset(ZoneOffset.UTC) : value;
    return zoned instanceof OffsetDateTime time
        ? Math.addExact(
            Math.multiplyExact(time.toEpochSecond(), 1_000_000_000 / nanosInUnit),
            time.getNano() / nanosInUnit)
        : value;
  }
}

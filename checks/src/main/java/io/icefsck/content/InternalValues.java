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

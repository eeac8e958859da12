package io.icefsck.tree;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.UUID;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Single values in Iceberg's internal form: Integer days, Long microseconds, String, BigDecimal,
 * ByteBuffer and so on. Where Iceberg's conversions throw or guess, these answer null.
 */
public final class Values {
  private Values() {}

  /** Decodes a bound by its length, since old files keep their width after a type promotion. */
  public static @Nullable Object fromBound(Type type, byte[] bound) {
    ByteBuffer little = ByteBuffer.wrap(bound).order(ByteOrder.LITTLE_ENDIAN);
    return switch (type.typeId()) {
      case BOOLEAN -> bound.length == 1 ? (Object) (bound[0] != 0) : null;
      case INTEGER, DATE -> bound.length == 4 ? (Object) little.getInt() : null;
      case LONG ->
          bound.length == 4
              ? (Object) (long) little.getInt()
              : fromBound(Types.TimeType.get(), bound);
      case TIME, TIMESTAMP, TIMESTAMP_NANO -> bound.length == 8 ? (Object) little.getLong() : null;
      case FLOAT -> bound.length == 4 ? (Object) little.getFloat() : null;
      case DOUBLE ->
          switch (bound.length) {
            case 4 -> (Object) (double) little.getFloat();
            case 8 -> (Object) little.getDouble();
            default -> null;
          };
      default -> fromBytes(type, bound);
    };
  }

  /** Converts what Avro holds: a Long, Double, Boolean, String or byte array. */
  static @Nullable Object fromAvro(Type type, Object raw) {
    if (raw instanceof byte[] bytes) {
      return fromBytes(type, bytes);
    }
    Class<?> wanted = type.typeId().javaClass();
    if (raw instanceof Long number && wanted == Integer.class) {
      return number == number.intValue() ? (Object) number.intValue() : null;
    }
    if (raw instanceof Double number && wanted == Float.class) {
      return number.floatValue();
    }
    return fits(type, raw) ? raw : null;
  }

  public static boolean fits(@Nullable Type type, @Nullable Object value) {
    return type != null && type.typeId().javaClass().isInstance(value);
  }

  public static boolean isNaN(@Nullable Object value) {
    return (value instanceof Double d && d.isNaN()) || (value instanceof Float f && f.isNaN());
  }

  /** Whether all writers agree on an order for the type. For UUIDs they do not. */
  public static boolean isOrdered(@Nullable Type type) {
    return type != null
        && switch (type.typeId()) {
          case BOOLEAN, INTEGER, LONG, FLOAT, DOUBLE, DATE, TIME, TIMESTAMP, TIMESTAMP_NANO -> true;
          case STRING, FIXED, BINARY, DECIMAL -> true;
          default -> false;
        };
  }

  /** Compares two values of an ordered type. Zeros of either sign are equal, as in SQL. */
  public static int compare(Type type, Object left, Object right) {
    if (left instanceof String a && right instanceof String b) {
      return Arrays.compareUnsigned(
          a.getBytes(StandardCharsets.UTF_8), b.getBytes(StandardCharsets.UTF_8));
    }
    if (left instanceof Double || left instanceof Float) {
      return Double.compare(
          ((Number) left).doubleValue() + 0.0, ((Number) right).doubleValue() + 0.0);
    }
    return Comparators.<Object>forType(type.asPrimitiveType()).compare(left, right);
  }

  /** As a person would write it: a date for days, and so on. */
  public static String show(@Nullable Type type, @Nullable Object value) {
    try {
      return type != null && fits(type, value)
          ? Transforms.identity().toHumanString(type, value)
          : String.valueOf(value);
    } catch (DateTimeException outOfRange) {
      return String.valueOf(value);
    }
  }

  private static @Nullable Object fromBytes(Type type, byte[] bytes) {
    ByteBuffer big = ByteBuffer.wrap(bytes);
    return switch (type.typeId()) {
      case STRING -> new String(bytes, StandardCharsets.UTF_8);
      case FIXED, BINARY -> big;
      case UUID -> bytes.length == 16 ? new UUID(big.getLong(), big.getLong()) : null;
      case DECIMAL ->
          bytes.length == 0
              ? null
              : new BigDecimal(new BigInteger(bytes), ((Types.DecimalType) type).scale());
      default -> null;
    };
  }
}

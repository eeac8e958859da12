package io.icefsck.content;

import io.icefsck.content.StoredColumn.Shape;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.orc.ORCSchemaUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.orc.BooleanColumnStatistics;
import org.apache.orc.ColumnStatistics;
import org.apache.orc.DateColumnStatistics;
import org.apache.orc.DecimalColumnStatistics;
import org.apache.orc.DoubleColumnStatistics;
import org.apache.orc.IntegerColumnStatistics;
import org.apache.orc.StringColumnStatistics;
import org.apache.orc.TimestampColumnStatistics;
import org.apache.orc.TypeDescription;
import org.jspecify.annotations.Nullable;

/** ORC's types and statistics in Iceberg's terms. */
final class OrcColumns {
  static final String ID = "iceberg.id";

  private OrcColumns() {}

  static List<StoredColumn> of(TypeDescription struct) {
    return children(struct, struct.getFieldNames());
  }

  /** Writes the columns' ids into the schema that they came from. */
  static void applyIds(TypeDescription parent, List<StoredColumn> columns) {
    for (int i = 0; i < columns.size(); i++) {
      TypeDescription child = parent.getChildren().get(i);
      child.setAttribute(ID, Objects.toString(columns.get(i).id(), null));
      applyIds(child, columns.get(i).children());
    }
  }

  /** The minimum and maximum of a column that has values, as far as they are recorded. */
  static List<Object> extremes(ColumnStatistics recorded) {
    if (recorded instanceof IntegerColumnStatistics numbers) {
      return List.of(numbers.getMinimum(), numbers.getMaximum());
    }
    if (recorded instanceof DoubleColumnStatistics numbers) {
      return List.of(numbers.getMinimum(), numbers.getMaximum());
    }
    if (recorded instanceof BooleanColumnStatistics flags) {
      return List.of(flags.getFalseCount() == 0, flags.getTrueCount() > 0);
    }
    if (recorded instanceof DateColumnStatistics days) {
      return List.of(days.getMinimumDayOfEpoch(), days.getMaximumDayOfEpoch());
    }
    if (recorded instanceof StringColumnStatistics text) {
      return present(text.getMinimum(), text.getMaximum()).map(Object.class::cast).toList();
    }
    if (recorded instanceof DecimalColumnStatistics numbers) {
      return present(numbers.getMinimum(), numbers.getMaximum())
          .<Object>map(number -> number.bigDecimalValue())
          .toList();
    }
    if (recorded instanceof TimestampColumnStatistics times) {
      return present(times.getMinimumUTC(), times.getMaximumUTC())
          .<Object>map(time -> time.toInstant().atOffset(ZoneOffset.UTC))
          .toList();
    }
    return List.of();
  }

  private static <T> Stream<T> present(@Nullable T least, @Nullable T greatest) {
    return Stream.concat(Stream.ofNullable(least), Stream.ofNullable(greatest));
  }

  private static List<StoredColumn> children(TypeDescription parent, List<String> names) {
    return IntStream.range(0, names.size())
        .mapToObj(i -> column(names.get(i), parent.getChildren().get(i)))
        .toList();
  }

  private static StoredColumn column(String name, TypeDescription type) {
    String recorded = type.getAttributeValue(ID);
    Integer id = recorded == null ? null : Integer.valueOf(recorded);
    return switch (type.getCategory()) {
      case STRUCT ->
          "VARIANT".equalsIgnoreCase(type.getAttributeValue("iceberg.struct-type"))
              ? StoredColumn.leaf(name, id, Types.VariantType.get())
              : StoredColumn.nested(name, id, Shape.STRUCT, of(type));
      case LIST -> StoredColumn.nested(name, id, Shape.LIST, children(type, List.of("element")));
      case MAP -> StoredColumn.nested(name, id, Shape.MAP, children(type, List.of("key", "value")));
      default -> StoredColumn.leaf(name, id, primitive(type));
    };
  }

  private static @Nullable Type primitive(TypeDescription type) {
    TypeDescription alone =
        TypeDescription.createStruct().addField("column", type.clone().setAttribute(ID, "1"));
    try {
      return ORCSchemaUtil.convert(alone).findType(1);
    } catch (UnsupportedOperationException | IllegalArgumentException | IllegalStateException e) {
      return null;
    }
  }
}

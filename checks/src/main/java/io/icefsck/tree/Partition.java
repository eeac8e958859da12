package io.icefsck.tree;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.StringJoiner;
import org.apache.commons.codec.digest.MurmurHash3;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** The partition that a file is filed under. */
public final class Partition {
  static final Partition NONE = new Partition(new Spec(0, List.of()), List.of());

  private final Spec spec;
  private final List<@Nullable Object> values;
  private final int key;

  Partition(Spec spec, List<@Nullable Object> values) {
    this.spec = spec;
    this.values = values;
    this.key =
        MurmurHash3.hash32x86(
            (spec.id() + " " + values.stream().map(Partition::identity).toList())
                .getBytes(StandardCharsets.UTF_8));
  }

  public Spec spec() {
    return spec;
  }

  /**
   * One for each field of the spec, in the form of {@link Values}. A value that does not fit its
   * field's type stays as Avro held it.
   */
  public List<@Nullable Object> values() {
    return values;
  }

  /** Equal for equal partitions of one spec, and seldom otherwise. */
  public int key() {
    return key;
  }

  /** One field's value as a person would write it, such as "2026-03-01" for a day. */
  public String show(int field) {
    return show(spec.fields().get(field), values.get(field));
  }

  /** A value of that partition field as a person would write it. */
  @SuppressWarnings("unchecked") // The value fits the transform's result type.
  public static String show(Spec.Field field, @Nullable Object value) {
    if (field.transform().isIdentity()) {
      return Values.show(field.sourceType(), value);
    }
    Type result = field.type();
    return result != null && Values.fits(result, value)
        ? ((Transform<?, Object>) field.transform()).toHumanString(result, value)
        : String.valueOf(value);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Partition that
        && spec.id() == that.spec.id()
        && values.equals(that.values);
  }

  @Override
  public int hashCode() {
    return key;
  }

  /** "region=busan/day=2026-03-01"; empty for an unpartitioned file. */
  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("/");
    for (int i = 0; i < values.size(); i++) {
      if (!spec.fields().get(i).isVoid()) {
        text.add(spec.fields().get(i).name() + "=" + show(i));
      }
    }
    return text.toString();
  }

  private static String identity(@Nullable Object value) {
    return value instanceof ByteBuffer ? "#" + value.hashCode() : String.valueOf(value);
  }
}

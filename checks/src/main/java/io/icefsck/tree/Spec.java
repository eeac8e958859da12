package io.icefsck.tree;

import java.util.List;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** A partition spec. Unlike Iceberg's, it can hold a field whose source column is gone. */
public record Spec(int id, List<Field> fields) {

  /**
   * One partition field.
   *
   * @param sourceType null if the source column is unknown, or has had unrelated types
   * @param type the type of the partition value; null if that cannot be known
   */
  public record Field(
      int id,
      String name,
      int sourceId,
      Transform<?, ?> transform,
      @Nullable Type sourceType,
      @Nullable Type type) {

    public boolean isVoid() {
      return transform.isVoid();
    }
  }

  public boolean isUnpartitioned() {
    return fields.stream().allMatch(Field::isVoid);
  }
}

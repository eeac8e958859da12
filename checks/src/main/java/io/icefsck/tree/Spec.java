package io.icefsck.tree;

import java.util.List;
import java.util.Set;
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

    /** Java before 0.11 filed times before 1970 one step too high, and readers allow for it. */
    public boolean isOldRounding(Object filed, Object due) {
      return Set.of("year", "month", "day", "hour").contains(transform.toString())
          && due instanceof Integer step
          && step < 0
          && filed.equals(step + 1);
    }
  }

  public boolean isUnpartitioned() {
    return fields.stream().allMatch(Field::isVoid);
  }
}

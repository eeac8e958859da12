package io.icefsck.checks.content;

import io.icefsck.content.Contents;
import io.icefsck.content.Contents.Placement;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.tree.Partition;
import io.icefsck.tree.Spec;
import io.icefsck.tree.Values;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** Finds rows that belong in another partition than the one that their file is filed under. */
final class PartitionValueCheck implements FileCheck {
  @Override
  public Optional<Finding> run(OpenedFile file) {
    Partition filed = file.entry().partition();
    for (int i = 0; i < filed.values().size(); i++) {
      Spec.Field field = filed.spec().fields().get(i);
      Contents.Column source = file.contents().columns().get(field.sourceId());
      List<Placement> placements =
          source == null ? List.of() : source.partitions().getOrDefault(field, List.of());
      for (Placement placement : placements) {
        if (!belongs(field, placement.partition(), filed.values().get(i))) {
          return Optional.of(mismatch(file, i, placement));
        }
      }
    }
    return Optional.empty();
  }

  private static boolean belongs(Spec.Field field, @Nullable Object due, @Nullable Object filed) {
    Type type = field.type();
    if (due == null || filed == null || type == null) {
      return Objects.equals(due, filed);
    }
    if (!Values.fits(type, filed)) {
      return true; // The manifest is at fault, and readers' casts decide what comes of it.
    }
    if (field.isOldRounding(filed, due)) {
      return true;
    }
    return Values.isOrdered(type) ? Values.compare(type, due, filed) == 0 : due.equals(filed);
  }

  private static Finding mismatch(OpenedFile file, int index, Placement placement) {
    Partition filed = file.entry().partition();
    Spec.Field field = filed.spec().fields().get(index);
    String column = file.table().name(field.sourceId());
    String value = Quote.of(field.sourceType(), placement.source());
    String due =
        placement.partition() instanceof String text
            ? Quote.of(field.type(), text)
            : Partition.show(field, placement.partition());
    String message =
        "The file is filed under %s=%s, but a row has %s %s, for which %s gives %s."
            .formatted(field.name(), filed.show(index), column, value, field.transform(), due);
    return Finding.of(FindingType.PARTITION_VALUE_MISMATCH, message)
        .with("partition", filed.toString())
        .with("column", column)
        .with("value", value);
  }
}

package io.icefsck.demo;

import java.io.IOException;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.OutputFileFactory;

/** Gives a sound table rows that a reader of main does not see, each for another reason. */
final class MissingRows {
  private static final String JOB = "app-name";

  private MissingRows() {}

  /**
   * Order 5 is removed by an overwrite, 12 deleted by position and 25 by equality. Orders 41 to 50
   * are rolled back, 51 to 60 on a branch, and 61 to 70 staged.
   */
  static void plant(DemoTable table) throws IOException {
    Table iceberg = table.iceberg();
    DataFile seoul = table.append(1, 20, "seoul");
    DataFile busan = table.append(21, 40, "busan");
    long good = iceberg.currentSnapshot().snapshotId();

    table.append(41, 50, "busan");
    iceberg.manageSnapshots().rollbackTo(good).commit();

    DataFile rest = table.write(6, 20, "seoul");
    iceberg
        .newOverwrite()
        .deleteFile(seoul)
        .addFile(table.write(1, 4, "seoul"))
        .addFile(rest)
        .set(JOB, "erase-customer")
        .commit();
    iceberg.newRowDelta().addDeletes(byPosition(iceberg, rest, 6)).set(JOB, "dedupe").commit();
    iceberg.newRowDelta().addDeletes(byKey(iceberg, busan, 25)).set(JOB, "orders-cdc").commit();

    iceberg.newAppend().appendFile(table.write(51, 60, "seoul")).toBranch("audit").commit();
    iceberg
        .newAppend()
        .appendFile(table.write(61, 70, "busan"))
        .set("wap.id", "nightly")
        .set(JOB, "nightly-load")
        .stageOnly()
        .commit();
  }

  private static DeleteFile byPosition(Table iceberg, DataFile file, long position)
      throws IOException {
    var writer =
        new GenericFileWriterFactory.Builder(iceberg)
            .build()
            .newPositionDeleteWriter(beside(iceberg, file), iceberg.spec(), file.partition());
    try (writer) {
      writer.write(PositionDelete.<Record>create().set(file.location(), position));
    }
    return writer.toDeleteFile();
  }

  private static DeleteFile byKey(Table iceberg, DataFile file, long id) throws IOException {
    Schema key = iceberg.schema().select("order_id");
    var writer =
        new GenericFileWriterFactory.Builder(iceberg)
            .equalityFieldIds(new int[] {key.findField("order_id").fieldId()})
            .equalityDeleteRowSchema(key)
            .build()
            .newEqualityDeleteWriter(beside(iceberg, file), iceberg.spec(), file.partition());
    try (writer) {
      writer.write(GenericRecord.create(key).copy("order_id", id));
    }
    return writer.toDeleteFile();
  }

  private static EncryptedOutputFile beside(Table iceberg, DataFile file) {
    return OutputFileFactory.builderFor(iceberg, 0, 0)
        .operationId(UUID.randomUUID().toString().substring(0, 8))
        .suffix("deletes")
        .build()
        .newOutputFile(file.partition());
  }
}

package io.icefsck.checks.integrity;

import static io.icefsck.finding.FindingType.DANGLING_DELETE_FILE;
import static io.icefsck.finding.FindingType.DUPLICATE_DATA_FILE;
import static io.icefsck.finding.FindingType.DUPLICATE_DELETION_VECTOR;
import static io.icefsck.finding.FindingType.INEFFECTIVE_DELETE;
import static io.icefsck.finding.Severity.ERROR;
import static io.icefsck.finding.Severity.WARNING;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Finding;
import io.icefsck.testing.Damage;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeletesTest extends LakeTestBase {
  @Test
  void findsTwoVectorsForOneFile() {
    TestTable table = table(3);
    DataFile file = table.append(1, 5);
    table.deletePositions(file, 0);
    long good = table.head();
    table.deletePositions(file, 1);

    assertThat(assertOnly(table, DUPLICATE_DELETION_VECTOR, ERROR).path())
        .isEqualTo(file.location());

    rollBack(table, good);
    assertOnly(table, DUPLICATE_DELETION_VECTOR, WARNING);
  }

  @Test
  void callsTheSameVectorTwiceADuplicateFile() {
    TestTable table = table(3);
    DeleteFile vector = table.deletePositions(table.append(1, 5), 0);
    table.iceberg().newRowDelta().addDeletes(vector).validateFromSnapshot(table.head()).commit();

    assertThat(assertOnly(table, DUPLICATE_DATA_FILE, ERROR).path()).isEqualTo(vector.location());
  }

  @Test
  void allowsVectorsThatShareAPuffinFile() throws IOException {
    TestTable table = table(3);
    var files = OutputFileFactory.builderFor(table.iceberg(), 0, 0).format(FileFormat.PUFFIN);
    var vectors = new BaseDVFileWriter(files.build(), path -> null);
    vectors.delete(table.append(1, 3).location(), 0, table.iceberg().spec(), null);
    vectors.delete(table.append(4, 6).location(), 0, table.iceberg().spec(), null);
    vectors.close();
    var delta = table.iceberg().newRowDelta();
    vectors.result().deleteFiles().forEach(delta::addDeletes);
    delta.commit();

    assertQuiet(table);
  }

  @Test
  void findsADeleteFiledUnderTheNewSpecAndDoesNotCallItDangling() {
    TestTable table = table(2, BY_REGION);
    DataFile file = table.append(1, 3);
    table.iceberg().updateSpec().addField("status").commit();
    DeleteFile deletes = table.deletePositions(file, 0);
    Damage.editAvro(table.manifestList(), listed -> listed.get(1).put("partition_spec_id", 1));

    List<Finding> findings = table.check().findings();
    assertThat(findings).extracting(Finding::type).doesNotContain(DANGLING_DELETE_FILE);
    assertThat(findings)
        .filteredOn(finding -> finding.severity() == ERROR)
        .singleElement()
        .returns(INEFFECTIVE_DELETE, Finding::type)
        .returns(deletes.location(), Finding::path);
  }

  @ParameterizedTest
  @ValueSource(strings = {"file:", "hdfs://cluster:8020"})
  void findsADeleteThatSpellsThePathOtherwiseUntilItIsRunAgain(String prefix) {
    TestTable table = table(2);
    DataFile file = table.append(1, 3);
    table.deletePositions(
        DataFiles.builder(table.iceberg().spec())
            .copy(file)
            .withPath(prefix + file.location())
            .build(),
        0);
    assertThat(table.read()).hasSize(3);
    assertThat(assertOnly(table, INEFFECTIVE_DELETE, ERROR).message()).contains("spells");

    table.deletePositions(file, 0);
    assertOnly(table, INEFFECTIVE_DELETE, WARNING);
  }

  @Test
  void findsADeleteThatIsOlderThanItsDataButNotOneOfTheSameCommit() {
    TestTable table = table(2);
    DataFile first = table.write(table.orders(1, 3));
    DataFile second = table.write(table.orders(4, 6));
    table
        .iceberg()
        .newRowDelta()
        .addRows(first)
        .addDeletes(table.writePositionDeletes(first, 0))
        .addDeletes(table.writePositionDeletes(second, 0))
        .commit();
    assertQuiet(table);

    table.iceberg().newAppend().appendFile(second).commit();
    assertThat(assertOnly(table, INEFFECTIVE_DELETE, ERROR).message())
        .contains(second.location(), "sequence number 1");
  }
}

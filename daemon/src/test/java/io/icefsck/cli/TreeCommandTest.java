package io.icefsck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icefsck.testing.Damage;
import io.icefsck.testing.LakeTest;
import io.icefsck.testing.TestTable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class TreeCommandTest extends LakeTest {
  private TestTable table;
  private DataFile seoul;
  private DataFile busan;
  private long first;
  private String previous;

  @BeforeEach
  void writeTable() {
    table =
        lake.create(
            "db.t",
            TestTable.ORDERS,
            PartitionSpec.builderFor(TestTable.ORDERS).identity("region").build());
    seoul = table.append(1, 7);
    first = table.head();
    previous = table.metadataFile();
    busan = table.append(List.of(table.row(8L, "bu\"san<b>")));
  }

  @Test
  void jsonHoldsTheWholeChain() {
    JsonNode tree = tree("--json", "--stats").json();

    assertThat(tree.get("metadata_location").textValue()).isEqualTo(table.metadataFile());
    assertThat(tree.get("previous_metadata_location").textValue()).isEqualTo(previous);
    assertThat(tree.at("/snapshots/0/parent_id").textValue()).isEqualTo(Long.toString(first));
    assertThat(tree.at("/snapshots/0/manifest_list").textValue()).isEqualTo(table.manifestList());
    assertThat(tree.at("/manifests/0/added_files").intValue()).isOne();
    assertThat(tree.get("files").findValuesAsText("path"))
        .containsExactly(busan.location(), seoul.location());
    assertThat(tree.at("/files/1/stats/order_id/upper").textValue()).isEqualTo("7");
  }

  @Test
  void narrowsBySnapshotRefAndPartition() {
    table.iceberg().manageSnapshots().createTag("audit", first).commit();
    for (String option :
        List.of("--snapshot=" + first, "--ref=audit", "--partition=Region='seoul'")) {
      assertThat(tree("--json", option).json().get("files").findValuesAsText("path"))
          .containsExactly(seoul.location());
    }
    assertThat(tree("--ref=audti").err()).contains("Did you mean audit?");
    assertThat(tree("--partition=regoin=seoul").err()).contains("Did you mean region?");
    assertThat(tree("--snapshot=1").exit()).isEqualTo(16);
  }

  @Test
  void eachFormatMarksTheBrokenLink() {
    Damage.delete(seoul.location());

    assertThat(tree().exit()).isZero();
    assertThat(tree().out()).contains("└─ MISSING data/region=seoul/", "7 rows");
    assertThat(tree("--format=markdown").out())
        .contains("## Pointer", "## Snapshots", "## Files", "| **MISSING** `data/region=seoul/");
    assertThat(tree("--format=mermaid").out())
        .contains("-->", ":::broken", "bu#34;san#60;b#62;")
        .doesNotContain("<b>");
  }

  @Test
  void sumsUpALargeTable() {
    var append = table.iceberg().newAppend();
    for (int i = 0; i < 3000; i++) {
      append.appendFile(
          DataFiles.builder(table.iceberg().spec())
              .copy(seoul)
              .withPath("/x/" + i + ".parquet")
              .build());
    }
    append.commit();

    String out = tree("--depth=metadata").out();

    assertThat(out.lines().count()).isLessThan(120);
    assertThat(out).contains("more files", "region=seoul  3,001 data files, 21,007 rows");
    assertThat(tree("--json", "--all").json().get("files")).hasSize(3002);
  }

  private Run tree(String... options) {
    return Run.icefsck(
        Stream.concat(Stream.of("tree", "--catalog", lake.uri(), "db.t"), Stream.of(options))
            .toArray(String[]::new));
  }
}

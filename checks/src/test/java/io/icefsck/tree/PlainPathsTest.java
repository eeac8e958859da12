package io.icefsck.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.testing.Damage;
import io.icefsck.testing.LakeTest;
import io.icefsck.testing.TestTable;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlainPathsTest extends LakeTest {
  private static final List<String> PIECES =
      List.of("a", "day=1", "b.parquet", "/", "/", "/", ".", "..", " ", "%2F", "é", "\0", ":");

  @ParameterizedTest
  @ValueSource(strings = {"/a/.b/t", "file:/a/t", "file:///a//t", "s3a://bucket/t", "s3://bucket"})
  void theBytesGiveWhatTheTextGives(String location) {
    TestTable written = table("db.t");
    Damage.editMetadata(written, json -> json.put("location", location));
    PinnedTable table = written.tree().table();
    PlainPaths plain = new PlainPaths(table);
    Random random = new Random(1);
    ManifestEntry entry = new ManifestEntry();
    int hashed = 0;

    for (int round = 0; round < 5_000; round++) {
      StringBuilder path = new StringBuilder(location + (round % 9 == 0 ? "" : "/"));
      random.ints(round % 6, 0, PIECES.size()).forEach(piece -> path.append(PIECES.get(piece)));
      entry.reset(("?" + path).getBytes(UTF_8));
      entry.pathStart = 1;
      entry.pathLength = entry.block.length - 1;
      FileKey key = plain.keyOf(entry);
      if (key != null) {
        hashed++;
        assertThat(key).as("%s", path).isEqualTo(FileKey.of(table.resolve(entry.path())));
        assertThat(EntryColumns.plainSpellingOf(entry))
            .isEqualTo(EntryColumns.spellingOf(entry.path()));
      }
    }

    assertThat(hashed).isGreaterThan(500);
  }
}

package io.icefsck.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RandomHistoryTest {
  @ParameterizedTest
  @ValueSource(longs = {0, 4, 8})
  void icebergReadsTheRowsThatTheGeneratorExpects(long seed, @TempDir Path folder) {
    try (TestLake lake = new TestLake(folder)) {
      RandomHistory history = RandomHistory.write(lake, seed, 25);

      assertThat(history.table().read())
          .as("%s", history)
          .extracting(row -> row.getField("order_id"))
          .containsExactlyInAnyOrderElementsOf(history.visibleIds());
    }
  }
}

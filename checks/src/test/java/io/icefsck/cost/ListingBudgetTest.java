package io.icefsck.cost;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.catalog.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ListingBudgetTest {
  private static final int DAILY = 1_000;

  @Test
  void spendingStaysInTheBudgetAndNoTableStarves() {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      Map<TableName, Integer> costs = new LinkedHashMap<>();
      for (int i = 0; i < 12; i++) {
        costs.put(table("t" + i), i == seed % 12 ? 3 * DAILY : 1 + random.nextInt(100));
      }
      int round = costs.values().stream().mapToInt(cost -> cost).sum();
      Map<TableName, Instant> listed = new HashMap<>();
      ListingBudget budget = new ListingBudget(DAILY, Instant.EPOCH);
      long spent = 0;
      for (int hour = 0; hour <= 60 * 24; hour++) {
        Instant now = Instant.EPOCH.plus(Duration.ofHours(hour));
        for (var table : costs.entrySet()) {
          if (budget.grants(table.getKey(), now)) {
            budget.charge(table.getKey(), table.getValue(), now);
            listed.put(table.getKey(), now);
            spent += table.getValue();
          }
          Instant last = listed.getOrDefault(table.getKey(), Instant.EPOCH);
          assertThat(Duration.between(last, now).toHours()).isLessThan(2 * 24L * round / DAILY);
        }
      }
      assertThat(spent).isBetween(59L * DAILY, 64L * DAILY);
    }
  }

  @Test
  void nothingStaysSetAsideForADroppedTable() {
    ListingBudget budget = new ListingBudget(DAILY, Instant.EPOCH);
    budget.charge(table("old"), 2 * DAILY, Instant.EPOCH);
    budget.charge(table("young"), 1, Instant.EPOCH.plusSeconds(1));
    assertThat(budget.grants(table("old"), Instant.EPOCH.plusSeconds(2))).isFalse();
    Instant later = Instant.EPOCH.plus(Duration.ofDays(5));
    assertThat(budget.grants(table("young"), later)).isFalse();

    budget.retain(Set.of(table("young")));

    assertThat(budget.grants(table("young"), later)).isTrue();
  }

  private static TableName table(String name) {
    return new TableName("lake", "db", name);
  }
}

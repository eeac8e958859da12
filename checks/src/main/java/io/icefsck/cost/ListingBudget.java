package io.icefsck.cost;

import io.icefsck.catalog.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/**
 * Shares a number of requests a day among the tables' full listings, oldest first. The balance
 * fills evenly and holds a day's worth at most. It may go into debt, so that a table which costs
 * more than the budget still has its turn. Thread-safe.
 */
public final class ListingBudget {
  private static final long DAY_MILLIS = Duration.ofDays(1).toMillis();

  /** A table's last listing, and whether it has been refused the next. */
  private record Account(Instant listedAt, long requests, boolean waiting) {
    static final Account NEW = new Account(Instant.MIN, 1, false);
  }

  private final long daily;
  private final Map<TableName, Account> accounts = new HashMap<>();
  private double balance;
  private Instant filledAt;

  public ListingBudget(long dailyRequests, Instant now) {
    this.daily = dailyRequests;
    this.balance = (double) dailyRequests;
    this.filledAt = now;
  }

  /** Whether the table may be listed now. What older ones wait for is set aside. */
  public synchronized boolean grants(TableName table, Instant now) {
    Account own = accounts.getOrDefault(table, Account.NEW);
    long setAside =
        accounts.values().stream()
            .filter(other -> other.waiting() && other.listedAt().isBefore(own.listedAt()))
            .mapToLong(Account::requests)
            .sum();
    fill(now);
    boolean granted =
        own.requests() == 0 || balance >= (setAside == 0 ? 1 : setAside + own.requests());
    if (!granted) {
      accounts.put(table, new Account(own.listedAt(), own.requests(), true));
    }
    return granted;
  }

  /** Books a listing, whether or not it was granted. */
  public synchronized void charge(TableName table, long requests, Instant now) {
    fill(now);
    balance -= (double) requests;
    accounts.put(table, new Account(now, requests, false));
  }

  /** Forgets all other tables, so that nothing stays set aside for them. */
  public synchronized void retain(Set<TableName> tables) {
    accounts.keySet().retainAll(tables);
  }

  private void fill(Instant now) {
    if (now.isAfter(filledAt)) {
      double days = (double) Duration.between(filledAt, now).toMillis() / DAY_MILLIS;
      balance = Math.min((double) daily, balance + days * daily);
      filledAt = now;
    }
  }
}

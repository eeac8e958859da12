package io.icefsck.cost;

import java.util.List;

/** What spares requests to storage, for as long as a lakehouse is open. */
public record Savings(ManifestCache cache, List<BucketInventory> inventories)
    implements AutoCloseable {
  public static final Savings NONE = new Savings(ManifestCache.NONE, List.of());

  @Override
  public void close() {
    inventories.forEach(BucketInventory::close);
  }
}

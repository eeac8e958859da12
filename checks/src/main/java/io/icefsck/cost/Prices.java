package io.icefsck.cost;

/**
 * Dollars for 1,000 requests.
 *
 * @param get also for HEAD
 */
public record Prices(double list, double get) {
  /** S3 Standard in us-east-1. */
  public static final Prices DEFAULTS = new Prices(0.005, 0.0004);

  /** How many probes cost as much as one page of a listing. */
  public static final double PROBES_PER_PAGE = DEFAULTS.list / DEFAULTS.get;

  public double of(Requests requests) {
    return (requests.lists() * list + (requests.gets() + requests.heads()) * get) / 1000;
  }
}

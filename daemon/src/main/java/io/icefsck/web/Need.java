package io.icefsck.web;

/** What a route gives away or costs. Each kind has a rate of its own, so none starves another. */
enum Need {
  /** Open to all, since a kubelet has no token. */
  PROBE(0, 0),
  /** The page's own files, which hold no data. */
  PAGE(500, 2000),
  METRICS(50, 200),
  /** Stored reports. */
  READ(50, 200),
  /** Reads from a catalog or from storage. */
  WORK(1, 20);

  final int perSecond;
  final int burst;

  Need(int perSecond, int burst) {
    this.perSecond = perSecond;
    this.burst = burst;
  }
}

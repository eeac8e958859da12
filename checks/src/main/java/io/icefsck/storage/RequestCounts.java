package io.icefsck.storage;

import java.util.concurrent.atomic.LongAdder;

/** What was asked of storage, retries included. Thread-safe. */
public final class RequestCounts {
  final LongAdder lists = new LongAdder();
  final LongAdder heads = new LongAdder();
  final LongAdder gets = new LongAdder();
  final LongAdder bytes = new LongAdder();

  /** Pages of listings; on local disk, folders read. */
  public long lists() {
    return lists.sum();
  }

  public long heads() {
    return heads.sum();
  }

  public long gets() {
    return gets.sum();
  }

  /** Bytes of file content read. */
  public long bytes() {
    return bytes.sum();
  }

  byte[] received(byte[] content) {
    bytes.add(content.length);
    return content;
  }
}

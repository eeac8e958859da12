package io.icefsck.tree;

/** A manifest entry's status, in the order of the specification's codes. */
public enum Status {
  EXISTING,
  ADDED,
  DELETED;

  private static final Status[] BY_CODE = values();

  static Status of(int code) {
    return BY_CODE[code];
  }
}

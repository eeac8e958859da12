package io.icefsck.tree;

import java.util.Locale;

/** What a file holds, in the order of the specification's codes. */
public enum Content {
  DATA,
  POSITION_DELETES,
  EQUALITY_DELETES;

  private static final Content[] BY_CODE = values();

  static Content of(int code) {
    return BY_CODE[code];
  }

  /** "data", "position_deletes" or "equality_deletes". */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }
}

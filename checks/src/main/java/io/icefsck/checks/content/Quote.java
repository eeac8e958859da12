package io.icefsck.checks.content;

import io.icefsck.tree.Values;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** A value from a row, short enough for a message. */
final class Quote {
  private static final int MAX_CHARACTERS = 200;

  private Quote() {}

  static String of(@Nullable Type type, @Nullable Object value) {
    String text = Values.show(type, value);
    if (text.codePointCount(0, text.length()) > MAX_CHARACTERS) {
      text = text.substring(0, text.offsetByCodePoints(0, MAX_CHARACTERS)) + "…";
    }
    return value instanceof String ? "'" + text + "'" : text;
  }
}

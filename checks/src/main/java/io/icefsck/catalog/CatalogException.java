package io.icefsck.catalog;

import org.jspecify.annotations.Nullable;

/** A catalog could not answer, which proves nothing about its tables. */
public final class CatalogException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public CatalogException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** One line that names the cause and the next step, and holds no secret. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}

package io.icefsck.catalog;

import org.jspecify.annotations.Nullable;

/** A catalog could not answer, which proves nothing about its tables. */
public final class CatalogException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final boolean misconfigured;

  public CatalogException(String message, @Nullable Throwable cause) {
    this(message, cause, false);
  }

  CatalogException(String message, @Nullable Throwable cause, boolean misconfigured) {
    super(message, cause);
    this.misconfigured = misconfigured;
  }

  /** Whether a wrong path, name or login is to blame, so that waiting will not help. */
  public boolean isMisconfigured() {
    return misconfigured;
  }

  /** One line that names the cause and the next step, and holds no secret. */
  public String reason() {
    return String.valueOf(getMessage());
  }
}

package io.icefsck.tree;

/** A metadata file gave no table to walk. The message is a clause that says why. */
public final class BadMetadataException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** Why not. */
  public enum Kind {
    /** Empty, cut short or not JSON. */
    UNREADABLE,
    /** JSON, but no Iceberg table. */
    INVALID,
    /** Perhaps sound, but of a newer format or past a limit. */
    UNSUPPORTED
  }

  private final Kind kind;

  BadMetadataException(Kind kind, String clause) {
    super(clause);
    this.kind = kind;
  }

  public Kind kind() {
    return kind;
  }
}

package io.icefsck.avro;

/** The file may be sound, but icefsck will not or cannot read it. The message is a clause. */
public final class AvroLimitException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public AvroLimitException(String clause) {
    super(clause);
  }
}

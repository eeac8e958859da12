package io.icefsck.avro;

/** The bytes are not a whole Avro file. The message is a clause that says how. */
public final class MalformedAvroException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public MalformedAvroException(String clause) {
    super(clause);
  }

  public MalformedAvroException(String clause, Throwable cause) {
    super(clause, cause);
  }
}

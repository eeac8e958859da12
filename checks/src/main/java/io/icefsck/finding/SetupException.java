package io.icefsck.finding;

/**
 * The caller asked for something that cannot work: a wrong argument, setting or name. The message
 * is complete, names the cause and the next step, and holds no secret.
 */
public final class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public SetupException(String message) {
    super(message);
  }

  public SetupException(String message, Throwable cause) {
    super(message, cause);
  }
}

package io.icefsck.cli;

import java.util.HashMap;
import java.util.Map;
import sun.misc.Signal;
import sun.misc.SignalHandler;

/** Handles the process's signals until it is closed. The JDK has no other way to hear SIGHUP. */
final class Signals implements AutoCloseable {
  private final Map<Signal, SignalHandler> before = new HashMap<>();

  /** Takes a name such as "TERM". */
  void on(String name, Runnable action) {
    try {
      Signal signal = new Signal(name);
      before.put(signal, Signal.handle(signal, heard -> action.run()));
    } catch (IllegalArgumentException ignored) {
      // This platform has no such signal, or the JVM keeps it for itself.
    }
  }

  @Override
  public void close() {
    before.forEach(Signal::handle);
  }
}

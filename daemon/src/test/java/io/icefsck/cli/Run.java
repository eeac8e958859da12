package io.icefsck.cli;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Map;

/** One run of the program, inside the test's JVM. */
public record Run(int exit, String out, String err) {
  public static Run icefsck(String... args) {
    return icefsck(Map.of(), args);
  }

  public static Run icefsck(Map<String, String> environment, String... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    var terminal =
        new Terminal(new PrintWriter(out), new PrintWriter(err), false, false, environment);
    int exit = Main.run(terminal, args);
    return new Run(exit, out.toString(), err.toString());
  }

  public JsonNode json() {
    try {
      return new ObjectMapper().readTree(out);
    } catch (JsonProcessingException e) {
      throw new AssertionError("Not JSON: " + this, e);
    }
  }
}

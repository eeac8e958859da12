package io.icefsck.tree;

import io.icefsck.avro.Steps;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Decoders by the text of their Avro schema: a lake has many files and few schemas. */
final class CompiledSchemas<T> {
  private static final int LIMIT = 1000;

  private final Map<String, T> compiled = new ConcurrentHashMap<>();
  private final Function<Schema, T> compile;

  // Comparing kilobytes of text is far quicker than hashing them.
  private volatile Map.@Nullable Entry<String, T> last;

  CompiledSchemas(Function<Schema, T> compile) {
    this.compile = compile;
  }

  T get(String json) {
    Map.Entry<String, T> known = last;
    if (known != null && known.getKey().equals(json)) {
      return known.getValue();
    }
    if (compiled.size() > LIMIT) {
      compiled.clear();
    }
    T decoder = compiled.computeIfAbsent(json, text -> compile.apply(Steps.parse(text)));
    last = Map.entry(json, decoder);
    return decoder;
  }
}

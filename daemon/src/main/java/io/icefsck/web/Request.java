package io.icefsck.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import io.icefsck.finding.SetupException;
import io.icefsck.finding.Words;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/** What a caller sent, within bounds. */
record Request(HttpExchange exchange) {
  private static final int MAX_QUERY_CHARS = 4 << 10;
  private static final int MAX_BODY_BYTES = 64 << 10;

  String method() {
    return exchange.getRequestMethod();
  }

  String path() {
    return Objects.toString(exchange.getRequestURI().getRawPath(), "");
  }

  Headers headers() {
    return exchange.getRequestHeaders();
  }

  /** The peer's address, and whom a proxy says that it speaks for. */
  String caller() {
    String forwarded = headers().getFirst("X-Forwarded-For");
    return exchange.getRemoteAddress().getAddress().getHostAddress()
        + (forwarded == null ? "" : " (for " + forwarded + ")");
  }

  /** Null if it is absent or blank. */
  @Nullable String parameter(String name) {
    String query = Objects.toString(exchange.getRequestURI().getRawQuery(), "");
    if (query.length() > MAX_QUERY_CHARS) {
      throw new Refusal(414, "The query is longer than " + Words.bytes(MAX_QUERY_CHARS) + ".");
    }
    for (String pair : query.split("&", -1)) {
      if (pair.startsWith(name + "=")) {
        String value = URLDecoder.decode(pair.substring(name.length() + 1), UTF_8);
        return value.isBlank() ? null : value;
      }
    }
    return null;
  }

  <T> @Nullable T parameter(String name, Function<String, T> parse) {
    String value = parameter(name);
    try {
      return value == null ? null : parse.apply(value);
    } catch (SetupException e) {
      throw new SetupException(name + ": " + e.getMessage(), e);
    }
  }

  /** The body, which must be a JSON object. */
  JsonNode json() throws IOException {
    byte[] body = exchange.getRequestBody().readNBytes(MAX_BODY_BYTES + 1);
    if (body.length > MAX_BODY_BYTES) {
      throw new Refusal(413, "The body is larger than " + Words.bytes(MAX_BODY_BYTES) + ".");
    }
    try {
      JsonNode json = JsonUtil.mapper().readTree(body);
      if (json.isObject()) {
        return json;
      }
    } catch (JsonProcessingException e) {
      throw new SetupException("The body is not JSON.", e);
    }
    throw new SetupException("The body must be a JSON object.");
  }
}

package io.icefsck.catalog;

import io.icefsck.finding.SetupException;
import io.icefsck.storage.Settings;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Sends a REST catalog GET requests, and no other kind, under the configured login. */
final class RestClient {
  private static final int QUOTED_CHARS = 300;

  private final String base;
  private final Settings properties;
  private final RestTransport transport;
  private final RestLogin login;
  private final boolean signs;
  private @Nullable RestSigner signer;

  RestClient(String uri, Settings properties) {
    URI address = Settings.httpAddress(uri, "The URI of a REST catalog");
    if (address.getHost() == null || address.getRawQuery() != null || uri.contains("#")) {
      throw new SetupException("The URI of a REST catalog must be like https://HOST:PORT/PATH.");
    }
    this.base = uri.replaceFirst("(/v1)?/*$", "");
    this.properties = properties;
    this.transport = new RestTransport(properties);
    this.login = new RestLogin(base, properties, transport);
    this.signs = login.signs();
  }

  /** The path is below {@code /v1/}, and already encoded. */
  RestAnswer get(String path, Map<String, String> query) {
    URI uri;
    try {
      uri = URI.create(base + "/v1/" + path + (query.isEmpty() ? "" : "?" + encode(query)));
    } catch (IllegalArgumentException e) {
      throw failure("its prefix cannot stand in an address. Check the property prefix.");
    }
    Optional<String> authorization = login.authorization();
    RestAnswer answer = get(uri, authorization);
    return answer.refusesLogin() && authorization.filter(login::renew).isPresent()
        ? get(uri, login.authorization())
        : answer;
  }

  /** Why an answer to a request for {@code what} is of no use. */
  CatalogException failure(String what, RestAnswer answer) {
    boolean denied = answer.refusesLogin() || answer.status() == 403;
    boolean wrongAddress = what.equals("config") && answer.status() < 500 && answer.status() != 429;
    String next = wrongAddress ? " Check the URI, and the property warehouse." : "";
    return new CatalogException(
        "Cannot get %s from the REST catalog %s: %s.%s"
            .formatted(
                what,
                base,
                describe(answer, login),
                denied ? " Check the token or credential, and its rights." : next),
        null,
        denied || wrongAddress);
  }

  CatalogException failure(String cause) {
    return new CatalogException("Cannot read the REST catalog " + base + ": " + cause, null);
  }

  synchronized void close() {
    if (signer != null) {
      signer.close();
      signer = null;
    }
  }

  private RestAnswer get(URI uri, Optional<String> authorization) {
    Map<String, String> headers = customHeaders(properties);
    // Under SigV4 Iceberg's own client moves the header aside, and servers look for it there.
    authorization.ifPresent(
        value -> headers.put(signs ? "Original-Authorization" : "Authorization", value));
    if (signs) {
      headers.putAll(signer().sign(uri));
    }
    return transport.send(request(uri, headers).GET().build());
  }

  private synchronized RestSigner signer() {
    if (signer == null) {
      signer = new RestSigner(properties);
    }
    return signer;
  }

  static Map<String, String> customHeaders(Settings properties) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    headers.put("Accept", "application/json");
    headers.put("User-Agent", "icefsck");
    headers.putAll(properties.under("header."));
    return headers;
  }

  static HttpRequest.Builder request(URI uri, Map<String, String> headers) {
    HttpRequest.Builder request = HttpRequest.newBuilder(uri);
    headers.forEach(
        (name, value) -> {
          try {
            request.header(name, value.strip());
          } catch (IllegalArgumentException e) {
            // The JDK's message quotes the value, so it is left out.
            throw new CatalogException(
                "The header " + name + " cannot be sent. Check its name and value.", null, true);
          }
        });
    return request;
  }

  static String describe(RestAnswer answer, RestLogin login) {
    if (answer.status() == 200) {
      return "the answer is not what the REST specification says";
    }
    String said = login.redact(answer.errorMessage()).replaceAll("\\s+", " ").strip();
    said = said.substring(0, Math.min(said.length(), QUOTED_CHARS)).replaceFirst("\\.$", "");
    return "HTTP " + answer.status() + (said.isEmpty() ? "" : ", " + said);
  }

  static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
  }

  static String encode(Map<String, String> pairs) {
    return pairs.entrySet().stream()
        .map(pair -> encode(pair.getKey()) + "=" + encode(pair.getValue()))
        .collect(Collectors.joining("&"));
  }
}

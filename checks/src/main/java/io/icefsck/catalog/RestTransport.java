package io.icefsck.catalog;

import dev.failsafe.Failsafe;
import dev.failsafe.FailsafeException;
import dev.failsafe.RetryPolicy;
import io.icefsck.storage.Settings;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Sends HTTP requests with retries, a deadline and a size limit. Follows no redirect. */
final class RestTransport {
  private static final int MAX_BYTES = 256 << 20;

  /** Not 500, which is how a server says that one table is broken. */
  private static final Set<Integer> MAY_PASS = Set.of(408, 429, 502, 503, 504);

  private final HttpClient http;
  private final int timeoutMillis;
  private final RetryPolicy<RestAnswer> retries;

  RestTransport(Settings properties) {
    timeoutMillis = properties.number("rest.client.socket-timeout-ms", 1, 120_000);
    http =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(ProxySelector.getDefault())
            .connectTimeout(
                Duration.ofMillis(
                    properties.number("rest.client.connection-timeout-ms", 1, 10_000)))
            .build();
    retries =
        RetryPolicy.<RestAnswer>builder()
            .handle(IOException.class)
            .handleResultIf(answer -> answer != null && MAY_PASS.contains(answer.status()))
            .withMaxRetries(properties.number("rest.client.max-retries", 0, 5))
            .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(5))
            .withJitter(0.25)
            .build();
  }

  /** Any status is an answer; no answer at all throws {@link CatalogException}. */
  RestAnswer send(HttpRequest request) {
    try {
      return Failsafe.with(retries).get(() -> once(request));
    } catch (FailsafeException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      String why =
          cause instanceof ConnectException
              ? "no connection"
              : Objects.toString(cause.getMessage(), cause.getClass().getSimpleName());
      URI uri = request.uri();
      throw new CatalogException(
          "Cannot reach %s://%s: %s. Check the address and the network."
              .formatted(uri.getScheme(), uri.getRawAuthority(), why.replaceAll("\\s+", " ")),
          e);
    }
  }

  private RestAnswer once(HttpRequest request)
      throws IOException, InterruptedException, TimeoutException {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    CompletableFuture<HttpResponse<Void>> pending =
        http.sendAsync(
            request,
            HttpResponse.BodyHandlers.ofByteArrayConsumer(
                chunk -> chunk.ifPresent(bytes -> append(body, bytes))));
    try {
      int status = pending.get(timeoutMillis, TimeUnit.MILLISECONDS).statusCode();
      return RestAnswer.parse(status, body.toByteArray());
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException io ? io : new IOException(e.getCause());
    } catch (TimeoutException e) {
      throw new TimeoutException("no answer within rest.client.socket-timeout-ms");
    } finally {
      pending.cancel(true);
    }
  }

  private static void append(ByteArrayOutputStream body, byte[] bytes) {
    if (body.size() + bytes.length > MAX_BYTES) {
      throw new IllegalStateException("the answer is larger than 256 MiB");
    }
    body.writeBytes(bytes);
  }
}

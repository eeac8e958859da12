package io.icefsck.service.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import io.icefsck.output.Log;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Posts JSON to receivers, and leaves one that fails alone for a while. For one thread. */
final class Courier {
  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final long LONGEST_PAUSE_SECONDS = 60;
  private static final long LONGEST_ASKED_SECONDS = 3_600;

  private record Pause(long seconds, long untilNanos) {}

  private final Runnable onFailure;
  private final Map<URI, Pause> pauses = new HashMap<>();
  private @Nullable HttpClient client;

  Courier(Runnable onFailure) {
    this.onFailure = onFailure;
  }

  /** False if it is to be posted again later. A body that is refused as invalid is not. */
  boolean post(URI address, JsonNode body) {
    Pause last = pauses.get(address);
    if (last != null && System.nanoTime() - last.untilNanos() < 0) {
      return false;
    }
    long seconds = last == null ? 1 : Math.min(LONGEST_PAUSE_SECONDS, 2 * last.seconds());
    String trouble;
    try {
      HttpResponse<Void> answer =
          client().send(request(address, body), HttpResponse.BodyHandlers.discarding());
      if (answer.statusCode() / 100 == 2) {
        pauses.remove(address);
        return true;
      }
      trouble = "answered HTTP " + answer.statusCode();
      if (answer.statusCode() == 400) {
        complain(address, trouble + ".");
        return true;
      }
      String asked = answer.headers().firstValue("Retry-After").orElse("");
      if (asked.matches("\\d{1,9}")) {
        seconds = Math.min(LONGEST_ASKED_SECONDS, Long.parseLong(asked));
      }
    } catch (IOException e) {
      trouble = "could not be reached (" + e.getClass().getSimpleName() + ")";
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
    complain(address, trouble + ". icefsck keeps trying.");
    long until = System.nanoTime() + Duration.ofSeconds(seconds).toNanos();
    pauses.put(address, new Pause(Math.max(1, seconds), until));
    return false;
  }

  /** Names only the host: the rest of a webhook's address is its secret. */
  private void complain(URI address, String trouble) {
    onFailure.run();
    if (!pauses.containsKey(address)) {
      Log.warn("The receiver of alerts at " + address.getHost() + " " + trouble);
    }
  }

  private static HttpRequest request(URI address, JsonNode body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(address)
            .timeout(TIMEOUT)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
    if (address.getUserInfo() != null) {
      byte[] login = address.getUserInfo().getBytes(StandardCharsets.UTF_8);
      request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login));
    }
    return request.build();
  }

  private HttpClient client() {
    if (client == null) {
      client =
          HttpClient.newBuilder()
              .version(HttpClient.Version.HTTP_1_1)
              .connectTimeout(TIMEOUT)
              .build();
    }
    return client;
  }
}

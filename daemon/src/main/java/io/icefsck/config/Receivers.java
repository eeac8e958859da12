package io.icefsck.config;

import io.icefsck.finding.SetupException;
import io.icefsck.finding.Severity;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where the daemon pushes alerts.
 *
 * @param alertmanagers every replica
 * @param webhook takes digests in Slack's format
 * @param least the least severity that the webhook hears of
 * @param link where people reach icefsck's page
 */
public record Receivers(
    List<URI> alertmanagers, @Nullable URI webhook, Severity least, @Nullable URI link) {

  public static final Receivers NONE = new Receivers(List.of(), null, Severity.WARNING, null);

  /** Leaves out the addresses, which are secrets. */
  @Override
  public String toString() {
    return "receivers of alerts";
  }

  static Receivers read(Section section) {
    return new Receivers(
        section.values("alertmanager", Receivers::address),
        section.value("webhook", Receivers::address),
        section.value("webhook_severity", text -> Units.choice(text, Severity.class), NONE.least),
        section.value("link", Receivers::address));
  }

  private static URI address(String typed) {
    try {
      URI uri = new URI(typed.strip());
      if (uri.getHost() != null && String.valueOf(uri.getScheme()).matches("(?i)https?")) {
        return uri;
      }
    } catch (URISyntaxException ignored) {
      // Its message quotes the address.
    }
    throw new SetupException("This is not an address like http://alertmanager:9093.");
  }
}

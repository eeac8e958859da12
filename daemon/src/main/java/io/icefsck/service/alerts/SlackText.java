package io.icefsck.service.alerts;

import io.icefsck.finding.Words;
import io.icefsck.output.Style;
import java.net.URI;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A digest in Slack's markup: worst first, and a few lines however many tables are hit. */
final class SlackText {
  private static final int MAX_LENGTH = 3_000;
  private static final int NAMES_SHOWN = 5;
  private static final int MAX_FIELD = 160;
  private static final String CUT = "\n…";

  record Item(Alarm alarm, String subject, String detail) {}

  private SlackText() {}

  static String of(List<Alert> news, List<Item> ended, @Nullable URI link) {
    List<String> lines = new ArrayList<>();
    List<Item> began =
        news.stream().map(one -> new Item(one.alarm(), one.subject(), one.description())).toList();
    add(lines, began, false);
    add(lines, ended, true);
    StringBuilder text =
        new StringBuilder("icefsck" + (link == null ? "" : " " + escape(link.toString())));
    for (String line : lines) {
      if (text.length() + 1 + line.length() + CUT.length() > MAX_LENGTH) {
        return text + CUT;
      }
      text.append('\n').append(line);
    }
    return text.toString();
  }

  private static void add(List<String> lines, List<Item> items, boolean ended) {
    items.stream()
        .sorted(Comparator.comparing(Item::subject))
        .collect(Collectors.groupingBy(Item::alarm, TreeMap::new, Collectors.toList()))
        .forEach(
            (alarm, group) -> {
              lines.add(
                  ended
                      ? "*resolved* " + alarm.title()
                      : "*" + alarm.urgency() + "* " + alarm.title() + ": " + alarm.summary());
              for (Item item : group.subList(0, Math.min(NAMES_SHOWN, group.size()))) {
                lines.add(("• `" + escape(item.subject()) + "` " + escape(item.detail())).strip());
              }
              if (group.size() > NAMES_SHOWN) {
                lines.add("• and " + Words.number(group.size() - NAMES_SHOWN) + " more");
              }
            });
  }

  /** Cuts before it escapes, so that no entity is torn. Unescaped, a name could ping a channel. */
  private static String escape(String text) {
    String safe = Style.safe(text).replace('`', '\'');
    if (safe.codePointCount(0, safe.length()) > MAX_FIELD) {
      safe = safe.substring(0, safe.offsetByCodePoints(0, MAX_FIELD)) + "…";
    }
    return safe.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }
}

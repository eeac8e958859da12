package io.icefsck.config;

import io.icefsck.finding.SetupException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.Node;

/** A YAML config file while it is read: it fills in references, and gathers every mistake. */
public final class YamlFile {
  private static final int MAX_BYTES = 4 << 20;
  private static final int MAX_SECRET_BYTES = 64 << 10;
  private static final int MAX_MISTAKES_SHOWN = 20;
  private static final Pattern REFERENCE = Pattern.compile("\\$(\\$?)\\{([^}]*)}");
  private static final Pattern INDENT = Pattern.compile("(?m)^[ \\t\\u00a0]+");

  /** A key, and after it the non-breaking space that YAML does not take for one. */
  private static final Pattern KEY_END =
      Pattern.compile("(?m)^([ \\t\\u00a0-]*+[\\w.-]++:)\\u00a0");

  /** A whole value in the quotes that word processors and chat windows put in. */
  private static final Pattern CURLY_QUOTES =
      Pattern.compile("(?m)([:\\-,\\[{] *)[“‘„]([^“”‘’\"\\\\\\n]*)[”’“](?= *([,\\]}#]|$))");

  private record Mistake(int line, String sentence) {}

  private final Path path;
  private final Map<String, String> environment;
  private final List<Section> sections = new ArrayList<>();
  private final List<Mistake> mistakes = new ArrayList<>();

  private YamlFile(Path path, Map<String, String> environment) {
    this.path = path;
    this.environment = environment;
  }

  /**
   * Hands the top section to {@code reader}; any key that it does not ask for is a mistake.
   *
   * @throws SetupException with every mistake, one a line
   */
  public static <T> T read(
      Path path, Map<String, String> environment, Function<Section, T> reader) {
    YamlFile file = new YamlFile(path, environment);
    T result = reader.apply(new Section(file, compose(path), "the config"));
    file.sections.forEach(Section::complainOfUnknownKeys);
    if (!file.mistakes.isEmpty()) {
      throw new SetupException(
          file.mistakes.stream()
              .distinct()
              .sorted(Comparator.comparingInt(Mistake::line))
              .limit(MAX_MISTAKES_SHOWN)
              .map(mistake -> path + ", line " + mistake.line() + ": " + mistake.sentence())
              .collect(Collectors.joining("\n")));
    }
    return result;
  }

  /** The file's node tree, in which every scalar is still text; null if it is empty. */
  public static @Nullable Node compose(Path path) {
    String text = KEY_END.matcher(TextFile.read(path, MAX_BYTES)).replaceAll("$1 ");
    text = CURLY_QUOTES.matcher(text).replaceAll("$1\"$2\"");
    try {
      return parse(path, indented(text, 2));
    } catch (SetupException narrow) {
      // Among lines that are indented with spaces, a tab may stand for more of them.
      for (int width = 4; width <= 8 && text.contains("\t"); width *= 2) {
        try {
          return parse(path, indented(text, width));
        } catch (SetupException wide) {
          narrow.addSuppressed(wide);
        }
      }
      throw narrow;
    }
  }

  /** YAML forbids tabs in indentation, and web pages paste non-breaking spaces there. */
  private static String indented(String text, int tabWidth) {
    String tab = " ".repeat(tabWidth);
    return INDENT
        .matcher(text)
        .replaceAll(indent -> indent.group().replace("\t", tab).replace('\u00a0', ' '));
  }

  private static @Nullable Node parse(Path path, String text) {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    options.setCodePointLimit(2 * MAX_BYTES);
    options.setMaxAliasesForCollections(10_000);
    try {
      return new Yaml(options).compose(new StringReader(text));
    } catch (MarkedYAMLException e) {
      // The library's own message quotes the line, which may hold a secret.
      int line = e.getProblemMark() == null ? 1 : e.getProblemMark().getLine() + 1;
      String problem = String.valueOf(e.getProblem()).replaceFirst("\\balias .*", "alias");
      throw new SetupException(
          path
              + ", line "
              + line
              + ": This is not YAML ("
              + problem
              + "). Check the indentation, and quote values that hold * { [ or a colon.",
          e);
    } catch (YAMLException e) {
      throw new SetupException(
          path + " is not a YAML file that icefsck reads: " + e.getMessage() + ".", e);
    }
  }

  void register(Section section) {
    sections.add(section);
  }

  void complain(@Nullable Node at, String sentence) {
    mistakes.add(new Mistake(at == null ? 1 : at.getStartMark().getLine() + 1, sentence));
  }

  /** Fills in ${VARIABLE} and ${file:PATH}; $${…} stays as written. */
  String expand(String value) {
    return REFERENCE
        .matcher(value)
        .replaceAll(
            reference ->
                Matcher.quoteReplacement(
                    reference.group(1).isEmpty()
                        ? resolve(reference.group(2))
                        : reference.group().substring(1)));
  }

  private String resolve(String reference) {
    if (reference.startsWith("file:")) {
      return TextFile.read(
              path.resolveSibling(reference.substring("file:".length())), MAX_SECRET_BYTES)
          .strip();
    }
    String name = reference.replaceFirst("(?i)^env:", "");
    String value = environment.get(name);
    if (value == null) {
      throw new SetupException("The environment variable " + name + " is not set.");
    }
    return value;
  }
}

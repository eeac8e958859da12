package io.icefsck.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Holds the manual true to the code. -Dmanual.write=true writes the generated pages anew. */
class ManualTest {
  private static final Path ROOT = Path.of(System.getProperty("project.root"));
  private static final String GENERATED = "## Options of every command on a lakehouse\n";

  @Test
  void theFindingsPageIsTheCatalogue() throws IOException {
    hold("docs/findings.md", Run.icefsck("explain", "--format", "markdown").out());
  }

  @Test
  void theCommandsPageHasEveryOption() throws IOException {
    String page = Files.readString(ROOT.resolve("docs/commands.md"));
    hold(
        "docs/commands.md",
        page.substring(0, page.indexOf(GENERATED)) + GENERATED + commandReference());
  }

  @Test
  void everyConfigKeyIsInTheManual() throws IOException {
    String manual = String.join("\n", texts(ROOT.resolve("docs"), ".md"));
    List<String> keys =
        texts(ROOT.resolve("daemon/src/main/java/io/icefsck/config"), ".java").stream()
            .flatMap(
                source ->
                    matches(
                        "\\.(?:values?|text|sections?|strings|mapping)\\(\\s*\"([a-z_]+)\"",
                        source))
            .toList();
    assertThat(keys)
        .contains("time_travel")
        .allMatch(key -> Pattern.compile("[`. {]" + key + "[`:.]").matcher(manual).find());
  }

  @Test
  void theSampleConfigIsValid() {
    Run run =
        Run.icefsck(
            Map.of("CATALOG_PASSWORD", "x"),
            "config",
            "check",
            "--offline",
            ROOT.resolve("config/icefsck.yaml").toString());
    assertThat(run).isEqualTo(new Run(0, "The config is valid.\n", ""));
  }

  @Test
  void theReadmeNamesEveryPageAndEveryLinkLeadsSomewhere() throws IOException {
    String readme = Files.readString(ROOT.resolve("README.md"));
    List<Path> pages = new ArrayList<>(files(ROOT.resolve("docs"), ".md"));
    assertThat(pages).allMatch(page -> readme.contains("(" + ROOT.relativize(page) + ")"));
    pages.addAll(List.of(ROOT.resolve("README.md"), ROOT.resolve("CONTRIBUTING.md")));
    for (Path page : pages) {
      assertThat(matches("\\]\\((?!https?:|#)([^)#]+)", Files.readString(page)))
          .as("links in %s", page)
          .allMatch(link -> Files.exists(page.resolveSibling(link)));
    }
  }

  private static String commandReference() {
    var silent = new PrintWriter(Writer.nullWriter());
    Map<String, CommandLine> commands =
        Main.program(new Terminal(silent, silent, false, false, Map.of()), "").getSubcommands();
    List<OptionSpec> shared =
        commands.get("check").getCommandSpec().options().stream()
            .filter(
                option ->
                    commands.get("tree").getCommandSpec().findOption(option.longestName()) != null)
            .toList();
    Set<String> sharedNames =
        shared.stream().map(OptionSpec::longestName).collect(Collectors.toSet());
    StringBuilder page = new StringBuilder(table(shared));
    commands.forEach(
        (name, command) -> {
          CommandSpec spec = command.getCommandSpec();
          boolean onLake = command.getCommand() instanceof LakeCommand;
          List<ArgSpec> own = new ArrayList<>(spec.positionalParameters());
          spec.options().stream()
              .filter(
                  option ->
                      !option.usageHelp()
                          && !(onLake && sharedNames.contains(option.longestName())))
              .forEach(own::add);
          String about =
              String.join(" ", spec.usageMessage().header())
                  + " "
                  + String.join(" ", spec.usageMessage().description());
          page.append("\n## ")
              .append(name)
              .append("\n\n")
              .append(prose(about))
              .append('\n')
              .append(table(own));
        });
    return page.toString();
  }

  private static String table(List<? extends ArgSpec> arguments) {
    StringBuilder rows = new StringBuilder();
    for (ArgSpec argument : arguments) {
      String name =
          argument instanceof OptionSpec option
              ? option.longestName() + (option.arity().max() == 0 ? "" : " " + option.paramLabel())
              : argument.paramLabel();
      rows.append(
          "| `"
              + name
              + "` | "
              + prose(String.join(" ", Arrays.asList(argument.description())))
              + " |\n");
    }
    return arguments.isEmpty() ? "" : "\n| Argument | Meaning |\n|---|---|\n" + rows;
  }

  private static String prose(String help) {
    return help.replace("%%", "%")
        .replace("%n", " ")
        .replace("|", "\\|")
        .replace("<", "\\<")
        .strip();
  }

  private static void hold(String page, String text) throws IOException {
    if (Boolean.getBoolean("manual.write")) {
      Files.writeString(ROOT.resolve(page), text);
    }
    assertThat(ROOT.resolve(page))
        .as("%s; -Dmanual.write=true writes it anew", page)
        .hasContent(text);
  }

  private static Stream<String> matches(String regex, String text) {
    return Pattern.compile(regex)
        .matcher(text)
        .results()
        .map((MatchResult match) -> match.group(1));
  }

  private static List<Path> files(Path folder, String ending) throws IOException {
    try (Stream<Path> all = Files.walk(folder)) {
      return all.filter(file -> file.toString().endsWith(ending)).toList();
    }
  }

  private static List<String> texts(Path folder, String ending) throws IOException {
    List<String> texts = new ArrayList<>();
    for (Path file : files(folder, ending)) {
      texts.add(Files.readString(file));
    }
    return texts;
  }
}

package io.icefsck.catalog;

import io.icefsck.storage.Location;
import io.icefsck.storage.StoredFile;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One listing of a path-based table's metadata folder, and which file in it is current. */
final class MetadataFolder {
  private static final Pattern SUFFIX =
      Pattern.compile("(\\.gz|\\.gzip)?\\.metadata\\.json(\\.gz)?$");
  private static final Pattern NUMBERED = Pattern.compile("(v?)(\\d{1,19})(-.*)?");

  /** What a Hadoop commit writes before it renames the file. */
  private static final Pattern UUID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-.{12}");

  /** The two ways of numbering, which say nothing about each other. */
  private enum Style {
    /** v3.metadata.json */
    HADOOP,
    /** 00003-uuid.metadata.json */
    CATALOG,
    UNNUMBERED
  }

  /** A metadata file's name without its suffix. */
  private record Version(String stem, Style style, long number) {
    static Version of(String name) {
      String stem = SUFFIX.matcher(name).replaceFirst("");
      Matcher parts = NUMBERED.matcher(stem);
      if (!parts.matches() || UUID.matcher(stem).matches()) {
        return new Version(stem, Style.UNNUMBERED, -1);
      }
      long number = Long.parseUnsignedLong(parts.group(2));
      return new Version(stem, parts.group(1).isEmpty() ? Style.CATALOG : Style.HADOOP, number);
    }
  }

  private record Candidate(StoredFile file, Version version) {}

  private static final Comparator<Candidate> BY_TIME =
      Comparator.<Candidate>comparingLong(candidate -> candidate.file().modifiedMillis())
          .thenComparing(candidate -> candidate.file().location());
  private static final Comparator<Candidate> BY_NUMBER =
      Comparator.<Candidate>comparingLong(candidate -> candidate.version().number())
          .thenComparing(BY_TIME);

  private final Location folder;
  private final List<StoredFile> files;
  private final List<Candidate> candidates;

  MetadataFolder(Location folder, List<StoredFile> files) {
    this.folder = folder;
    this.files = files;
    this.candidates =
        files.stream()
            .filter(file -> !file.location().name().startsWith("."))
            .filter(file -> SUFFIX.matcher(file.location().name()).find())
            .map(file -> new Candidate(file, Version.of(file.location().name())))
            .toList();
  }

  Optional<StoredFile> hintFile() {
    return Pointer.HINT_NAMES.stream()
        .flatMap(name -> files.stream().filter(file -> file.location().name().equals(name)))
        .findFirst();
  }

  /** When a metadata file or the hint was last written. */
  long modifiedMillis() {
    long hint = hintFile().map(StoredFile::modifiedMillis).orElse(0L);
    return candidates.stream()
        .mapToLong(candidate -> candidate.file().modifiedMillis())
        .reduce(hint, Math::max);
  }

  /** The pointer, given the hint's text if there is a hint; empty if nothing here is a table's. */
  Optional<Pointer> pointer(@Nullable String hint) {
    if (hint == null) {
      return newest().map(candidate -> pointer(candidate.file().location(), null));
    }
    String name = hint.substring(hint.lastIndexOf('/') + 1);
    boolean bare = name.matches("\\d{1,19}");
    Version hinted = Version.of(bare ? "v" + name : name);
    Optional<Candidate> named =
        candidates.stream()
            .filter(candidate -> candidate.version().stem().equals(hinted.stem()))
            .max(BY_TIME);
    if (named.isEmpty() && hinted.style() == Style.UNNUMBERED) {
      String fault = hint.isEmpty() ? "is empty" : "holds no version";
      String problem = "The version hint " + fault + ", so readers that trust it fail.";
      Location first = folder.child("v1.metadata.json");
      return Optional.of(pointer(newest().map(c -> c.file().location()).orElse(first), problem));
    }
    // A bare number counts in whichever style the folder uses.
    Style style =
        bare && highest(Style.HADOOP).isEmpty() && highest(Style.CATALOG).isPresent()
            ? Style.CATALOG
            : hinted.style();
    Optional<Candidate> start =
        named.or(() -> bare ? numbered(style, hinted.number()) : Optional.empty());
    return Optional.of(
        start
            .map(this::stepForward)
            .orElseGet(() -> withoutHintedFile(name, hinted, highest(style))));
  }

  /** As Iceberg does: on from the hinted version, for as long as the next one exists. */
  private Pointer stepForward(Candidate hinted) {
    Style style = hinted.version().style();
    Candidate current = hinted;
    Candidate last = hinted;
    List<Candidate> later =
        inStyle(style).stream()
            .filter(candidate -> candidate.version().number() > hinted.version().number())
            .sorted(BY_NUMBER)
            .toList();
    for (Candidate candidate : later) {
      last = candidate;
      if (candidate.version().number() <= current.version().number() + 1) {
        current = candidate;
      }
    }
    return pointer(current.file().location(), later.isEmpty() ? null : lag(hinted.version(), last));
  }

  private Pointer withoutHintedFile(String name, Version hinted, Optional<Candidate> highest) {
    if (highest.isPresent() && highest.get().version().number() > hinted.number()) {
      // The hinted version was cleaned up since.
      return pointer(highest.get().file().location(), lag(hinted, highest.get()));
    }
    boolean whole = SUFFIX.matcher(name).find();
    return pointer(folder.child(whole ? name : hinted.stem() + ".metadata.json"), null);
  }

  private static String lag(Version hinted, Candidate newest) {
    return "The version hint says %d, but version %d exists, which readers that trust the hint miss."
        .formatted(hinted.number(), newest.version().number());
  }

  /** The highest version; where a table has changed its style, in the style written last. */
  private Optional<Candidate> newest() {
    return List.of(Style.HADOOP, Style.CATALOG).stream()
        .flatMap(style -> highest(style).stream())
        .max(BY_TIME)
        .or(() -> highest(Style.UNNUMBERED));
  }

  private Optional<Candidate> highest(Style style) {
    return inStyle(style).stream().max(BY_NUMBER);
  }

  private Optional<Candidate> numbered(Style style, long number) {
    return inStyle(style).stream()
        .filter(candidate -> candidate.version().number() == number)
        .max(BY_TIME);
  }

  private List<Candidate> inStyle(Style style) {
    return candidates.stream().filter(candidate -> candidate.version().style() == style).toList();
  }

  private static Pointer pointer(Location file, @Nullable String hintProblem) {
    return new Pointer(file.text(), file, null, Pointer.Source.PATH, hintProblem);
  }
}

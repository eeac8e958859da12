package io.icefsck.output;

import io.icefsck.finding.Words;
import io.icefsck.report.TreeReport;
import io.icefsck.report.TreeReport.Link;
import io.icefsck.report.TreeReport.ManifestNode;
import io.icefsck.report.TreeReport.PartitionSum;
import io.icefsck.report.TreeReport.SnapshotNode;
import io.icefsck.tree.Content;
import io.icefsck.tree.ManifestEntry;
import io.icefsck.tree.ManifestRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The words and the cuts that every picture of a tree shares. */
final class TreeLabels {
  private static final int SHOWN = 20;

  private TreeLabels() {}

  static <T> List<T> cut(List<T> items, boolean all) {
    return all || items.size() <= SHOWN ? items : items.subList(0, SHOWN);
  }

  /** The newest snapshots, those that a ref names, and the chosen one. */
  static List<SnapshotNode> snapshots(TreeReport tree, boolean all) {
    List<SnapshotNode> shown = new ArrayList<>(cut(tree.snapshots(), all));
    List<SnapshotNode> older = tree.snapshots().subList(shown.size(), tree.snapshots().size());
    older.stream().filter(node -> isChosen(node, tree)).forEach(shown::add);
    older.stream()
        .filter(node -> !node.refs().isEmpty() && !isChosen(node, tree))
        .limit(SHOWN)
        .forEach(shown::add);
    return shown;
  }

  static boolean isChosen(SnapshotNode node, TreeReport tree) {
    return tree.chosen() != null && tree.chosen().id() == node.snapshot().id();
  }

  /** A path below the table's location loses that prefix. */
  static String relative(String path, TreeReport tree) {
    String prefix = tree.location().endsWith("/") ? tree.location() : tree.location() + "/";
    return path.startsWith(prefix) ? path.substring(prefix.length()) : path;
  }

  /** "MISSING" and so on; empty for a link with nothing wrong. */
  static String trouble(Link link) {
    return link.isTrouble() ? link.id().toUpperCase(Locale.ROOT) : "";
  }

  static String counts(ManifestNode manifest) {
    ManifestRef.Tally counts = manifest.counts();
    return (manifest.ref().holdsDeletes() ? "deletes" : "data")
        + ", spec "
        + manifest.specId()
        + (counts.added() < 0
            ? ""
            : ", "
                + counts.added()
                + " added, "
                + counts.existing()
                + " existing, "
                + counts.deleted()
                + " deleted");
  }

  static String kind(ManifestEntry file) {
    return file.isDeletionVector() ? "deletion vector" : file.content().id().replace('_', ' ');
  }

  static String contents(ManifestEntry file) {
    String rows = file.recordCount() < 0 ? "? rows" : Words.count(file.recordCount(), "row");
    String partition = file.partition().toString();
    return (file.content() == Content.DATA ? "" : kind(file) + ", ")
        + rows
        + ", "
        + Words.bytes(file.size())
        + (partition.isEmpty() ? "" : ", " + partition);
  }

  static String sum(PartitionSum sum) {
    return Words.count(sum.dataFiles(), "data file")
        + (sum.deleteFiles() == 0 ? "" : ", " + Words.count(sum.deleteFiles(), "delete file"))
        + ", "
        + Words.count(sum.records(), "row")
        + ", "
        + Words.bytes(sum.bytes());
  }

  static String more(long count, String noun) {
    return "… and " + Words.count(count, "more " + noun);
  }
}

package io.icefsck.output;

import static io.icefsck.output.Markdown.code;

import io.icefsck.finding.Words;
import io.icefsck.report.TreeReport;
import io.icefsck.report.TreeReport.FileNode;
import io.icefsck.report.TreeReport.Link;
import io.icefsck.report.TreeReport.ManifestNode;
import io.icefsck.report.TreeReport.SnapshotNode;
import io.icefsck.tree.ManifestEntry;
import io.icefsck.tree.Snapshot;
import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** A table's tree as a Markdown report. */
public record TreeMarkdown(TreeReport tree, boolean stats, boolean all) {

  public void print(PrintWriter out) {
    out.println("# " + code(tree.name().table()) + "\n\n## Pointer\n");
    out.println("- Current: " + code(tree.metadataLocation()));
    out.println("- Previous: " + code(Objects.toString(tree.previousMetadataLocation(), "none")));
    out.println(
        "- Location: " + code(tree.location()) + ", format version " + tree.formatVersion());
    out.println("\n## Snapshots\n");
    List<SnapshotNode> snapshots = TreeLabels.snapshots(tree, all);
    Markdown.table(
        List.of(
            "Snapshot", "Refs", "Parent", "Sequence", "Operation", "Committed", "Manifest list"),
        snapshots.stream().map(this::row).toList(),
        out);
    printRest(tree.snapshots().size() - snapshots.size(), "snapshot", out);
    out.println("## Files\n");
    if (tree.chosen() == null) {
      out.println("No snapshot is current, so there are no live files.");
      return;
    }
    out.println("Snapshot " + tree.chosen().id() + ": " + TreeLabels.sum(tree.total()) + ".\n");
    List<ManifestNode> manifests = TreeLabels.cut(tree.manifests(), all);
    Markdown.table(
        List.of("Manifest", "Holds"),
        manifests.stream()
            .map(node -> List.of(path(node.ref().path(), node.link()), TreeLabels.counts(node)))
            .toList(),
        out);
    printRest(tree.manifests().size() - manifests.size(), "manifest", out);
    List<String> header = new ArrayList<>(List.of("File", "Content", "Partition", "Rows", "Size"));
    if (stats) {
      header.add("Bounds");
    }
    Markdown.table(
        header,
        tree.manifests().stream().flatMap(node -> node.files().stream()).map(this::row).toList(),
        out);
    printRest(tree.filesCut(), "file", out);
  }

  private List<String> row(SnapshotNode node) {
    Snapshot snapshot = node.snapshot();
    return List.of(
        Long.toString(snapshot.id()),
        code(String.join(", ", node.refs())),
        Objects.toString(snapshot.parentId(), ""),
        Long.toString(snapshot.sequenceNumber()),
        Markdown.text(Objects.toString(snapshot.operation(), "")),
        Words.time(snapshot.timestampMillis()),
        path(Objects.toString(snapshot.manifestList(), ""), node.link()));
  }

  private List<String> row(FileNode node) {
    ManifestEntry file = node.entry();
    List<String> cells =
        new ArrayList<>(
            List.of(
                path(file.path(), node.link()),
                TreeLabels.kind(file),
                code(file.partition().toString()),
                file.recordCount() < 0 ? "" : Words.number(file.recordCount()),
                Words.bytes(file.size())));
    if (stats) {
      cells.add(
          ColumnStats.of(file, tree.columns()).stream()
              .map(column -> code(column.describe()))
              .collect(Collectors.joining("<br>")));
    }
    return cells;
  }

  private String path(String path, Link link) {
    return (link.isTrouble() ? "**" + TreeLabels.trouble(link) + "** " : "")
        + code(TreeLabels.relative(path, tree));
  }

  private static void printRest(long count, String noun, PrintWriter out) {
    if (count > 0) {
      out.println(TreeLabels.more(count, noun) + ".\n");
    }
  }
}

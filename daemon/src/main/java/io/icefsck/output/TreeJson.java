package io.icefsck.output;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icefsck.finding.Words;
import io.icefsck.report.ReportJson;
import io.icefsck.report.TreeReport;
import io.icefsck.report.TreeReport.FileNode;
import io.icefsck.report.TreeReport.ManifestNode;
import io.icefsck.report.TreeReport.PartitionSum;
import io.icefsck.report.TreeReport.SnapshotNode;
import io.icefsck.tree.ManifestEntry;
import io.icefsck.tree.Snapshot;
import org.jspecify.annotations.Nullable;

/** A table's tree as JSON. Each {@code state} says how that link of the chain stands. */
public final class TreeJson {
  private TreeJson() {}

  public static ObjectNode of(TreeReport tree, boolean stats) {
    ObjectNode json =
        JsonNodeFactory.instance
            .objectNode()
            .put("catalog", tree.name().catalog())
            .put("table", tree.name().table())
            .put("location", tree.location())
            .put("format_version", tree.formatVersion())
            .put("metadata_location", tree.metadataLocation())
            .put("previous_metadata_location", tree.previousMetadataLocation())
            .put("snapshot_id", tree.chosen() == null ? null : ReportJson.id(tree.chosen().id()));
    ArrayNode snapshots = json.putArray("snapshots");
    tree.snapshots().forEach(node -> putSnapshot(snapshots.addObject(), node));
    ArrayNode manifests = json.putArray("manifests");
    ArrayNode files = json.putArray("files");
    for (ManifestNode manifest : tree.manifests()) {
      putManifest(manifests.addObject(), manifest);
      for (FileNode file : manifest.files()) {
        ObjectNode item = putFile(files.addObject(), file).put("manifest", manifest.ref().path());
        if (stats) {
          ObjectNode columns = item.putObject("stats");
          for (ColumnStats column : ColumnStats.of(file.entry(), tree.columns())) {
            columns
                .putObject(column.column())
                .put("lower", column.lower())
                .put("upper", column.upper())
                .put("nulls", column.nulls());
          }
        }
      }
    }
    json.put("files_cut", tree.filesCut());
    putSum(json.putObject("totals"), tree.total());
    ArrayNode partitions = json.putArray("partitions");
    tree.partitions()
        .forEach(sum -> putSum(partitions.addObject().put("partition", sum.partition()), sum));
    return json;
  }

  private static void putSnapshot(ObjectNode json, SnapshotNode node) {
    Snapshot snapshot = node.snapshot();
    json.put("snapshot_id", ReportJson.id(snapshot.id()))
        .put("parent_id", ReportJson.id(snapshot.parentId()))
        .put("sequence_number", snapshot.sequenceNumber())
        .put("operation", snapshot.operation())
        .put("committed_at", Words.time(snapshot.timestampMillis()))
        .put("manifest_list", snapshot.manifestList())
        .put("state", node.link().id());
    node.refs().forEach(json.putArray("refs")::add);
  }

  private static void putManifest(ObjectNode json, ManifestNode node) {
    json.put("path", node.ref().path())
        .put("content", node.ref().holdsDeletes() ? "deletes" : "data")
        .put("partition_spec_id", known(node.specId()))
        .put("added_snapshot_id", ReportJson.id(node.ref().addedSnapshotId()))
        .put("added_files", known(node.counts().added()))
        .put("existing_files", known(node.counts().existing()))
        .put("deleted_files", known(node.counts().deleted()))
        .put("state", node.link().id());
  }

  private static ObjectNode putFile(ObjectNode json, FileNode node) {
    ManifestEntry file = node.entry();
    return json.put("path", file.path())
        .put("content", file.content().id())
        .put("partition", file.partition().toString())
        .put("record_count", known(file.recordCount()))
        .put("bytes", file.size())
        .put("sequence_number", known(file.sequenceNumber()))
        .put("state", node.link().id());
  }

  private static void putSum(ObjectNode json, PartitionSum sum) {
    json.put("data_files", sum.dataFiles())
        .put("delete_files", sum.deleteFiles())
        .put("records", sum.records())
        .put("bytes", sum.bytes());
  }

  private static @Nullable Long known(long number) {
    return number < 0 ? null : number;
  }
}

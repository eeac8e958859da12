package io.icefsck.checks.content;

import io.icefsck.content.Contents;
import io.icefsck.content.FileSchema;
import io.icefsck.tree.ManifestEntry;

/** A Parquet, ORC or Avro file, beside what one manifest entry and the table say of it. */
public record OpenedFile(
    ManifestEntry entry, SchemaHistory table, FileSchema schema, Contents contents) {}

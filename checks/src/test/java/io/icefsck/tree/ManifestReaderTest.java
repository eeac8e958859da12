package io.icefsck.tree;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.testing.Damage;
import io.icefsck.testing.LakeTest;
import io.icefsck.testing.RandomHistory;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;

/** Holds our own decoder equal to Iceberg's reader. */
class ManifestReaderTest extends LakeTest {
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4, 5, 6})
  void readsRandomHistoriesAsIcebergDoes(long seed) throws IOException {
    assertSameAsIceberg(RandomHistory.write(lake, seed, 12).table());
  }

  @ParameterizedTest
  @ValueSource(strings = {"gzip", "snappy", "zstd", "uncompressed"})
  void readsManyBlocksInEachCodec(String codec) throws IOException {
    TestTable table = table("db.t", "write.manifest.compression-codec", codec);
    var template = table.write(table.orders(1, 9));
    var append = table.iceberg().newAppend();
    for (int i = 0; i < 2000; i++) {
      append.appendFile(
          DataFiles.builder(table.iceberg().spec())
              .copy(template)
              .withPath("/x/" + i + ".avro")
              .build());
    }
    append.commit();
    assertSameAsIceberg(table);

    List<String> picked = new ArrayList<>();
    table
        .tree()
        .readEntries(RoaringBitmap.bitmapOf(3, 1999), (entry, number) -> picked.add(entry.path()));
    assertThat(picked).containsExactly("/x/3.avro", "/x/1999.avro");

    Damage.editBytes(table.newestManifest(), all -> Arrays.copyOf(all, all.length - 20));
    assertThat(table.tree().gaps().values())
        .extracting(Gap::kind)
        .containsExactly(Gap.Kind.MALFORMED);
  }

  @Test
  void readsFixedPartitionValuesAsJavaWritesThem() throws IOException {
    Schema schema =
        new Schema(
            Types.NestedField.optional(1, "a", Types.FixedType.ofLength(3)),
            Types.NestedField.optional(2, "b", Types.FixedType.ofLength(3)));
    TestTable table =
        lake.create(
            "db.t", schema, PartitionSpec.builderFor(schema).identity("a").identity("b").build());
    table.append(List.of(table.row(new byte[] {1, 2, 3}, new byte[] {4, 5, 6})));

    assertSameAsIceberg(table);
    assertThat(table.check().findings())
        .extracting(Finding::type)
        .containsExactly(FindingType.READER_HAZARD);
  }

  private static void assertSameAsIceberg(TestTable table) throws IOException {
    TableTree tree = table.tree();
    Table iceberg = table.iceberg();
    iceberg.refresh();
    assertThat(tree.history().snapshots()).hasSameSizeAs(iceberg.snapshots());
    for (var expected : iceberg.snapshots()) {
      Snapshot snapshot = tree.history().snapshot(expected.snapshotId());
      List<ManifestFile> listed = expected.allManifests(iceberg.io());
      List<Manifest> ours = tree.manifests(snapshot);
      assertThat(ours.stream().map(manifest -> describe(manifest.refIn(snapshot))).toList())
          .isEqualTo(listed.stream().map(ManifestReaderTest::describe).toList());
      for (int i = 0; i < listed.size(); i++) {
        List<List<Object>> entries = new ArrayList<>();
        tree.readManifest(
            ours.get(i),
            entry -> {
              if (entry.isLive()) {
                entries.add(describe(entry.copy()));
              }
            });
        assertThat(entries).isEqualTo(liveFiles(iceberg, listed.get(i)));
      }
    }
  }

  private static List<List<Object>> liveFiles(Table table, ManifestFile manifest)
      throws IOException {
    List<List<Object>> files = new ArrayList<>();
    try (var reader =
        manifest.content() == ManifestContent.DATA
            ? ManifestFiles.read(manifest, table.io(), table.specs())
            : ManifestFiles.readDeleteManifest(manifest, table.io(), table.specs())) {
      reader.forEach(file -> files.add(describe(file)));
    }
    return files;
  }

  private static List<Object> describe(ManifestRef ref) {
    return Arrays.asList(
        ref.path(),
        ref.length(),
        ref.specId(),
        ref.holdsDeletes(),
        ref.sequenceNumber(),
        ref.minSequenceNumber(),
        ref.addedSnapshotId(),
        (int) ref.files().added(),
        (int) ref.files().existing(),
        (int) ref.files().deleted(),
        ref.rows().added(),
        ref.rows().existing(),
        ref.rows().deleted(),
        ref.partitions().stream()
            .map(s -> Arrays.<Object>asList(s.containsNull(), s.lower(), s.upper()))
            .toList());
  }

  private static List<Object> describe(ManifestFile file) {
    return Arrays.asList(
        file.path(),
        file.length(),
        file.partitionSpecId(),
        file.content() == ManifestContent.DELETES,
        file.sequenceNumber(),
        file.minSequenceNumber(),
        file.snapshotId(),
        file.addedFilesCount(),
        file.existingFilesCount(),
        file.deletedFilesCount(),
        file.addedRowsCount(),
        file.existingRowsCount(),
        file.deletedRowsCount(),
        file.partitions().stream()
            .map(s -> Arrays.<Object>asList(s.containsNull(), s.lowerBound(), s.upperBound()))
            .toList());
  }

  private static List<Object> describe(ManifestEntry entry) {
    return Arrays.asList(
        entry.path(),
        entry.content().name(),
        entry.format(),
        entry.recordCount(),
        entry.size(),
        entry.sequenceNumber(),
        entry.fileSequenceNumber(),
        entry.partition().values(),
        map(entry.valueCounts()),
        map(entry.nullCounts()),
        map(entry.nanCounts()),
        map(entry.lowerBounds()),
        map(entry.upperBounds()),
        entry.equalityIds(),
        entry.referencedDataFile(),
        entry.contentOffset());
  }

  private static List<Object> describe(ContentFile<?> file) {
    DeleteFile deletes = file instanceof DeleteFile found ? found : null;
    return Arrays.asList(
        file.location(),
        file.content().name(),
        file.format().name(),
        file.recordCount(),
        file.fileSizeInBytes(),
        file.dataSequenceNumber(),
        file.fileSequenceNumber(),
        IntStream.range(0, file.partition().size())
            .mapToObj(i -> file.partition().get(i, Object.class))
            .toList(),
        copy(file.valueCounts()),
        copy(file.nullValueCounts()),
        copy(file.nanValueCounts()),
        bounds(file.lowerBounds()),
        bounds(file.upperBounds()),
        Objects.requireNonNullElse(file.equalityFieldIds(), List.of()),
        deletes == null ? null : deletes.referencedDataFile(),
        deletes == null || deletes.contentOffset() == null ? -1L : deletes.contentOffset());
  }

  private static <V> Map<Integer, V> copy(Map<Integer, V> map) {
    return map == null ? new HashMap<>() : new HashMap<>(map);
  }

  private static Map<Integer, ByteBuffer> bounds(Map<Integer, ByteBuffer> map) {
    Map<Integer, ByteBuffer> bounds = copy(map);
    bounds.replaceAll((id, bound) -> ByteBuffers.copy(bound));
    return bounds;
  }

  private static Map<Integer, Long> map(CountsById counts) {
    Map<Integer, Long> map = new HashMap<>();
    IntStream.range(0, counts.size()).forEach(i -> map.put(counts.idAt(i), counts.countAt(i)));
    return map;
  }

  private static Map<Integer, ByteBuffer> map(BoundsById bounds) {
    Map<Integer, ByteBuffer> map = new HashMap<>();
    IntStream.range(0, bounds.size())
        .map(bounds::idAt)
        .forEach(id -> map.put(id, ByteBuffer.wrap(bounds.raw(id))));
    return map;
  }
}

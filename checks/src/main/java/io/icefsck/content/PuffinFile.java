package io.icefsck.content;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import io.icefsck.tree.ManifestEntry;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.puffin.BlobMetadata;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.jspecify.annotations.Nullable;

/** A file of deletion vectors or statistics. Fails as {@link RowReader}. */
public final class PuffinFile {
  private static final String MAGIC = "PFA1";
  private static final int TRAILER_BYTES = 12;
  private static final int LZ4_MAGIC = 0x04224D18;

  /**
   * One deletion vector, with its checksum verified.
   *
   * @param listed what the file's footer says of the blob at its offset, if anything
   */
  public record Vector(long cardinality, @Nullable BlobMetadata listed) {}

  private final StoredInput input;
  private final Map<Long, BlobMetadata> blobs = new HashMap<>();

  private PuffinFile(StoredInput input) {
    this.input = input;
  }

  /** Reads the footer. */
  public static PuffinFile open(StoredInput input) {
    PuffinFile file = new PuffinFile(input);
    return Decoding.decode(input, "its footer does not decode", file::readFooter);
  }

  /** Also takes deletion vectors with no Puffin file around them, as some writers left them. */
  public static PuffinFile openVectors(StoredInput input) {
    boolean bare = !input.endsWith(MAGIC) && !input.startsWith(MAGIC) && !input.startsWith("AGS1");
    return bare ? new PuffinFile(input) : open(input);
  }

  public Vector readVector(ManifestEntry entry) {
    return new Vector(
        PositionDeletes.readVector(input, entry).getLongCardinality(),
        blobs.get(entry.contentOffset()));
  }

  /** Decompresses each zstd blob. Blobs have no checksum besides that of their compression. */
  public void readBlobs() {
    for (BlobMetadata blob : blobs.values()) {
      if ("zstd".equals(blob.compressionCodec())) {
        Decoding.decode(input, "a blob does not decompress", () -> drain(blob));
      }
    }
  }

  private long drain(BlobMetadata blob) throws IOException {
    InputStream packed = new ByteArrayInputStream(input.read(blob.offset(), blob.length()));
    try (InputStream plain = new ZstdInputStreamNoFinalizer(packed)) {
      return plain.transferTo(OutputStream.nullOutputStream());
    }
  }

  private PuffinFile readFooter() throws IOException {
    if (input.startsWith("AGS1")) {
      throw UnreadableFileException.encrypted();
    }
    if (!input.endsWith(MAGIC) || !input.startsWith(MAGIC)) {
      throw UnreadableFileException.corrupt("it does not start and end as a Puffin file does");
    }
    // Iceberg's reader would allocate whatever size the trailer claims.
    long trailer = input.getLength() - TRAILER_BYTES;
    int size = number(trailer, ByteOrder.LITTLE_ENDIAN);
    if (size < 0 || size > trailer) {
      throw UnreadableFileException.corrupt("its footer is larger than the file");
    }
    if (number(trailer - size, ByteOrder.BIG_ENDIAN) == LZ4_MAGIC) {
      throw UnreadableFileException.beyondUs("its footer is compressed with LZ4");
    }
    try (PuffinReader reader = Puffin.read(input).withFileSize(input.getLength()).build()) {
      for (BlobMetadata blob : reader.fileMetadata().blobs()) {
        if (blob.offset() < 0 || blob.length() < 0 || blob.length() > trailer - blob.offset()) {
          throw UnreadableFileException.corrupt("its footer places a blob outside the file");
        }
        blobs.put(blob.offset(), blob);
      }
    }
    return this;
  }

  private int number(long position, ByteOrder order) {
    return ByteBuffer.wrap(input.read(position, Integer.BYTES)).order(order).getInt();
  }
}

package io.icefsck.content;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.Decompressor;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;

/**
 * Decompresses pages strictly. Parquet's own codecs allocate whatever size a page claims, and stop
 * before the checksum that ends a gzip or zstd stream.
 */
final class ParquetCodecs implements CompressionCodecFactory {
  private long largestChunk;

  /** No page of this row group can be larger than its largest column. */
  void expect(BlockMetaData group) {
    largestChunk = 0;
    for (ColumnChunkMetaData chunk : group.getColumns()) {
      long size = Math.max(chunk.getTotalUncompressedSize(), chunk.getTotalSize());
      largestChunk = Math.max(largestChunk, size);
    }
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    return new BytesInputDecompressor() {
      @Override
      public BytesInput decompress(BytesInput page, int size) throws IOException {
        return codec == CompressionCodecName.UNCOMPRESSED
            ? page
            : BytesInput.from(expand(codec, page.toInputStream().readAllBytes(), size));
      }

      @Override
      public void decompress(ByteBuffer page, int pageSize, ByteBuffer into, int size) {
        throw new UnsupportedOperationException("Pages are read on the heap.");
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("icefsck only reads.");
  }

  @Override
  public void release() {}

  private byte[] expand(CompressionCodecName codec, byte[] page, int size) throws IOException {
    // Some writers understate a column's size, so only a claim that would hurt is held to it.
    if (size < 0 || size > Math.max(largestChunk, 16 << 20)) {
      throw UnreadableFileException.corrupt("a page claims to be larger than its column");
    }
    byte[] bytes = new byte[size];
    int actual =
        size == 0
            ? 0
            : switch (codec) {
              case ZSTD -> (int) Zstd.decompress(bytes, page);
              case SNAPPY -> into(bytes, new SnappyDecompressor(), page);
              case LZ4_RAW -> into(bytes, new Lz4Decompressor(), page);
              case GZIP -> gunzip(bytes, page);
              default -> throw UnreadableFileException.beyondUs("it is compressed with " + codec);
            };
    if (actual != size) {
      throw UnreadableFileException.corrupt("a page does not decompress to its stated size");
    }
    return bytes;
  }

  private static int into(byte[] bytes, Decompressor codec, byte[] page) {
    return codec.decompress(page, 0, page.length, bytes, 0, bytes.length);
  }

  private static int gunzip(byte[] bytes, byte[] page) throws IOException {
    try (InputStream in = new GZIPInputStream(new ByteArrayInputStream(page), 1 << 14)) {
      int count = in.readNBytes(bytes, 0, bytes.length);
      return in.read() < 0 ? count : -1;
    }
  }
}

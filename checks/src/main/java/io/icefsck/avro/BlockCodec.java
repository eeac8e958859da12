package io.icefsck.avro;

import com.fulcrumgenomics.jlibdeflate.LibdeflateDecompressor;
import com.fulcrumgenomics.jlibdeflate.LibdeflateException;
import io.airlift.compress.snappy.SnappyDecompressor;
import io.airlift.compress.zstd.ZstdInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Decompresses Avro blocks into a buffer that is used again. Borrow one, and close it. */
final class BlockCodec implements AutoCloseable {
  /** Iceberg writes blocks of 64 KB; other writers put a whole manifest in one. */
  static final int MAX_BLOCK_BYTES = (int) Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8);

  private static final int USUAL_BYTES = 1 << 18;
  private static final Queue<BlockCodec> IDLE = new ConcurrentLinkedQueue<>();

  private final @Nullable LibdeflateDecompressor libdeflate = loadLibdeflate();
  private byte[] buffer = new byte[USUAL_BYTES];

  private BlockCodec() {}

  static BlockCodec borrow() {
    BlockCodec idle = IDLE.poll();
    return idle == null ? new BlockCodec() : idle;
  }

  @Override
  public void close() {
    if (buffer.length > USUAL_BYTES) {
      buffer = new byte[USUAL_BYTES];
    }
    IDLE.add(this);
  }

  AvroInput decompress(String codec, byte[] bytes, int start, int length) {
    if (codec.equals("null")) {
      return new AvroInput(bytes, start, start + length);
    }
    try {
      int size =
          switch (codec) {
            case "deflate" -> inflate(bytes, start, length);
            case "snappy" -> unsnap(bytes, start, length);
            case "zstandard" -> drain(new ZstdInputStream(stream(bytes, start, length)));
            case "bzip2" -> drain(new BZip2CompressorInputStream(stream(bytes, start, length)));
            case "xz" -> throw new AvroLimitException("it is compressed with xz");
            default -> throw new MalformedAvroException("its header names no known codec");
          };
      return new AvroInput(buffer, 0, size);
    } catch (AvroLimitException | MalformedAvroException e) {
      throw e;
    } catch (IOException | RuntimeException e) {
      throw new MalformedAvroException("a block does not decompress", e);
    }
  }

  private int inflate(byte[] bytes, int start, int length) throws IOException {
    if (libdeflate != null) {
      try {
        return libdeflate
            .deflateDecompressEx(bytes, start, length, buffer, 0, buffer.length)
            .outputBytesProduced();
      } catch (LibdeflateException ignored) {
        // Too large for the buffer, or damaged: zlib can stream the one, and judges the other.
      }
    }
    Inflater inflater = new Inflater(true);
    try {
      return drain(new InflaterInputStream(stream(bytes, start, length), inflater, 1 << 16));
    } finally {
      inflater.end();
    }
  }

  private int unsnap(byte[] bytes, int start, int length) {
    int size = SnappyDecompressor.getUncompressedLength(bytes, start);
    if (size > 32L * length) {
      throw new MalformedAvroException("a block is garbled"); // Snappy cannot shrink that far.
    }
    growTo(size);
    int body = length - Integer.BYTES;
    new SnappyDecompressor().decompress(bytes, start, body, buffer, 0, size);
    CRC32 checksum = new CRC32();
    checksum.update(buffer, 0, size);
    if ((int) checksum.getValue() != ByteBuffer.wrap(bytes).getInt(start + body)) {
      throw new MalformedAvroException("a block fails its checksum");
    }
    return size;
  }

  private int drain(InputStream stream) throws IOException {
    int size = stream.readNBytes(buffer, 0, buffer.length);
    while (size == buffer.length) {
      growTo(size + 1);
      size += stream.readNBytes(buffer, size, buffer.length - size);
    }
    return size;
  }

  private void growTo(int size) {
    if (size > MAX_BLOCK_BYTES) {
      throw new AvroLimitException(
          "a block is larger than "
              + (MAX_BLOCK_BYTES >> 20)
              + " MiB, an eighth of the heap; raise -Xmx in JAVA_OPTS");
    }
    if (size > buffer.length) {
      long doubled = Math.max(size, 2L * buffer.length);
      buffer = Arrays.copyOf(buffer, (int) Math.min(MAX_BLOCK_BYTES, doubled));
    }
  }

  private static InputStream stream(byte[] bytes, int start, int length) {
    return new ByteArrayInputStream(bytes, start, length);
  }

  private static @Nullable LibdeflateDecompressor loadLibdeflate() {
    try {
      return new LibdeflateDecompressor();
    } catch (LinkageError | RuntimeException e) {
      return null; // No native library for this platform, or nowhere to unpack it.
    }
  }
}

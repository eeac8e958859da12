package io.icefsck.avro;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;

/**
 * An Avro container file in memory, read strictly. Iceberg's reader takes a cut file for a short
 * one, which would turn live files into orphans.
 */
public final class AvroFile {
  private static final byte[] MAGIC = {'O', 'b', 'j', 1};
  private static final byte[] ENCRYPTED = {'A', 'G', 'S', '1'};
  private static final int SYNC_SIZE = 16;

  private final AvroInput file;
  private final Map<String, String> header = new HashMap<>();
  private final byte[] sync;
  private final int headerSize;
  private int blockStart;
  private int blockSize;
  private int blockRecords;

  /** Reads the header. */
  public AvroFile(byte[] bytes) {
    if (startsWith(bytes, ENCRYPTED)) {
      throw new AvroLimitException("it is encrypted");
    }
    if (!startsWith(bytes, MAGIC)) {
      throw new MalformedAvroException(bytes.length == 0 ? "it is empty" : "it is not Avro");
    }
    file = new AvroInput(bytes, MAGIC.length, bytes.length);
    for (int count = file.readItemCount(); count > 0; count = file.readItemCount()) {
      for (int i = 0; i < count; i++) {
        String key = file.readString();
        header.put(key, HeaderTexts.read(file));
      }
    }
    sync = file.readFixed(SYNC_SIZE);
    headerSize = file.position();
  }

  /** Where the first block starts. */
  public int headerSize() {
    return headerSize;
  }

  /** Decompresses a block that was read apart, for a file too large to hold whole. */
  public byte[] decompress(byte[] block) {
    try (BlockCodec codec = BlockCodec.borrow()) {
      AvroInput plain = codec.decompress(codecName(), block, 0, block.length);
      return plain.readFixed(plain.remaining());
    }
  }

  public Map<String, String> header() {
    return header;
  }

  /** The writer's schema, as JSON. */
  public String schema() {
    String schema = header.get("avro.schema");
    if (schema == null) {
      throw new MalformedAvroException("its header has no schema");
    }
    return schema;
  }

  /** Moves to the next block without decoding it; false at a clean end of the file. */
  public boolean nextBlock() {
    if (file.remaining() == 0) {
      return false;
    }
    blockRecords = file.readInt();
    blockSize = file.readLength();
    blockStart = file.skip(blockSize);
    int marker = file.skip(SYNC_SIZE);
    if (blockRecords < 0
        || !Arrays.equals(file.bytes(), marker, marker + SYNC_SIZE, sync, 0, SYNC_SIZE)) {
      throw new MalformedAvroException("a block is garbled");
    }
    return true;
  }

  public int blockRecords() {
    return blockRecords;
  }

  /** Calls {@code record} once for each record of the block; together they must use it up. */
  public void readBlock(Consumer<AvroInput> record) {
    try (BlockCodec codec = BlockCodec.borrow()) {
      AvroInput block = codec.decompress(codecName(), file.bytes(), blockStart, blockSize);
      if (blockRecords > block.remaining()) {
        throw new MalformedAvroException("a block counts more records than it can hold");
      }
      for (int i = 0; i < blockRecords; i++) {
        record.accept(block);
      }
      if (block.remaining() != 0) {
        throw new MalformedAvroException("a block holds more than its records");
      }
    }
  }

  private String codecName() {
    return header.getOrDefault("avro.codec", "null");
  }

  private static boolean startsWith(byte[] bytes, byte[] magic) {
    return bytes.length >= magic.length
        && Arrays.equals(bytes, 0, magic.length, magic, 0, magic.length);
  }
}

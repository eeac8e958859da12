package io.icefsck.content;

import io.icefsck.avro.AvroFile;
import io.icefsck.avro.AvroInput;
import io.icefsck.avro.MalformedAvroException;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.avro.NameValidator;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;
import org.apache.iceberg.Schema;
import org.apache.iceberg.avro.AvroSchemaUtil;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.jspecify.annotations.Nullable;

/** An Avro file, block by block. Iceberg's own reader takes a cut file for a short one. */
final class AvroFormat implements FormatReader {
  private static final int SYNC_BYTES = 16;
  private static final int MAX_BLOCK_HEADER_BYTES = 20;
  private static final int MAX_HEADER_BYTES = 16 << 20;

  private record Block(long rows, long start, long size) {
    long end() {
      return start + size + SYNC_BYTES;
    }
  }

  private final StoredInput input;
  private final AvroFile header;
  private final byte[] sync;
  private final org.apache.avro.Schema stored;
  private final List<StoredColumn> columns;

  AvroFormat(StoredInput input) {
    this.input = input;
    header = readHeader(input);
    sync = input.read(header.headerSize() - SYNC_BYTES, SYNC_BYTES);
    stored =
        new org.apache.avro.Schema.Parser(NameValidator.NO_VALIDATION)
            .setValidateDefaults(false)
            .parse(header.schema());
    columns = AvroColumns.of(stored);
  }

  @Override
  public List<StoredColumn> columns() {
    return columns;
  }

  @Override
  public long countRows() {
    long rows = 0;
    for (long position = header.headerSize(); position < input.getLength(); ) {
      Block block = blockAt(position);
      checkEnd(block);
      rows += block.rows();
      position = block.end();
    }
    return rows;
  }

  @Override
  public Map<Integer, Statistics> statistics(FileSchema schema) {
    return Map.of();
  }

  @Override
  public Rows rows(FileSchema schema, Schema projection, Map<Integer, ?> constants) {
    PlannedDataReader<Record> model = PlannedDataReader.create(projection, constants);
    model.setSchema(
        schema.hasOwnIds() ? stored : AvroSchemaUtil.applyNameMapping(stored, schema.asMapping()));
    model.setRowPositionSupplier(() -> 0L);
    return new Rows() {
      private BinaryDecoder decoder = decoder(new byte[0]);
      private long position = header.headerSize();
      private long left;

      @Override
      public @Nullable Record next() throws IOException {
        while (left == 0) {
          if (position == input.getLength()) {
            return null;
          }
          Block block = blockAt(position);
          decoder = decoder(contents(block));
          left = block.rows();
          position = block.end();
        }
        left--;
        return model.read(null, decoder);
      }
    };
  }

  private static AvroFile readHeader(StoredInput input) {
    long limit = Math.min(input.getLength(), MAX_HEADER_BYTES);
    for (long size = StoredInput.TAIL_BYTES; ; size *= 16) {
      try {
        return new AvroFile(input.read(0, Math.min(size, limit)));
      } catch (MalformedAvroException e) {
        if (size >= limit || !input.startsWith("Obj")) {
          throw e;
        }
      }
    }
  }

  private Block blockAt(long position) {
    byte[] start =
        input.read(position, Math.min(MAX_BLOCK_HEADER_BYTES, input.getLength() - position));
    AvroInput numbers = new AvroInput(start, 0, start.length);
    int rows = numbers.readInt();
    int size = numbers.readInt();
    if (rows < 0 || size < 0) {
      throw UnreadableFileException.corrupt("a block is garbled");
    }
    return new Block(rows, position + numbers.position(), size);
  }

  private void checkEnd(Block block) {
    if (!Arrays.equals(sync, input.read(block.end() - SYNC_BYTES, SYNC_BYTES))) {
      throw UnreadableFileException.corrupt("a block is garbled");
    }
  }

  /** Steps over the rows once, which allocates nothing, so that their lengths can be trusted. */
  private byte[] contents(Block block) throws IOException {
    if (block.size() > StoredInput.TAIL_BYTES * 16) {
      checkEnd(block); // Before a garbled size can claim the rest of the file.
    }
    byte[] packed = input.read(block.start(), block.size());
    checkEnd(block);
    byte[] bytes = header.decompress(packed);
    BinaryDecoder rows = decoder(bytes);
    for (long row = 0; row < block.rows(); row++) {
      GenericDatumReader.skip(stored, rows);
    }
    if (!rows.isEnd()) {
      throw UnreadableFileException.corrupt("a block holds more than its rows");
    }
    return bytes;
  }

  private static BinaryDecoder decoder(byte[] bytes) {
    return DecoderFactory.get().binaryDecoder(bytes, null);
  }
}

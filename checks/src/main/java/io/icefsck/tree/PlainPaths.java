package io.icefsck.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icefsck.storage.Location;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Hashes the usual path straight from a manifest's bytes: one in a folder of the table, with
 * nothing to map, decode or tidy. Going through text takes a fifth of a check's time.
 */
final class PlainPaths {
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  private record Folder(byte[] recorded, byte[] resolved) {}

  private final List<Folder> folders = new ArrayList<>();
  private byte[] buffer = new byte[0];

  PlainPaths(PinnedTable table) {
    for (PinnedTable.Root root : table.roots()) {
      String recorded = root.recorded() + "/";
      Location inside = root.folder().child("");
      if (table.locations().rules().isEmpty()
          && recorded.chars().allMatch(letter -> letter < 0x80)
          && table.resolve(recorded + "a").text().equals(inside.text() + "a")) {
        folders.add(new Folder(recorded.getBytes(UTF_8), inside.text().getBytes(UTF_8)));
      }
    }
  }

  /** The key of the entry's location; null unless its path is plain, and so all ASCII. */
  @Nullable FileKey keyOf(ManifestEntry entry) {
    byte[] block = entry.block;
    int end = entry.pathStart + entry.pathLength;
    for (int i = 0; i < folders.size(); i++) {
      byte[] recorded = folders.get(i).recorded();
      int rest = entry.pathStart + recorded.length;
      if (rest < end && Arrays.equals(recorded, 0, recorded.length, block, entry.pathStart, rest)) {
        return isPlain(block, rest, end) ? key(folders.get(i).resolved(), block, rest, end) : null;
      }
    }
    return null;
  }

  private static boolean isPlain(byte[] bytes, int start, int end) {
    for (int at = start; at < end; at++) {
      byte next = bytes[at];
      if (next <= '/' && (next <= 0 || (next >= '.' && bytes[at - 1] == '/'))) {
        return false;
      }
    }
    return bytes[end - 1] != '/';
  }

  private FileKey key(byte[] folder, byte[] block, int start, int end) {
    int length = folder.length + end - start;
    if (buffer.length < length) {
      buffer = new byte[2 * length];
    }
    System.arraycopy(folder, 0, buffer, 0, folder.length);
    System.arraycopy(block, start, buffer, folder.length, end - start);
    return FileKey.of(buffer, length);
  }
}

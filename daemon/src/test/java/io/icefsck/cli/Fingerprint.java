package io.icefsck.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;

/** Every file and folder below a folder, with its time and the hash of its bytes. */
final class Fingerprint {
  private Fingerprint() {}

  static Map<Path, String> of(Path folder) throws IOException {
    Map<Path, String> files = new TreeMap<>();
    try (var paths = Files.walk(folder)) {
      for (Path path : paths.toList()) {
        String hash =
            Files.isDirectory(path) ? "" : DigestUtils.sha256Hex(Files.readAllBytes(path));
        files.put(path, Files.getLastModifiedTime(path) + " " + hash);
      }
    }
    return files;
  }
}

package io.icefsck.config;

import io.icefsck.finding.SetupException;
import io.icefsck.finding.Words;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Reads a file that a person wrote, however their editor or spreadsheet saved it. */
public final class TextFile {
  private static final Charset WINDOWS = Charset.forName("windows-1252");
  private static final Pattern CODE_FENCE = Pattern.compile("(?m)^```\\w* *$");

  private TextFile() {}

  /**
   * The text with plain line feeds, and without a byte-order mark or the code fence of a chat
   * window. The name "-" reads standard input.
   *
   * @throws SetupException if it cannot be read, or is larger than {@code maxBytes}
   */
  public static String read(Path file, int maxBytes) {
    try (InputStream in = file.toString().equals("-") ? System.in : Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(maxBytes);
      if (in.read() >= 0) {
        throw new SetupException(
            file + " is larger than the limit of " + Words.bytes(maxBytes) + ".");
      }
      String text = decode(bytes).replace("\uFEFF", "").replace("\r\n", "\n").replace('\r', '\n');
      return CODE_FENCE.matcher(text).replaceAll("");
    } catch (NoSuchFileException e) {
      throw new SetupException("Cannot read " + file + ": there is no such file.", e);
    } catch (AccessDeniedException e) {
      throw new SetupException("Cannot read " + file + ": permission denied.", e);
    } catch (IOException e) {
      throw new SetupException("Cannot read " + file + ": " + e.getMessage() + ".", e);
    }
  }

  private static String decode(byte[] bytes) {
    if (bytes.length >= 2) {
      int first = bytes[0] & 0xff;
      int second = bytes[1] & 0xff;
      if ((first == 0xff && second == 0xfe) || (first != 0 && second == 0)) {
        return new String(bytes, StandardCharsets.UTF_16LE);
      }
      if ((first == 0xfe && second == 0xff) || (first == 0 && second != 0)) {
        return new String(bytes, StandardCharsets.UTF_16BE);
      }
    }
    try {
      return StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      return new String(bytes, WINDOWS);
    }
  }
}

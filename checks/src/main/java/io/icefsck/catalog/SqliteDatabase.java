package io.icefsck.catalog;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;

/**
 * An SQLite file, opened anew whenever it has changed. In WAL mode even a read-only connection
 * creates and writes files beside it, so such a database is read without locks and checked for
 * changes after.
 */
final class SqliteDatabase implements Database {
  private static final int ATTEMPTS = 50;
  private static final int HEADER_BYTES = 32;
  private static final int READ_VERSION_OFFSET = 19;
  private static final int WAL_MODE = 2;

  private final String path;
  private @Nullable Connection kept;
  private String keptFor = "";

  SqliteDatabase(String path) {
    this.path = path;
  }

  @Override
  public String describe() {
    return path;
  }

  @Override
  public synchronized <T> T query(Query<T> query) {
    try {
      Path file = Path.of(path).toAbsolutePath();
      if (Files.isDirectory(file)) {
        throw misconfigured("it is a folder. Name an SQLite file, or use --warehouse.");
      }
      file = file.toRealPath();
      if (!Files.isRegularFile(file)) {
        throw misconfigured("it is not a regular file.");
      }
      byte[] header = header(file);
      if (header.length <= READ_VERSION_OFFSET || header[READ_VERSION_OFFSET] != WAL_MODE) {
        return query.run(keptConnection(file));
      }
      for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
        Optional<T> result = tryWalMode(file, query);
        if (result.isPresent()) {
          return result.get();
        }
      }
      throw unavailable("it changed each time that it was read. Try again later.");
    } catch (NoSuchFileException | InvalidPathException e) {
      String start = path.startsWith("/") ? "" : " in " + System.getProperty("user.dir");
      throw misconfigured("there is no such file" + start + ". Check the path.");
    } catch (AccessDeniedException e) {
      throw misconfigured("permission denied. Give this user read access.");
    } catch (IOException e) {
      throw unavailable(e.getMessage() + ".");
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  @Override
  public synchronized void disconnect() {
    Connection open = kept;
    kept = null;
    try {
      if (open != null) {
        open.close();
      }
    } catch (SQLException ignored) {
      // A read-only connection has nothing to lose.
    }
  }

  /** An open connection would go on reading a file that a restore has replaced. */
  private Connection keptConnection(Path file) throws IOException, SQLException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    String identity = attributes.fileKey() + " " + attributes.lastModifiedTime();
    if (kept == null || !identity.equals(keptFor)) {
      disconnect();
      kept = connect(file, "mode=ro");
      keptFor = identity;
    }
    return kept;
  }

  /** Empty if a writer got in the way. */
  private static <T> Optional<T> tryWalMode(Path file, Query<T> query)
      throws IOException, SQLException {
    Path log = Path.of(file + "-wal");
    FileTime modified = Files.getLastModifiedTime(file);
    byte[] logHeader = logHeader(log);
    if (logHeader.length > 0) {
      return tryCopy(file, log, logHeader, query);
    }
    // With no log, the file alone holds every commit.
    try {
      T result = run(file, "mode=ro&immutable=1", query);
      return isUnchanged(file, modified, log) ? Optional.of(result) : Optional.empty();
    } catch (SQLException e) {
      if (isUnchanged(file, modified, log)) {
        throw e;
      }
      return Optional.empty();
    }
  }

  private static boolean isUnchanged(Path file, FileTime modified, Path log) throws IOException {
    return logHeader(log).length == 0 && Files.getLastModifiedTime(file).equals(modified);
  }

  /**
   * Until the log starts over, which changes its header, it holds every page that is written to the
   * file. So the file, and then the log, make a true copy.
   */
  private static <T> Optional<T> tryCopy(Path file, Path log, byte[] logHeader, Query<T> query)
      throws IOException, SQLException {
    Path folder = Files.createTempDirectory("icefsck-catalog-");
    try {
      Files.write(folder.resolve("db"), Files.readAllBytes(file));
      Files.write(folder.resolve("db-wal"), Files.readAllBytes(log));
      return Arrays.equals(logHeader, logHeader(log))
          ? Optional.of(run(folder.resolve("db"), "mode=ro", query))
          : Optional.empty();
    } catch (NoSuchFileException e) {
      return Optional.empty(); // The last writer closed, and took its log along.
    } finally {
      for (String name : List.of("db", "db-wal", "db-shm")) {
        Files.deleteIfExists(folder.resolve(name));
      }
      Files.delete(folder);
    }
  }

  private static <T> T run(Path file, String options, Query<T> query) throws SQLException {
    try (Connection connection = connect(file, options)) {
      return query.run(connection);
    }
  }

  private static Connection connect(Path file, String options) throws SQLException {
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.setBusyTimeout(30_000);
    return config.createConnection("jdbc:sqlite:" + file.toUri().toASCIIString() + "?" + options);
  }

  private static byte[] logHeader(Path log) throws IOException {
    try {
      return header(log);
    } catch (NoSuchFileException e) {
      return new byte[0];
    }
  }

  private static byte[] header(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return in.readNBytes(HEADER_BYTES);
    }
  }

  private CatalogException explain(SQLException e) {
    String message = String.valueOf(e.getMessage());
    if (e.getErrorCode() == SQLiteErrorCode.SQLITE_NOTADB.code) {
      return misconfigured(
          "it is not an SQLite database. For a config file use --config, and for a table's"
              + " metadata file --metadata.");
    }
    if (message.contains("no such table") || message.contains("no such column")) {
      return misconfigured(NO_CATALOG + " Check the path.");
    }
    return unavailable(message + ".");
  }
}

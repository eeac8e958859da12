package io.icefsck.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * A real PostgreSQL, one for the JVM, with a login that owns everything and one that only reads.
 */
public final class TestPostgres {
  public static final Map<String, String> WRITER =
      Map.of("jdbc.user", "postgres", "jdbc.password", "writer-secret");
  public static final Map<String, String> READER =
      Map.of("jdbc.user", "reader", "jdbc.password", "reader-secret");

  private static final boolean ROOT = System.getProperty("user.name").equals("root");
  private static TestPostgres shared;

  private final int port = ServerProcess.freePort();
  private final AtomicInteger databases = new AtomicInteger();

  private TestPostgres() throws IOException {
    Path bin = Programs.find("initdb").toRealPath().getParent();
    Path folder = ServerProcess.scratchFolder();
    Path data = Files.createDirectory(folder.resolve("data"));
    Path password = Files.writeString(folder.resolve("password"), WRITER.get("jdbc.password"));
    if (ROOT) {
      Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
      var users = data.getFileSystem().getUserPrincipalLookupService();
      Files.setOwner(data, users.lookupPrincipalByName("nobody"));
      Files.setOwner(password, users.lookupPrincipalByName("nobody"));
    }
    asOwner(
        bin.resolve("initdb"),
        "--pgdata=" + data,
        "--username=postgres",
        "--pwfile=" + password,
        "--auth=scram-sha-256",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    asOwner(
        bin.resolve("pg_ctl"),
        "start",
        "--pgdata=" + data,
        "--log=" + data.resolve("log"),
        "--options=-F -h 127.0.0.1 -k '' -p " + port);
    ServerProcess.atExit(
        () -> asOwner(bin.resolve("pg_ctl"), "stop", "--pgdata=" + data, "--mode=immediate"));
    execute(
        uri("postgres"), "CREATE ROLE reader LOGIN PASSWORD '" + READER.get("jdbc.password") + "'");
  }

  public static synchronized TestPostgres shared() {
    if (shared == null) {
      try {
        shared = new TestPostgres();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /** The JDBC URI of a new database, whose future tables {@link #READER} may select from. */
  public String newDatabase() {
    String name = "lake" + databases.incrementAndGet();
    execute(uri("postgres"), "CREATE DATABASE " + name);
    execute(uri(name), "ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO reader");
    return uri(name);
  }

  /** A lake whose catalog is in a new database and whose tables are on local disk. */
  public TestLake newLake(Path warehouse) {
    return new TestLake(newDatabase(), warehouse.toString(), WRITER, READER);
  }

  /** Runs a statement as {@link #WRITER}. */
  public void execute(String uri, String sql) {
    try (Connection connection =
            DriverManager.getConnection(uri, WRITER.get("jdbc.user"), WRITER.get("jdbc.password"));
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  private String uri(String database) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/" + database;
  }

  /** PostgreSQL refuses to run as root. */
  private static void asOwner(Object... command) {
    List<Object> words = new ArrayList<>();
    if (ROOT) {
      words.addAll(List.of("setpriv", "--reuid=nobody", "--regid=65534", "--clear-groups"));
    }
    words.addAll(List.of(command));
    Programs.Result result = Programs.run(words.toArray());
    if (result.exitCode() != 0) {
      throw new AssertionError(words + " failed:\n" + result.output());
    }
  }
}

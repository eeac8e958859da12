package io.icefsck.catalog;

import io.icefsck.finding.SetupException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.sqlite.SQLiteConfig;

/** A catalog database, in any of the ways that engines spell it, and how to open it read-only. */
sealed interface JdbcAddress {
  /** Where it is, with no secret. */
  String describe();

  Connection connect() throws SQLException;

  static JdbcAddress parse(String uri, Map<String, String> properties) {
    if (uri.startsWith("jdbc:sqlite:")) {
      return new Sqlite(uri.replaceFirst("^jdbc:sqlite:(file:(//(?=/))?)?", ""));
    }
    if (uri.matches("sqlite(\\+\\w+)?:///.+")) {
      return new Sqlite(uri.substring(uri.indexOf(":///") + 4));
    }
    if (uri.matches("(jdbc:)?postgres(ql)?(\\+\\w+)?:.+")) {
      return Postgres.of(uri, properties);
    }
    if (!uri.matches("[A-Za-z][\\w+]+:.*")) {
      return new Sqlite(uri);
    }
    throw new SetupException(
        "The catalog URI starts with "
            + uri.replaceFirst("^((jdbc:)?[\\w+]+:).*", "$1")
            + ", which icefsck does not read. Use jdbc:sqlite:PATH,"
            + " jdbc:postgresql://HOST/DATABASE, an http(s) address of a REST catalog, or glue.");
  }

  /** An SQLite file. */
  record Sqlite(String path) implements JdbcAddress {
    @Override
    public String describe() {
      return path.replaceFirst("\\?.*", "");
    }

    @Override
    public Connection connect() throws SQLException {
      Path file = Path.of(describe()).toAbsolutePath();
      if (!Files.isRegularFile(file)) {
        throw new SQLException("there is no such file");
      }
      SQLiteConfig config = new SQLiteConfig();
      config.setReadOnly(true);
      config.setBusyTimeout(30_000);
      return config.createConnection("jdbc:sqlite:" + file.toUri().toASCIIString() + "?mode=ro");
    }
  }

  /** A PostgreSQL database. */
  final class Postgres implements JdbcAddress {
    private static final Pattern LOGIN = Pattern.compile("//([^:/@]*)(?::([^/]*))?@");

    private final String url;
    private final Properties driverProperties;

    private Postgres(String url, Properties driverProperties) {
      this.url = url;
      this.driverProperties = driverProperties;
    }

    static Postgres of(String uri, Map<String, String> properties) {
      Properties driver = new Properties();
      driver.setProperty("ApplicationName", "icefsck");
      driver.setProperty("connectTimeout", "10");
      driver.setProperty("socketTimeout", "120");
      String rest = uri.replaceFirst("^(jdbc:)?[\\w+]+:", "");
      Matcher login = LOGIN.matcher(rest);
      if (login.lookingAt()) {
        driver.setProperty("user", decode(login.group(1)));
        driver.setProperty("password", decode(Objects.toString(login.group(2), "")));
        rest = "//" + rest.substring(login.end());
      }
      properties.forEach(
          (key, value) -> {
            if (key.startsWith("jdbc.")) {
              driver.setProperty(key.substring("jdbc.".length()), value);
            }
          });
      // Without this mode the driver ignores the read-only flag under autocommit.
      driver.setProperty("readOnlyMode", "always");
      return new Postgres("jdbc:postgresql:" + rest, driver);
    }

    @Override
    public String describe() {
      return url.replaceFirst("\\?.*", "");
    }

    @Override
    public Connection connect() throws SQLException {
      Connection connection = new org.postgresql.Driver().connect(url, driverProperties);
      if (connection == null) {
        throw new SQLException("the URI is not of the form jdbc:postgresql://HOST:PORT/DATABASE");
      }
      connection.setReadOnly(true);
      return connection;
    }

    private static String decode(String text) {
      return URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8);
    }
  }
}

package io.icefsck.catalog;

import io.icefsck.finding.SetupException;
import io.icefsck.storage.Settings;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database, on one read-only connection that is opened again when it drops. */
final class PostgresDatabase implements Database {
  private static final String HOST = "([\\w.-]*|\\[[\\p{XDigit}:.]+])(:\\d{1,5})?";
  private static final Pattern PORT = Pattern.compile(":(\\d{1,5})[,/]");
  private static final Pattern URL =
      Pattern.compile(PostgresUri.SCHEME + "(//" + HOST + "(," + HOST + ")*/|(?=.))[^/:;&=@]*");

  /** Holds no login and no parameter, because the driver logs a URL that it cannot parse. */
  private final String url;

  private final Properties driver = new Properties();
  private @Nullable Connection connection;

  PostgresDatabase(PostgresUri uri, Settings properties) {
    url = uri.url();
    boolean badPort =
        PORT.matcher(url)
            .results()
            .map(port -> Integer.parseInt(port.group(1)))
            .anyMatch(port -> port < 1 || port > 0xffff);
    if (badPort || !URL.matcher(url).matches()) {
      throw new SetupException(
          "The catalog URI is not of the form jdbc:postgresql://HOST:PORT/DATABASE.");
    }
    driver.setProperty("ApplicationName", "icefsck");
    driver.setProperty("connectTimeout", "10");
    driver.setProperty("socketTimeout", "120");
    driver.putAll(uri.parameters());
    driver.putAll(properties.under("jdbc."));
    // Without this mode the driver ignores the read-only flag under autocommit.
    driver.setProperty("readOnlyMode", "always");
    // A prepared plan for SELECT * fails once Iceberg has added a column.
    driver.setProperty("prepareThreshold", "0");
  }

  @Override
  public String describe() {
    return url;
  }

  @Override
  public <T> T query(Query<T> query) {
    for (int attempt = 1; ; attempt++) {
      try {
        return query.run(connect());
      } catch (SQLException e) {
        boolean wasOpen = connection != null;
        disconnect();
        if (attempt > 1 || !wasOpen || !state(e).matches("(08|57P).*")) {
          throw explain(e);
        }
      }
    }
  }

  @Override
  public void disconnect() {
    Connection open = connection;
    connection = null;
    if (open != null) {
      try {
        open.close();
      } catch (SQLException ignored) {
        // A read-only connection has nothing to lose.
      }
    }
  }

  private Connection connect() throws SQLException {
    Connection open = connection;
    if (open == null) {
      open = new org.postgresql.Driver().connect(url, driver);
      if (open == null) {
        throw misconfigured("the driver does not take this URI.");
      }
      connection = open;
      open.setReadOnly(true);
    }
    return open;
  }

  private CatalogException explain(SQLException e) {
    String said = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
    said = said.replaceFirst("^(FATAL|ERROR): ", "").replaceFirst("\\.$", "") + ".";
    if (e.getCause() instanceof UnknownHostException) {
      return unavailable("its host name is unknown. Check the URI.");
    }
    return switch (state(e)) {
      case "28P01", "28000", "08004" -> misconfigured(said + " Check jdbc.user and jdbc.password.");
      case "3D000" -> misconfigured(said + " Check the URI.");
      case "42P01", "42703" ->
          misconfigured(NO_CATALOG + " If the table is in another schema, set jdbc.currentSchema.");
      case "42501" -> misconfigured(said + " Grant this user SELECT on it.");
      default -> unavailable(said);
    };
  }

  private static String state(SQLException e) {
    return Objects.toString(e.getSQLState(), "");
  }
}

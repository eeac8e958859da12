package io.icefsck.catalog;

import io.icefsck.finding.SetupException;
import io.icefsck.storage.Settings;
import java.net.UnknownHostException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL database, on one read-only connection that is opened again when it drops. */
final class PostgresDatabase implements Database {
  // An @ after "?key=" belongs to a parameter's value, not to a login.
  private static final Pattern LOGIN =
      Pattern.compile("//([^:/?]*)(?::((?:(?!\\?\\w+=).)*))?@", Pattern.DOTALL);
  private static final String HOST =
      "([\\w.-]*|\\[[\\p{XDigit}:.]+])(:([1-9]\\d{0,3}|[1-5]\\d{4}|6[0-4]\\d{3}|65[0-4]\\d\\d|655[0-2]\\d))?";
  private static final Pattern PLACE =
      Pattern.compile("(//" + HOST + "(," + HOST + ")*/)?[^/:;&=@]*");

  /** Holds no login and no parameter, because the driver logs a URL that it cannot parse. */
  private final String url;

  private final Properties driver = new Properties();
  private @Nullable Connection connection;

  /** Takes what follows the scheme of a JDBC, libpq or SQLAlchemy URI. */
  PostgresDatabase(String address, Settings properties) {
    driver.setProperty("ApplicationName", "icefsck");
    driver.setProperty("connectTimeout", "10");
    driver.setProperty("socketTimeout", "120");
    String rest = address;
    Matcher login = LOGIN.matcher(address);
    if (login.lookingAt()) {
      driver.setProperty("user", Database.decode(login.group(1)));
      if (login.group(2) != null) {
        driver.setProperty("password", Database.decode(login.group(2)));
      }
      rest = "//" + address.substring(login.end());
    }
    String[] parts = rest.split("\\?", 2);
    String place = parts[0].matches("//[^/]+") ? parts[0] + "/" : parts[0];
    if (place.isEmpty() || !PLACE.matcher(place).matches()) {
      throw new SetupException(
          "The catalog URI is not of the form jdbc:postgresql://HOST:PORT/DATABASE.");
    }
    for (String parameter : parts.length > 1 ? parts[1].split("&", -1) : new String[0]) {
      String[] pair = parameter.replace('+', ' ').split("=", 2);
      driver.setProperty(pair[0], pair.length > 1 ? Database.decode(pair[1]) : "");
    }
    driver.putAll(properties.under("jdbc."));
    // Without this mode the driver ignores the read-only flag under autocommit.
    driver.setProperty("readOnlyMode", "always");
    // A prepared plan for SELECT * fails once Iceberg has added a column.
    driver.setProperty("prepareThreshold", "0");
    url = "jdbc:postgresql:" + place.replaceFirst("^///", "");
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

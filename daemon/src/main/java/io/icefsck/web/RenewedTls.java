package io.icefsck.web;

import com.sun.net.httpserver.HttpsConfigurator;
import com.sun.net.httpserver.HttpsParameters;
import io.icefsck.config.Access;
import io.icefsck.finding.SetupException;
import io.icefsck.output.Log;
import java.security.GeneralSecurityException;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/** TLS from two PEM files, which are read again when they change, so a renewal needs no restart. */
final class RenewedTls extends HttpsConfigurator {
  private final Access.Tls files;
  private List<Long> modified;

  /** Throws a {@link SetupException} if the files will not do. */
  RenewedTls(Access.Tls files) {
    super(newContext());
    this.files = files;
    this.modified = modified(files);
    load();
  }

  /** Called for each new connection. */
  @Override
  public synchronized void configure(HttpsParameters parameters) {
    List<Long> now = modified(files);
    if (!now.equals(modified)) {
      modified = now;
      try {
        load();
        Log.info("Read the new certificate in " + files.certificate() + ".");
      } catch (SetupException e) {
        Log.warn(e.getMessage() + " The old certificate stays in use.");
      }
    }
    super.configure(parameters);
  }

  private void load() {
    try {
      KeyManagerFactory keys = KeyManagerFactory.getInstance("SunX509");
      keys.init(Pem.read(files), Pem.NO_PASSWORD);
      getSSLContext().init(keys.getKeyManagers(), null, null);
    } catch (GeneralSecurityException e) {
      throw new SetupException("Cannot serve TLS: " + e.getMessage() + ".", e);
    }
  }

  private static List<Long> modified(Access.Tls files) {
    return List.of(
        files.certificate().toFile().lastModified(), files.key().toFile().lastModified());
  }

  private static SSLContext newContext() {
    try {
      return SSLContext.getInstance("TLS");
    } catch (GeneralSecurityException e) {
      throw new SetupException("This Java has no TLS.", e);
    }
  }
}

package io.icefsck.web;

import static org.assertj.core.api.Assertions.assertThat;

import io.icefsck.testing.Programs;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Self-signed certificates for 127.0.0.1, written by OpenSSL. */
final class Certificates {
  static final String EC = "ecparam -genkey -name prime256v1";

  private Certificates() {}

  /** Writes tls.key with this OpenSSL command, and returns the tls.crt beside it. */
  static Path write(Path folder, String keyCommand) {
    Path key = folder.resolve("tls.key");
    Path certificate = folder.resolve("tls.crt");
    openssl(keyCommand, "-out", key);
    openssl(
        "req -x509 -days 1 -subj /CN=icefsck -addext subjectAltName=IP:127.0.0.1",
        "-key",
        key,
        "-out",
        certificate);
    return certificate;
  }

  private static void openssl(String words, Object... more) {
    List<Object> command = new ArrayList<>(List.<Object>of(Programs.find("openssl")));
    command.addAll(List.of(words.split(" ", -1)));
    command.addAll(List.of(more));
    Programs.Result result = Programs.run(command.toArray());
    assertThat(result.exitCode()).as(result.output()).isZero();
  }
}

package io.icefsck.web;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icefsck.config.Config;
import io.icefsck.finding.SetupException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("server")
class TlsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {"genrsa", "genrsa -traditional", Certificates.EC, "genpkey -algorithm ed25519"})
  void servesWithEachUsualKindOfKey(String keyCommand) throws Exception {
    Path certificate = Certificates.write(folder, keyCommand);
    try (WebServer server = serve()) {
      assertThat(server.url()).startsWith("https://");
      assertThat(Client.trusting(certificate, server.url()).get("/").body())
          .contains("<title>icefsck");
    }
  }

  @Test
  void takesUpARenewedCertificateAndKeepsItThroughABadOne() throws Exception {
    Certificates.write(folder, Certificates.EC);
    try (WebServer server = serve()) {
      Path renewed = Files.copy(Certificates.write(folder, "genrsa"), folder.resolve("renewed"));
      assertThat(Client.trusting(renewed, server.url()).get("/healthz").statusCode())
          .isEqualTo(200);

      Files.writeString(folder.resolve("tls.crt"), "cut short");
      assertThat(Client.trusting(renewed, server.url()).get("/healthz").statusCode())
          .isEqualTo(200);
    }
  }

  @Test
  void refusesToStartWithAKeyThatItCannotUse() throws Exception {
    Path other = Files.copy(Certificates.write(folder, Certificates.EC), folder.resolve("other"));
    Files.copy(
        other, Certificates.write(folder, Certificates.EC), StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(this::serve)
        .isInstanceOf(SetupException.class)
        .hasMessageContaining("its own key");

    Files.copy(other, folder.resolve("tls.key"), StandardCopyOption.REPLACE_EXISTING);
    assertThatThrownBy(this::serve)
        .hasMessageEndingWith("holds no unencrypted private key in PEM form.");
  }

  private WebServer serve() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("icefsck.yml"), "access: {tls: {certificate: tls.crt, key: tls.key}}");
    return StoredFleet.serve(StoredFleet.of(1), Config.read(file, Map.of()));
  }
}

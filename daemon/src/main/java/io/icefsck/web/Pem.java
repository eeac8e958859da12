package io.icefsck.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icefsck.config.Access;
import io.icefsck.config.TextFile;
import io.icefsck.finding.SetupException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Reads a certificate chain and its key as OpenSSL and cert-manager write them. */
final class Pem {
  static final char[] NO_PASSWORD = {};

  private static final int MAX_BYTES = 1 << 20;
  private static final Pattern BLOCK =
      Pattern.compile("-----BEGIN ([A-Z ]+)-----([A-Za-z0-9+/=\\s]++)-----END \\1-----");

  private Pem() {}

  /** Throws a {@link SetupException} unless the files hold a chain and the key that fits it. */
  static KeyStore read(Access.Tls files) {
    try {
      List<Certificate> chain = new ArrayList<>();
      for (MatchResult block : blocks(files.certificate(), "CERTIFICATE", "certificate")) {
        chain.add(
            CertificateFactory.getInstance("X.509")
                .generateCertificate(new ByteArrayInputStream(decode(block))));
      }
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      PrivateKey key = key(files.key(), chain.get(0).getPublicKey());
      store.setKeyEntry("icefsck", key, NO_PASSWORD, chain.toArray(Certificate[]::new));
      return store;
    } catch (GeneralSecurityException | IOException | IllegalArgumentException e) {
      throw new SetupException(
          "Cannot serve TLS from %s and %s: they are not a certificate and its own key."
              .formatted(files.certificate(), files.key()),
          e);
    }
  }

  private static PrivateKey key(Path file, PublicKey partner) throws GeneralSecurityException {
    MatchResult block = blocks(file, "(RSA |EC )?PRIVATE KEY", "unencrypted private key").get(0);
    byte[] encoded = decode(block);
    if (!block.group(1).equals("PRIVATE KEY")) {
      // The JDK reads only PKCS #8, which is the older forms behind a version and an algorithm.
      encoded = der(0x30, der(0x02, new byte[] {0}), algorithm(partner), der(0x04, encoded));
    }
    String kind = partner.getAlgorithm();
    PrivateKey key = KeyFactory.getInstance(kind).generatePrivate(new PKCS8EncodedKeySpec(encoded));
    Signature signature =
        Signature.getInstance(
            switch (kind) {
              case "RSA" -> "SHA256withRSA";
              case "EC" -> "SHA256withECDSA";
              default -> kind;
            });
    signature.initSign(key);
    signature.update(partner.getEncoded());
    byte[] signed = signature.sign();
    signature.initVerify(partner);
    signature.update(partner.getEncoded());
    if (!signature.verify(signed)) {
      throw new GeneralSecurityException("The key is not the certificate's.");
    }
    return key;
  }

  private static List<MatchResult> blocks(Path file, String label, String noun) {
    List<MatchResult> blocks =
        BLOCK
            .matcher(TextFile.read(file, MAX_BYTES))
            .results()
            .filter(block -> block.group(1).matches(label))
            .toList();
    if (blocks.isEmpty()) {
      throw new SetupException(file + " holds no " + noun + " in PEM form.");
    }
    return blocks;
  }

  private static byte[] decode(MatchResult block) {
    return Base64.getMimeDecoder().decode(block.group(2).getBytes(UTF_8));
  }

  /** The first member of an encoded public key, which names its algorithm and curve. */
  private static byte[] algorithm(PublicKey key) {
    byte[] encoded = key.getEncoded();
    int start = 2 + (encoded[1] < 0 ? encoded[1] & 0x7f : 0);
    return Arrays.copyOfRange(encoded, start, start + 2 + encoded[start + 1]);
  }

  private static byte[] der(int tag, byte[]... members) {
    int length = Arrays.stream(members).mapToInt(member -> member.length).sum();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.write(tag);
    if (length > 0xff) {
      out.write(0x82);
      out.write(length >> 8);
    } else if (length > 0x7f) {
      out.write(0x81);
    }
    out.write(length);
    Arrays.stream(members).forEach(out::writeBytes);
    return out.toByteArray();
  }
}

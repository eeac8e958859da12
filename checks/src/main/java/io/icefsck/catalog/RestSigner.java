package io.icefsck.catalog;

import io.icefsck.storage.AwsLogin;
import io.icefsck.storage.Settings;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;
import software.amazon.awssdk.http.auth.aws.signer.AwsV4HttpSigner;
import software.amazon.awssdk.http.auth.spi.signer.SignedRequest;

/** Signs a REST catalog's requests with AWS Signature Version 4. */
final class RestSigner {
  private final AwsV4HttpSigner signer = AwsV4HttpSigner.create();
  private final AwsLogin login;
  private final String service;

  RestSigner(Settings properties) {
    login = new AwsLogin(properties, "rest");
    service = properties.text("rest.signing-name").orElse("execute-api");
  }

  /** The headers that sign a GET of this address. */
  Map<String, String> sign(URI uri) {
    if (login.region().isEmpty()) {
      throw new CatalogException(
          "SigV4 needs a region. Set the property rest.signing-region, or AWS_REGION.", null, true);
    }
    try {
      SignedRequest signed =
          signer.sign(
              request ->
                  request
                      .identity(login.resolveCredentials())
                      .request(SdkHttpRequest.builder().method(SdkHttpMethod.GET).uri(uri).build())
                      .putProperty(AwsV4HttpSigner.SERVICE_SIGNING_NAME, service)
                      .putProperty(AwsV4HttpSigner.REGION_NAME, login.region().get().id()));
      Map<String, String> headers = new HashMap<>();
      signed.request().forEachHeader((name, values) -> headers.put(name, values.get(0)));
      headers.remove("Host");
      return headers;
    } catch (AwsLogin.Failure e) {
      throw new CatalogException("Cannot sign for the REST catalog: " + e.getMessage(), e);
    }
  }

  void close() {
    login.release();
  }
}

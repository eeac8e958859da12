package io.icefsck.web;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.icefsck.finding.SetupException;
import io.icefsck.report.ReportJson;
import io.icefsck.service.Service;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Serves the metrics, the probes and the last report. */
public final class WebServer implements AutoCloseable {
  private static final String TEXT = "text/plain; charset=utf-8";

  private final HttpServer server;
  private final Service service;
  private final ExecutorService threads = Executors.newFixedThreadPool(8);

  private WebServer(HttpServer server, Service service) {
    this.server = server;
    this.service = service;
  }

  /**
   * Starts listening.
   *
   * @throws SetupException if the address cannot be had
   */
  public static WebServer start(InetSocketAddress address, Service service) {
    try {
      WebServer web = new WebServer(HttpServer.create(address, 0), service);
      web.server.createContext("/", web::answer);
      web.server.setExecutor(web.threads);
      web.server.start();
      return web;
    } catch (IOException e) {
      throw new SetupException(
          "Cannot listen on port "
              + address.getPort()
              + ": "
              + e.getMessage()
              + ". Choose another address with --listen.",
          e);
    }
  }

  /** Such as "http://127.0.0.1:14237". */
  public String url() {
    String host = server.getAddress().getHostString();
    return "http://"
        + (host.contains(":") ? "[" + host + "]" : host)
        + ":"
        + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
    threads.shutdownNow();
  }

  private void answer(HttpExchange exchange) throws IOException {
    try (exchange) {
      switch (exchange.getRequestURI().getPath()) {
        case "/healthz" -> send(exchange, 200, TEXT, "ok\n");
        case "/readyz" ->
            send(exchange, service.isReady() ? 200 : 503, TEXT, service.isReady() + "\n");
        case "/api/v1/report" ->
            send(exchange, 200, "application/json", ReportJson.of(service.report()).toString());
        case "/metrics" -> {
          ByteArrayOutputStream text = new ByteArrayOutputStream();
          service.scrape(text);
          send(exchange, 200, Service.SCRAPE_TYPE, text.toString(StandardCharsets.UTF_8));
        }
        default -> send(exchange, 404, TEXT, "Try /metrics or /api/v1/report.\n");
      }
    }
  }

  private static void send(HttpExchange exchange, int status, String type, String body)
      throws IOException {
    byte[] bytes = body.getBytes(StandardCharsets.UTF_8);
    exchange.getResponseHeaders().set("Content-Type", type);
    exchange.sendResponseHeaders(status, bytes.length);
    exchange.getResponseBody().write(bytes);
  }
}

package dev.cipolla.testkit;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A key service's own server, or its stand-in, on a free loopback port. */
public record LoopbackService(Process process, int port) implements AutoCloseable {
  public static final String VAULT_TOKEN = "root-token-for-tests";
  private static final int ATTEMPTS = 1200;

  /** Vault in memory, unsealed. With TLS its authority is {@code vault-ca.pem} in the folder. */
  public static LoopbackService vault(Path folder, boolean tls)
      throws IOException, InterruptedException {
    int port = freePort();
    List<String> command =
        new ArrayList<>(
            List.of(
                ServerPrograms.vault().toString(),
                "server",
                "-dev",
                "-dev-no-store-token",
                "-dev-root-token-id=" + VAULT_TOKEN,
                "-dev-listen-address=127.0.0.1:" + port));
    if (tls) {
      command.addAll(List.of("-dev-tls", "-dev-tls-cert-dir=" + folder));
    }
    return start(command, port, folder, "Root Token:");
  }

  /** Moto, which stands in for AWS KMS. */
  public static LoopbackService moto(Path folder) throws IOException, InterruptedException {
    int port = freePort();
    List<String> command =
        List.of(ServerPrograms.moto().toString(), "-H", "127.0.0.1", "-p", String.valueOf(port));
    return start(command, port, folder, "Running on");
  }

  private static LoopbackService start(List<String> command, int port, Path folder, String ready)
      throws IOException, InterruptedException {
    Path log = Files.createTempFile(folder, "service", ".log");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
    builder
        .environment()
        .putAll(
            Map.of(
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "AWS_ACCESS_KEY_ID",
                "dummy",
                "AWS_SECRET_ACCESS_KEY",
                "dummy"));
    LoopbackService service = new LoopbackService(builder.start(), port);
    for (int i = 0; !Files.readString(log).contains(ready); i++) {
      if (i > ATTEMPTS || !service.process.isAlive()) {
        service.close();
        throw new IOException(command.get(0) + " did not start:\n" + Files.readString(log));
      }
      Thread.sleep(50);
    }
    return service;
  }

  private static int freePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  /** Posts JSON without TLS, and gives the answer. The headers are names and values in turn. */
  public String post(String path, String json, String... headers)
      throws IOException, InterruptedException {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
            .version(HttpClient.Version.HTTP_1_1)
            .headers(headers)
            .POST(HttpRequest.BodyPublishers.ofString(json))
            .build();
    HttpResponse<String> response =
        HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() / 100 != 2) {
      throw new IOException(path + " gave " + response.statusCode() + ": " + response.body());
    }
    return response.body();
  }

  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
  }
}

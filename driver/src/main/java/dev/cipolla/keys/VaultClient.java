package dev.cipolla.keys;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.cipolla.error.Errors;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.sql.SQLException;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocketFactory;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/**
 * Posts to Vault's HTTP API. As Vault's own client does, it tries three times and follows one
 * redirect, from a standby to the active node.
 *
 * @param token null if it is in {@code tokenFile}, which an agent may renew at any time
 */
record VaultClient(
    URI server,
    @Nullable String token,
    @Nullable Path tokenFile,
    @Nullable String namespace,
    @Nullable Path authorities) {
  private static final int ATTEMPTS = 3;
  private static final int TIMEOUT_MILLIS = 3000;
  private static final int PAUSE_MILLIS = 250;
  private static final int MAX_BYTES = 1 << 20;
  private static final int MAX_ERRORS = 300;
  private static final int STANDBY = 307;

  /** A replica that lags, a rate limit, a fault, a failing backend, and a sealed server. */
  private static final Set<Integer> PASSING = Set.of(412, 429, 500, 502, 503, 504);

  record Answer(int status, String errors, JsonObject data) {
    String require(String field) throws GeneralSecurityException {
      if (status != HttpURLConnection.HTTP_OK || !data.has(field)) {
        throw new GeneralSecurityException(toString());
      }
      return data.get(field).getAsString();
    }

    @Override
    public String toString() {
      return "Vault answers " + status + (errors.isEmpty() ? "" : " (" + errors + ")");
    }
  }

  static VaultClient of(KeyUri uri, String address, KeySettings settings) throws SQLException {
    uri.allow("namespace", "token-file", "ca-file");
    URI server = server(uri.scheme().equals(VaultKey.SCHEME) ? "https" : "http", address);
    String tokenFile = uri.parameters().get("token-file");
    String token = tokenFile != null ? null : orVariable(settings.get("vaultToken"), "TOKEN");
    if (tokenFile == null && token == null) {
      throw Errors.setup(
          "There is no token for " + uri,
          "Set VAULT_TOKEN or cipolla.vaultToken, or add ?token-file=PATH to the URI.");
    }
    String authorities = orVariable(uri.parameters().get("ca-file"), "CACERT");
    return new VaultClient(
        server,
        token,
        tokenFile == null ? null : KeyUri.file(tokenFile),
        orVariable(uri.parameters().get("namespace"), "NAMESPACE"),
        authorities == null ? null : KeyUri.file(authorities));
  }

  private static URI server(String protocol, String address) throws SQLException {
    URI server;
    try {
      server = new URI(protocol + "://" + address + "/v1/").parseServerAuthority();
    } catch (URISyntaxException e) {
      throw Errors.setup("The master key's URI has no valid host and port", "Check them.");
    }
    if (!KeyUri.isPrivate(server)) {
      throw Errors.setup(
          "vault-http: would send the token and a key over the network in the clear",
          "Use vault:, or a proxy on this machine.");
    }
    return server;
  }

  private static @Nullable String orVariable(@Nullable String given, String name) {
    return Stream.of(given, System.getenv("VAULT_" + name), System.getenv("BAO_" + name))
        .filter(value -> value != null && !value.isEmpty())
        .findFirst()
        .orElse(null);
  }

  /** Gives success, or the rejection of the request's content. Everything else is thrown. */
  Answer post(String path, Map<String, String> fields) throws KeyServiceException {
    JsonObject body = new JsonObject();
    fields.forEach(body::addProperty);
    String problem = "";
    for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
      try {
        Thread.sleep((long) attempt * PAUSE_MILLIS);
        Answer answer = send(server.resolve(path), body.toString(), true);
        if (!PASSING.contains(answer.status())) {
          return permitted(answer, path);
        }
        problem = answer.toString();
      } catch (IOException e) {
        problem = e.getClass().getSimpleName() + ": " + e.getMessage();
        if (e.getCause() instanceof CertificateException) {
          throw KeyServiceException.denied(
              "its certificate is not trusted (" + e.getMessage() + ")",
              "Name its authority's PEM file in VAULT_CACERT, or in the URI's ca-file.");
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        break;
      }
    }
    throw KeyServiceException.down(problem);
  }

  private static Answer permitted(Answer answer, String path) throws KeyServiceException {
    return switch (answer.status()) {
      case HttpURLConnection.HTTP_OK, HttpURLConnection.HTTP_BAD_REQUEST -> answer;
      case HttpURLConnection.HTTP_UNAUTHORIZED, HttpURLConnection.HTTP_FORBIDDEN ->
          throw KeyServiceException.denied(
              answer.toString(), "The token must be valid, and have 'update' on " + path + ".");
      case HttpURLConnection.HTTP_NOT_FOUND ->
          throw KeyServiceException.denied(
              answer.toString(), "Check the namespace, and where the transit engine is mounted.");
      default -> throw KeyServiceException.down(answer.toString());
    };
  }

  private Answer send(URI target, String body, boolean follows)
      throws IOException, KeyServiceException {
    HttpURLConnection http = (HttpURLConnection) target.toURL().openConnection();
    try {
      if (authorities != null && http instanceof HttpsURLConnection https) {
        https.setSSLSocketFactory(trusting(authorities));
      }
      http.setConnectTimeout(TIMEOUT_MILLIS);
      http.setReadTimeout(TIMEOUT_MILLIS);
      http.setInstanceFollowRedirects(false);
      http.setDoOutput(true);
      http.setRequestProperty("Content-Type", "application/json");
      http.setRequestProperty("X-Vault-Request", "true");
      http.setRequestProperty("X-Vault-Token", presentToken());
      if (namespace != null) {
        http.setRequestProperty("X-Vault-Namespace", namespace);
      }
      try (OutputStream out = http.getOutputStream()) {
        out.write(body.getBytes(StandardCharsets.UTF_8));
      }
      int status = http.getResponseCode();
      String active = status == STANDBY && follows ? http.getHeaderField("Location") : null;
      if (active != null
          && target.getScheme().equals(target.resolve(active).getScheme())
          && KeyUri.isPrivate(target.resolve(active))) {
        return send(target.resolve(active), body, false);
      }
      try (InputStream in =
          status < HttpURLConnection.HTTP_BAD_REQUEST
              ? http.getInputStream()
              : http.getErrorStream()) {
        return answer(status, in == null ? new byte[0] : in.readNBytes(MAX_BYTES));
      }
    } finally {
      http.disconnect();
    }
  }

  private String presentToken() throws KeyServiceException {
    try {
      String present =
          (tokenFile == null ? String.valueOf(token) : KeyUri.secretIn(tokenFile, "token file"))
              .strip();
      // The JDK would quote a header that it rejects.
      if (!present.matches("\\p{Graph}+")) {
        throw KeyServiceException.denied(
            "the token has a character that none can have", "Check it.");
      }
      return present;
    } catch (SQLException unreadable) {
      throw KeyServiceException.denied(
          "there is no token", String.valueOf(unreadable.getMessage()));
    }
  }

  private static Answer answer(int status, byte[] body) {
    JsonObject json;
    try {
      json = JsonParser.parseString(new String(body, StandardCharsets.UTF_8)).getAsJsonObject();
    } catch (JsonParseException | IllegalStateException fromAProxy) {
      json = new JsonObject();
    }
    String errors =
        json.get("errors") instanceof JsonArray list
            ? list.toString().replaceAll("(\\\\[nt]|[\\[\\]\"*\\s])+", " ").strip()
            : "";
    return new Answer(
        status,
        errors.substring(0, Math.min(errors.length(), MAX_ERRORS)),
        json.get("data") instanceof JsonObject data ? data : new JsonObject());
  }

  private static SSLSocketFactory trusting(Path pem) throws KeyServiceException {
    try (InputStream in = Files.newInputStream(pem)) {
      KeyStore roots = KeyStore.getInstance("PKCS12");
      roots.load(null, null);
      for (Certificate root : CertificateFactory.getInstance("X.509").generateCertificates(in)) {
        roots.setCertificateEntry("root" + roots.size(), root);
      }
      TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
      trust.init(roots);
      SSLContext tls = SSLContext.getInstance("TLS");
      tls.init(null, trust.getTrustManagers(), null);
      return tls.getSocketFactory();
    } catch (IOException | GeneralSecurityException e) {
      throw KeyServiceException.denied(
          pem + " cannot be read as certificates", "Name a PEM file in ca-file or VAULT_CACERT.");
    }
  }

  /** Leaves out the token. */
  @Override
  public String toString() {
    return server.toString();
  }
}

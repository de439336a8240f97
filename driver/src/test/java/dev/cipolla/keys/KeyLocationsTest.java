package dev.cipolla.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.cipolla.jdbc.Settings;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KeyLocationsTest {
  private static final Map<String, String> SECRETS =
      Map.of("keystorePassword", "hunter2", "pkcs11Pin", "hunter2", "vaultToken", "hunter2");

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          pkcs11:object=k?module-path=/m.so&pin-value=hunter2 | URIs get logged
          pkcs11:object=k;pin-value=hunter2?module-path=/m.so | URIs get logged
          vault://root:hunter2@127.0.0.1:1/transit/keys/k     | URIs get logged
          vault://127.0.0.1:1/transit/keys/k?token=hunter2    | URIs get logged
          file:keys.p12?password=hunter2                      | URIs get logged
          vault://127.0.0.1:1/transit/keys/k?hunter2          | without a value
          vault://127.0.0.1:1/transit/keys/k?tokn=hunter2     | no parameter tokn
          vault://127.0.0.1:1/transit/k                       | transit/keys/NAME
          vault://127.0.0.1:1/transit/../sys/keys/k           | transit/keys/NAME
          vault://127.0.0.1:x/transit/keys/k                  | host and port
          vault-http://vault.invalid:1/transit/keys/k         | in the clear
          pkcs11:token=shop;object=k?module-path=/m.so        | slot-id=NUMBER
          pkcs11:object=k                                     | module-path=
          pkcs11:object=k?module-path=/m.so%0Aslot=2          | not valid
          pkcs11:object=k%?module-path=/m.so                  | bad % escape
          aws-kms://alias/k?endpoint=http://127.0.0.1:1       | cipolla-key-services.jar
          provider:java.lang.String                           | implements dev.cipolla.KeyProvider
          file:missing.p12                                    | missing.p12 does not exist
          """)
  void namesAMistakeWithoutRepeatingASecret(String uri, String said) {
    assertThatThrownBy(() -> KeySource.at(uri, SECRETS::get))
        .hasMessageContaining(said)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void everySpellingOfAFileNamesTheSameKey(@TempDir Path folder) throws SQLException {
    Path file = folder.resolve("my 100% keys+.p12");
    QuickKeystore.create(file, "hunter2".toCharArray());
    String encoded = file.toUri().getRawPath();
    for (String uri : List.of(" " + file + "\r\n", "file:" + encoded, "FILE://" + encoded)) {
      assertThat(KeySource.at(uri, SECRETS::get))
          .isEqualTo(KeySource.keystore(file, "hunter2".toCharArray()));
    }
  }

  @Test
  void aJdbcUrlTakesNeitherPinNorToken() {
    for (String setting : List.of("?cipolla.vaultToken", ";cipolla.pkcs11Pin")) {
      assertThatThrownBy(
              () -> Settings.of("jdbc:cipolla:h2:mem:x" + setting + "=hunter2", new Properties()))
          .hasMessageContaining("not taken from a URL")
          .hasMessageNotContaining("hunter2");
    }
  }

  @Test
  void aServiceThatHangsIsGivenUp() {
    MasterKey hanging =
        new MasterKey() {
          @Override
          public byte[] wrap(byte[] key) {
            while (!Thread.interrupted()) {
              LockSupport.park();
            }
            return key;
          }

          @Override
          public byte[] unwrap(byte[] wrapped) {
            return wrap(wrapped);
          }
        };
    assertThatThrownBy(
            () -> Keyring.create(KeySource.of(null, new TimedKey(hanging, Duration.ofMillis(1)))))
        .hasMessageContainingAll("is not available", "no answer came");
  }

  /** The answers of a cluster, which one development server never gives. */
  @ParameterizedTest
  @CsvSource({
    "412 429 200, 3, ''",
    "307 200, 2, ''",
    "503 502 500, 3, not available",
    "307 307, 2, not available",
    "403, 1, may not be used"
  })
  void vaultIsAskedAgainOnlyForWhatMayPass(String statuses, int requests, String said)
      throws Exception {
    Iterator<String> next = List.of(statuses.split(" ")).iterator();
    List<String> namespaces = new CopyOnWriteArrayList<>();
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    server.createContext(
        "/v1/",
        exchange -> {
          namespaces.add(exchange.getRequestHeaders().getFirst("X-Vault-Namespace"));
          byte[] body = "{\"data\": {\"plaintext\": \"AQI=\"}}".getBytes(StandardCharsets.UTF_8);
          exchange.getResponseHeaders().add("Location", "/v1/active");
          exchange.sendResponseHeaders(Integer.parseInt(next.next()), body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    try {
      String uri =
          "vault-http://127.0.0.1:"
              + server.getAddress().getPort()
              + "/transit/keys/k?namespace=hr";
      KeySource key = KeySource.at(uri, SECRETS::get);
      List<Masters.Entry> stored =
          List.of(new Masters.Entry("main", "", "vault:v1:x".getBytes(StandardCharsets.UTF_8)));
      if (said.isEmpty()) {
        assertThat(key.unwrap(stored, any -> true).key().reveal()).containsExactly(1, 2);
      } else {
        assertThatThrownBy(() -> key.unwrap(stored, any -> true)).hasMessageContaining(said);
      }
      assertThat(namespaces).hasSize(requests).containsOnly("hr");
    } finally {
      server.stop(0);
    }
  }
}

package dev.cipolla.keyservices;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.cipolla.cli.Main;
import dev.cipolla.testkit.LoopbackService;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The packaged jars against Moto, and against the errors of KMS's reference that Moto lacks. */
class AwsKmsIT {
  private static final String ARN = "arn:aws:kms:eu-west-1:123456789012:key/";

  @TempDir Path folder;

  @BeforeAll
  static void useDummyCredentials(@TempDir Path empty) {
    System.setProperty("aws.accessKeyId", "dummy");
    System.setProperty("aws.secretAccessKey", "dummy");
    System.setProperty("aws.disableEc2Metadata", "true");
    System.setProperty("aws.configFile", empty.resolve("config").toString());
    System.setProperty("aws.sharedCredentialsFile", empty.resolve("credentials").toString());
  }

  @Test
  void aDatabaseMovesIntoKmsAndOutAgainAndOutlivesTheService() throws Exception {
    String file = "file:" + folder.resolve("keys.p12") + "?password-file=" + folder.resolve("pw");
    run(
        0,
        "keygen",
        "--keystore",
        folder.resolve("keys.p12"),
        "--generate-password",
        folder.resolve("pw"));
    String first;
    String alias;
    try (Connection open = createDatabase(file)) {
      try (LoopbackService moto = LoopbackService.moto(folder)) {
        String endpoint = "endpoint=http://127.0.0.1:" + moto.port();
        first = "aws-kms://" + ARN + createKey(moto) + "?" + endpoint;
        String second = createKey(moto);
        kms(
            moto,
            "CreateAlias",
            "{\"AliasName\": \"alias/next\", \"TargetKeyId\": \"" + second + "\"}");
        alias = "aws-kms://alias/next?region=eu-west-1&" + endpoint;

        command(0, file, "rotate", "--master", first);
        assertThat(pay(first)).isEqualTo(900);
        assertThatThrownBy(() -> pay("aws-kms://" + ARN + second + "?" + endpoint))
            .hasMessageContaining("main (" + first.replaceFirst("\\?.*", ")"));
        assertThat(
                command(
                    1,
                    first,
                    "rotate",
                    "--master",
                    "aws-kms://alias/nxet?region=eu-west-1&" + endpoint))
            .contains("may not be used", "NotFoundException");
        command(0, first, "keys", "add", "--name", "recovery", "--master", file);
        command(0, first, "rekey", "--yes", "--master", alias, "--master", file);
        assertThat(command(0, alias, "keys", "list"))
            .contains("main (aws-kms://alias/next), in use");
      }
      assertThat(pay(alias)).isEqualTo(900);
      assertThatThrownBy(() -> pay(alias.replace("127.0.0.1", "localhost")))
          .hasMessageContaining("aws-kms://alias/next is not available")
          .extracting("SQLState")
          .isEqualTo("08001");
      command(0, file, "keys", "remove", "--name", "main");
      assertThat(pay(open)).isEqualTo(900);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "400, AccessDeniedException, 1, may not be used",
    "400, DisabledException, 1, may not be used",
    "400, InvalidKeyUsageException, 1, enabled symmetric key",
    "400, ThrottlingException, 3, is not available",
    "500, DependencyTimeoutException, 3, is not available",
    "500, KeyUnavailableException, 3, is not available"
  })
  void triesAgainOnlyWhatMayPass(int status, String error, int attempts, String said)
      throws Exception {
    List<String> requests = new CopyOnWriteArrayList<>();
    HttpServer server =
        HttpServer.create(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0), 0);
    server.createContext(
        "/",
        exchange -> {
          requests.add(
              new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
          byte[] body =
              ("{\"__type\": \"" + error + "\", \"message\": \"no\"}")
                  .getBytes(StandardCharsets.UTF_8);
          exchange.sendResponseHeaders(status, body.length);
          exchange.getResponseBody().write(body);
          exchange.close();
        });
    server.start();
    try {
      String key =
          "aws-kms://" + ARN + "k?endpoint=http://127.0.0.1:" + server.getAddress().getPort();
      assertThatThrownBy(() -> createDatabase(key)).hasMessageContainingAll(error, said);
      assertThat(requests).hasSize(attempts).allMatch(body -> body.contains("SYMMETRIC_DEFAULT"));
    } finally {
      server.stop(0);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "aws-kms://alias/next?endpoint=http://127.0.0.1:1, exactly one region",
    "aws-kms://" + ARN + "k?region=us-east-1&endpoint=http://127.0.0.1:1, exactly one region",
    "aws-kms://" + ARN + "k?endpoint=ftp://127.0.0.1:1, https:",
    "aws-kms://" + ARN + "k?endpoint=http://127.0.0.1:1&regoin=x, no parameter regoin"
  })
  void namesAMistakeInTheUri(String uri, String said) {
    assertThatThrownBy(() -> pay(uri)).hasMessageContaining(said);
  }

  private String url() {
    return "jdbc:h2:mem:" + folder.getFileName();
  }

  private Connection connect(String key, Properties settings) throws SQLException {
    settings.setProperty("cipolla.masterKey", key);
    return DriverManager.getConnection(url().replace("jdbc:", "jdbc:cipolla:"), settings);
  }

  private Connection createDatabase(String key) throws IOException, SQLException {
    Properties settings = new Properties();
    Path policy = Files.writeString(folder.resolve("policy.yaml"), "tables: {t: {pay: []}}");
    settings.setProperty("cipolla.policy", policy.toString());
    Connection connection = connect(key, settings);
    connection.createStatement().execute("CREATE TABLE t (pay INT)");
    connection.createStatement().execute("INSERT INTO t VALUES (900)");
    return connection;
  }

  private int pay(String key) throws SQLException {
    try (Connection connection = connect(key, new Properties())) {
      return pay(connection);
    }
  }

  private static int pay(Connection connection) throws SQLException {
    try (ResultSet rows = connection.createStatement().executeQuery("SELECT pay FROM t")) {
      rows.next();
      return rows.getInt(1);
    }
  }

  private static String createKey(LoopbackService moto) throws Exception {
    return kms(moto, "CreateKey", "{}").replaceFirst("(?s).*\"KeyId\": *\"([\\w-]+)\".*", "$1");
  }

  private static String kms(LoopbackService moto, String action, String json) throws Exception {
    return moto.post(
        "/",
        json,
        "X-Amz-Target",
        "TrentService." + action,
        "Content-Type",
        "application/x-amz-json-1.1",
        "Authorization",
        "AWS4-HMAC-SHA256 Credential=dummy/20250101/eu-west-1/kms/aws4_request, SignedHeaders=host, Signature=0");
  }

  private String command(int code, String key, String... words) {
    List<String> all = new ArrayList<>(List.of(words));
    all.addAll(List.of("--db", url(), "--master-key", key));
    return run(code, all.toArray());
  }

  private static String run(int code, Object... words) {
    StringWriter text = new StringWriter();
    String[] arguments = List.of(words).stream().map(Object::toString).toArray(String[]::new);
    int actual = Main.run(new PrintWriter(text), new PrintWriter(text), arguments);
    assertThat(actual).as(text.toString()).isEqualTo(code);
    return text.toString();
  }
}

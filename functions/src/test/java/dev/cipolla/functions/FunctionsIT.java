package dev.cipolla.functions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.cli.Main;
import dev.cipolla.testkit.LocalMySql;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.ServerPrograms;
import dev.cipolla.testkit.TestDatabase;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The library in real servers: sums are the plain database's with it, and without it. */
class FunctionsIT {
  private static final List<String> QUERIES =
      List.of(
          "SELECT SUM(pay), AVG(pay), COUNT(pay), SUM(n), AVG(n) FROM t",
          "SELECT team, SUM(pay), AVG(n) FROM t GROUP BY team ORDER BY team",
          "SELECT SUM(pay), AVG(pay) FROM t WHERE id > 99",
          "SELECT id, pay + 250.5, pay - 10000, 7 + n FROM t ORDER BY id");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"MySQL", "MariaDB"})
  void theServerAdds(String product) throws Exception {
    Path program = product.equals("MySQL") ? ServerPrograms.mySql() : ServerPrograms.mariaDb();
    Path plugins = Files.createDirectory(folder.resolve("plugins"));
    try (LocalMySql local = LocalMySql.create(program)) {
      MySqlServer server = local.start("--plugin-dir=" + plugins);
      String keys = keySettings();
      TestDatabase plain = server.createDatabase();
      String encrypted = server.createDatabase().cipollaUrl() + keys + "&cipolla.serverSums=always";
      for (String url : List.of(plain.url(), encrypted)) {
        rows(url, "CREATE TABLE t (id INT PRIMARY KEY, team INT, pay DECIMAL(8,2), n INT)");
        rows(
            url,
            "INSERT INTO t VALUES (1, 1, 999999.99, 2147483647), (2, 1, -0.01, 5), (3, 2, NULL, NULL), (4, 3, -750.25, -9), (5, NULL, 0, 0)");
      }
      compare(plain.url(), encrypted, false);

      assertThat(cipolla(1, "install-functions", "--db", server.url()))
          .contains("cannot load", plugins.toString());
      Files.copy(Path.of("target", "cipolla.so"), plugins.resolve("cipolla.so"));
      cipolla(0, "install-functions", "--db", server.url());
      cipolla(0, "install-functions", "--db", server.url());
      // Plans are made afresh after DDL, as they are after a restart.
      rows(encrypted, "CREATE TABLE other (id INT)");
      compare(plain.url(), encrypted, true);
      compare(plain.url(), encrypted + "&useServerPrepStmts=true", true);
      compare(plain.url(), encrypted.replace("=always", "=never"), false);
      // On loopback the rows are cheaper to send than to multiply.
      compare(plain.url(), encrypted.replace("=always", "=auto"), false);
      for (String malformed :
          List.of(
              "CIPOLLA_ADD(X'0102', X'01', X'07')",
              "CIPOLLA_SUM(X'09', X'07')",
              "CIPOLLA_SUM(X'01', '')")) {
        assertThatThrownBy(() -> rows(plain.url(), "SELECT " + malformed))
            .hasMessageContaining("no Paillier ciphertext");
      }

      cipolla(0, "install-functions", "--remove", "--db", server.url());
      compare(plain.url(), encrypted, false);
    }
  }

  private String keySettings() throws IOException {
    Path keystore = folder.resolve("keys.p12");
    Path policy =
        Files.writeString(
            folder.resolve("policy.yaml"), "tables: {t: {team: [eq], pay: [sum], n: [sum]}}");
    System.setProperty("cipolla.keystorePassword", "a long password");
    System.setProperty("cipolla.keystore", keystore.toString());
    cipolla(0, "keygen", "--keystore", keystore.toString());
    return "&cipolla.policy=" + policy;
  }

  private static void compare(String plain, String encrypted, boolean onServer)
      throws SQLException {
    for (String query : QUERIES) {
      assertThat(rows(encrypted, query)).as(query).isEqualTo(rows(plain, query));
      assertThat(cipolla(0, "explain", "--json", "--db", encrypted, query))
          .as(query)
          .contains("\"sumsOnServer\": " + onServer);
    }
  }

  private static String cipolla(int expectedCode, String... arguments) {
    StringWriter text = new StringWriter();
    assertThat(Main.run(new PrintWriter(text), new PrintWriter(text), arguments))
        .as(text::toString)
        .isEqualTo(expectedCode);
    return text.toString();
  }

  private static List<String> rows(String url, String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      ResultSet rows = statement.execute(sql) ? statement.getResultSet() : null;
      while (rows != null && rows.next()) {
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          cells.add(rows.getString(i) + " " + rows.getMetaData().getColumnClassName(i));
        }
      }
    }
    return cells;
  }
}

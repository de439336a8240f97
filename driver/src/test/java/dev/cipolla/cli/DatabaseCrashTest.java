package dev.cipolla.cli;

import static dev.cipolla.cli.Terminal.execute;
import static dev.cipolla.cli.Terminal.rows;
import static dev.cipolla.cli.Terminal.throughDriver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.testkit.LocalMySql;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.ServerPrograms;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.SQLIntegrityConstraintViolationException;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Kills mysqld under each command, starts it again, and runs the command once more. The kill comes
 * halfway through the command's writes; {@code -Dcrashes=1000} puts one before each of them.
 */
class DatabaseCrashTest extends CommandTestBase {
  private static final int CRASHES = Integer.getInteger("crashes", 1);
  private static final String POLICY =
      "tables: {a: {id: [eq], pay: [sealed-order], age: [order]}, b: {a: [eq]}}";
  private static final String TOTALS =
      "SELECT COUNT(*), SUM(pay), SUM(age), MAX(note) FROM a JOIN b ON a = id WHERE pay > 0 AND age > 0";

  private static LocalMySql mysqld;
  private static MySqlServer server;
  private static String plain;

  /** What a command finds, its words up to the URL, and what must hold before and after a rerun. */
  private record Case(Source database, String command, Check crashed, Check finished) {}

  private interface Source {
    String url() throws Exception;
  }

  private interface Check {
    void on(String url) throws Exception;
  }

  @BeforeAll
  static void createServer() throws Exception {
    mysqld = LocalMySql.create(ServerPrograms.mySql());
    start();
    plain = empty();
    execute(
        plain,
        "CREATE TABLE a (id INT PRIMARY KEY, pay INT, age INT)",
        "CREATE TABLE b (a INT, note VARCHAR(9), FOREIGN KEY (a) REFERENCES a (id))",
        IntStream.range(0, 600)
            .mapToObj(i -> "(%d, %d, %d)".formatted(i, 7 * i, i % 50))
            .collect(Collectors.joining(",", "INSERT INTO a VALUES ", "")),
        "INSERT INTO b SELECT id, CONCAT('n', id) FROM a");
  }

  @AfterAll
  static void removeServer() {
    if (mysqld != null) {
      mysqld.close();
    }
  }

  @BeforeEach
  void choosePasswords() {
    System.setProperty("cipolla.grantPassword", "ann's own");
    System.setProperty("cipolla.newKeystorePassword", Terminal.PASSWORD);
  }

  @Test
  void encrypt() throws Exception {
    String command = "encrypt --policy " + terminal.policy(POLICY) + " --from " + plain + " --to";
    crash(new Case(DatabaseCrashTest::empty, command, url -> holdsTheData(plain), this::isWhole));
  }

  @Test
  void decrypt() throws Exception {
    String source = encrypted();
    crash(
        new Case(
            DatabaseCrashTest::empty,
            "decrypt --from " + source + " --to",
            url -> isWhole(source),
            DatabaseCrashTest::holdsTheData));
  }

  @ParameterizedTest
  @ValueSource(strings = {"peel --column a.pay", "seal --column a.age", "rotate --column a.id"})
  void changeOfOneColumn(String command) throws Exception {
    crash(new Case(this::encrypted, command + " --db", this::isWhole, this::isSettled));
  }

  @Test
  void migrate() throws Exception {
    String next = terminal.file("next.yaml");
    Files.writeString(
        Path.of(next),
        "tables: {a: {id: [eq], pay: [eq], age: plain}, b: {a: [eq], note: [search]}}");
    Check migrated =
        url -> {
          isSettled(url);
          assertThat(rows(url, "SELECT MAX(age) FROM a")).containsExactly("49");
          assertThatThrownBy(() -> rows(url, "SELECT note FROM b"))
              .hasMessageContaining("Unknown column");
        };
    String command = "migrate --yes --policy " + next + " --db";
    crash(new Case(this::encrypted, command, this::isWhole, migrated));
  }

  @Test
  void rotateMaster() throws Exception {
    String next = terminal.keystore("next.p12");

    Check opens = url -> terminal.succeed("audit", "--verify", "--db", url, "--keystore", next);
    crash(new Case(this::encrypted, "rotate --master " + next + " --db", this::isWhole, opens));
  }

  @Test
  void grantAndRevoke() throws Exception {
    String grant = "grant --principal ann --column a.pay --db";
    Check reads = url -> assertThat(asAnn(url)).containsExactly("4193");
    crash(new Case(this::encrypted, grant, this::isWhole, reads));

    Source granted =
        () -> {
          String url = encrypted();
          terminal.succeed((grant + " " + url).split(" "));
          return url;
        };
    Check shutOut = url -> assertThatThrownBy(() -> asAnn(url)).hasMessageContaining("no key");
    crash(new Case(granted, "revoke --principal ann --column a.pay --db", this::isWhole, shutOut));
  }

  private void crash(Case work) throws Exception {
    try (DyingDriver driver = new DyingDriver()) {
      terminal.succeed(words(work, driver.dieAfter(Integer.MAX_VALUE, work.database().url())));
      int writes = driver.writes();
      assertThat(writes).isPositive();
      int crashes = Math.min(CRASHES, writes);
      for (int i = 1; i <= crashes; i++) {
        String url = work.database().url();
        terminal.fail(words(work, driver.dieAfter(i * writes / (crashes + 1), url, mysqld::kill)));
        start();
        work.crashed().on(url);
        terminal.succeed(words(work, url));
        work.finished().on(url);
      }
    }
  }

  private static String[] words(Case work, String url) {
    return (work.command() + " " + url).split(" ");
  }

  /** Flushes at each commit, as a real server does. */
  private static void start() throws IOException, InterruptedException {
    server = mysqld.start("--innodb-flush-log-at-trx-commit=1");
  }

  private static String empty() throws SQLException {
    return server.createDatabase().url();
  }

  private String encrypted() throws IOException, SQLException {
    String url = empty();
    terminal.succeed("encrypt", "--from", plain, "--to", url, "--policy", terminal.policy(POLICY));
    return url;
  }

  private static void holdsTheData(String url) throws SQLException {
    assertThat(rows(url, TOTALS)).isEqualTo(rows(plain, TOTALS));
    assertThatThrownBy(() -> execute(url, "INSERT INTO b VALUES (-1, 'orphan')"))
        .isInstanceOf(SQLIntegrityConstraintViolationException.class);
  }

  private void isWhole(String url) throws SQLException {
    holdsTheData(throughDriver(url));
  }

  /** DDL is refused for as long as a change is unfinished. */
  private void isSettled(String url) throws SQLException {
    isWhole(url);
    terminal.succeed("audit", "--verify", "--db", url);
    execute(throughDriver(url), "CREATE INDEX later ON a (pay, id)");
  }

  private static List<String> asAnn(String url) throws SQLException {
    Properties ann = new Properties();
    ann.setProperty("cipolla.principal", "ann");
    ann.setProperty("cipolla.principalPassword", "ann's own");
    return rows(throughDriver(url), ann, "SELECT MAX(pay) FROM a");
  }
}

package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Triggers and stored functions go wherever their tables go. */
@Tag(OnMariaDb.CONNECTOR_J)
class LogicCommandsTest extends CommandTestBase {
  private static final String POLICY =
      "tables: {t: {pay: [order]}, log: {paid: []}, other: {code: []}}";
  private static final List<String> QUERIES =
      List.of(
          "SELECT t.*, added(id), (SELECT COUNT(*) FROM other) FROM t ORDER BY id",
          "SELECT * FROM log ORDER BY id",
          "SELECT * FROM halves ORDER BY id",
          "SELECT * FROM other",
          "SELECT trigger_name, action_order, action_statement, sql_mode, definer FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY 1",
          "SELECT routine_name, routine_definition, dtd_identifier, is_deterministic FROM information_schema.routines WHERE routine_schema = DATABASE() ORDER BY 1");
  private static final String BODIES =
      "SELECT action_statement FROM information_schema.triggers WHERE trigger_schema = DATABASE()"
          + " UNION ALL SELECT routine_definition FROM information_schema.routines WHERE routine_schema = DATABASE()";

  private String source() throws SQLException {
    return terminal.database(
        "mysql",
        "CREATE TABLE t (id INT PRIMARY KEY, pay INT, edits INT DEFAULT 0)",
        "CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY, paid INT)",
        "CREATE TABLE other (code INT, edits INT)",
        "INSERT INTO t (id, pay) VALUES (1, 10), (2, 20)",
        "INSERT INTO other VALUES (1, 0)",
        "CREATE FUNCTION added(n INT) RETURNS INT READS SQL DATA RETURN total() + n",
        "CREATE FUNCTION total() RETURNS INT READS SQL DATA RETURN (SELECT SUM(pay) FROM t WHERE pay <> 4711)",
        "CREATE FUNCTION half(n INT) RETURNS INT DETERMINISTIC RETURN n DIV 2",
        "CREATE VIEW halves AS SELECT id, half(pay) AS half FROM t",
        "CREATE TRIGGER counted BEFORE UPDATE ON t FOR EACH ROW SET NEW.edits = NEW.edits + 1",
        "CREATE TRIGGER other_counted BEFORE UPDATE ON other FOR EACH ROW SET NEW.edits = NEW.edits + 1",
        "SET sql_mode = ''",
        "CREATE TRIGGER logged BEFORE UPDATE ON t FOR EACH ROW PRECEDES counted INSERT INTO log (paid) VALUES (NEW.pay + NEW.edits + 4711)");
  }

  private static void behavesAs(String plain, String url) throws SQLException {
    for (String side : List.of(plain, url)) {
      Terminal.execute(side, "UPDATE t SET pay = pay + 1", "UPDATE other SET code = code + 1");
    }
    for (String query : QUERIES) {
      assertThat(Terminal.rows(url, query)).as(query).isEqualTo(Terminal.rows(plain, query));
    }
  }

  @Test
  void encryptAndDecryptCarryThem() throws Exception {
    String plain = source();
    String encrypted = terminal.encrypted(plain, POLICY);
    behavesAs(plain, Terminal.throughDriver(encrypted));
    assertThat(Terminal.rows(encrypted, BODIES).toString()).doesNotContain("4711");
    terminal.succeed("audit", "--db", encrypted, "--verify");

    String back = terminal.database("mysql");
    terminal.succeed("decrypt", "--from", encrypted, "--to", back);
    behavesAs(plain, back);
  }

  @Test
  void migrateTakesThemFromTheServerWithoutFiringThemAndGivesThemBack() throws Exception {
    String plain = source();
    String url = source();
    terminal.succeed("migrate", "--db", url, "--policy", terminal.policy(POLICY), "--yes");
    terminal.succeed("rotate", "--db", url, "--column", "t.pay");
    behavesAs(plain, Terminal.throughDriver(url));
    assertThat(Terminal.rows(url, BODIES).toString())
        .doesNotContain("4711")
        .contains("SET NEW.edits");

    String none = "tables: {t: {pay: plain}, log: {paid: plain}, other: {code: plain}}";
    terminal.succeed("migrate", "--db", url, "--policy", terminal.policy(none), "--yes");
    behavesAs(plain, url);
  }
}

package dev.cipolla.cli;

import static dev.cipolla.cli.Terminal.execute;
import static dev.cipolla.cli.Terminal.rows;
import static dev.cipolla.cli.Terminal.throughDriver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class CopyCommandsTest extends CommandTestBase {
  private static final String POLICY =
      "tables: {dept: {'*': [eq]}, emp: {id: [eq], dept: [eq], pay: [order]}, log: {what: []}}";
  private static final String[] COMPANY = {
    "CREATE TABLE dept (id INT PRIMARY KEY, head INT)",
    "CREATE TABLE emp (id BIGINT PRIMARY KEY, dept INT, pay DECIMAL(8,2) CHECK (pay > 0), tag INT)",
    "CREATE INDEX by_pay ON emp (pay)",
    "CREATE TABLE log (what INT)",
    "CREATE TABLE `odd ``name` (`a b` INT)",
    "INSERT INTO dept VALUES (1, 7), (2, NULL)",
    "INSERT INTO emp VALUES (7, 1, 100.50, 3), (8, 1, 20, NULL), (9, 2, NULL, 4)",
    "INSERT INTO log VALUES (3), (1), (3), (2)",
    "INSERT INTO `odd ``name` VALUES (1)",
    "ALTER TABLE emp ADD CONSTRAINT works FOREIGN KEY (dept) REFERENCES dept (id)",
    "ALTER TABLE emp ADD CONSTRAINT tags UNIQUE (tag)",
    "ALTER TABLE dept MODIFY head BIGINT",
    "ALTER TABLE dept ADD CONSTRAINT leads FOREIGN KEY (head) REFERENCES emp (id)",
    "CREATE VIEW rich AS SELECT id, pay FROM emp WHERE pay > 50",
    "CREATE VIEW also_rich AS SELECT id FROM rich"
  };

  private String company(String kind) throws SQLException {
    String url = terminal.database(kind);
    for (String sql : COMPANY) {
      execute(
          url, kind.equals("h2") ? sql.replace('`', '"').replace("MODIFY", "ALTER COLUMN") : sql);
    }
    return url;
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "h2"})
  void carriesRowsKeysAndViewsThereAndBack(String kind) throws Exception {
    String plain = company(kind);
    String encrypted = terminal.encrypted(plain, POLICY);
    String back = terminal.database(kind);
    assertThat(terminal.succeed("decrypt", "--from", encrypted, "--to", back))
        .contains("tables 4, rows 10");

    for (String url : List.of(throughDriver(encrypted), back)) {
      for (String sql :
          List.of(
              "SELECT * FROM emp JOIN dept ON emp.dept = dept.id ORDER BY emp.id",
              "SELECT * FROM log",
              "SELECT * FROM also_rich")) {
        assertThat(rows(url, sql)).as(sql).isEqualTo(rows(plain, sql));
      }
      for (String sql :
          List.of(
              "INSERT INTO emp VALUES (10, 5, 1, NULL)",
              "INSERT INTO dept VALUES (3, 99)",
              "INSERT INTO emp VALUES (10, 1, -1, NULL)",
              "INSERT INTO emp VALUES (10, 1, 1, 3)")) {
        assertThatThrownBy(() -> execute(url, sql))
            .isInstanceOfSatisfying(
                SQLException.class, e -> assertThat(e.getSQLState()).matches("23...|HY000"));
      }
    }
    assertThatThrownBy(() -> rows(encrypted, "SELECT pay FROM emp"))
        .isInstanceOf(SQLException.class);
    assertThat(terminal.fail("decrypt", "--from", encrypted, "--to", back)).contains("not empty");
    if (kind.equals("mysql")) {
      for (String table : List.of("dept", "emp", "log")) {
        String show = "SHOW CREATE TABLE " + table;
        assertThat(rows(back, show)).isEqualTo(rows(plain, show));
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "[sealed-eq, order]", "[eq]"})
  void everyMySqlTypeComesBackUnchanged(String rule) throws Exception {
    String plain =
        terminal.database(
            "mysql",
            """
            CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a TINYINT(1), b BIGINT UNSIGNED,
              c DECIMAL(65,30), d FLOAT, e DOUBLE, f BIT(64), g YEAR, h DATE, i TIME(6),
              j DATETIME(3), k TIMESTAMP(6) NULL, l CHAR(3), m TEXT, n ENUM('2','1'),
              o SET('x','y'), p JSON, q BINARY(2), r BLOB, s POINT, zero DATE,
              twice INT AS (unseen * 2), unseen INT INVISIBLE DEFAULT 4) COLLATE utf8mb4_bin""",
            "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'",
            """
            INSERT INTO t VALUES (0, 7, 18446744073709551615, -1e-30, 1.2345678, -0e0,
              0xffffffffffffffff, 0, '1582-10-10', '-838:59:58.000001', '9999-12-31 23:59:59.999',
              '2021-10-31 01:30:00.000001', 'a ', '\ud83d\ude00 \\0\\\\''', '1', 'x,y',
              '{"a": [1.0, null]}', 0x00, 0x00ff5c27, POINT(1, 2), '0000-00-00', DEFAULT)""",
            "INSERT INTO t (id) VALUES (50), (60)",
            "DELETE FROM t WHERE id = 60");
    String policy = "tables: {t: {'*': " + rule + ", s: plain, twice: plain, unseen: plain}}";
    String back = terminal.database("mysql");
    terminal.succeed("decrypt", "--from", terminal.encrypted(plain, policy), "--to", back);

    String all =
        "SELECT id, a + 0, b, c, d * 1e0, CONCAT(e), HEX(f), g + 0, CONCAT_WS(' ', h, i, j, k, zero),"
            + " l, m, n + 0, o, p, q, r, HEX(s), twice, unseen FROM t ORDER BY id";
    assertThat(rows(back, all)).hasSize(2).isEqualTo(rows(plain, all));
    // MySQL adds the character set to any column whose collation is spelled out, as in a dump.
    assertThat(rows(back, "SHOW CREATE TABLE t").get(0).replace(" CHARACTER SET utf8mb4", ""))
        .isEqualTo(rows(plain, "SHOW CREATE TABLE t").get(0));
  }

  @Test
  void jsonWithDecimalsAndZeroDefaultsComeBack() throws Exception {
    String plain =
        terminal.database(
            "mysql",
            "SET sql_mode = ''",
            "CREATE TABLE t (id INT PRIMARY KEY, doc JSON, d DATE NOT NULL DEFAULT '0000-00-00', note TEXT, FULLTEXT (note))",
            "INSERT INTO t VALUES (1, JSON_OBJECT('p', 1.50, 'q', 7 / 3e0, 'r', '1.50'), '2020-03-00', 'some words'), (2, NULL, DEFAULT, NULL)");
    String back = terminal.database("mysql");
    terminal.succeed(
        "decrypt",
        "--from",
        terminal.encrypted(plain, "tables: {t: {doc: [], d: [order], note: [search]}}"),
        "--to",
        back);
    String all =
        "SELECT JSON_EXTRACT(doc, '$.p') + 0, JSON_EXTRACT(doc, '$.r'), CONCAT(d), MATCH (note) AGAINST ('words') > 0 FROM t ORDER BY id";
    assertThat(rows(back, all)).hasSize(2).isEqualTo(rows(plain, all));
  }

  @Test
  void textThatACopyWouldAlterStopsIt() throws Exception {
    String plain =
        terminal.database(
            "mysql",
            "SET sql_mode = ''",
            "CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(9) CHARACTER SET cp1250)",
            "INSERT INTO t VALUES (1, _cp1250 x'4181')");
    String target = terminal.database("mysql");

    assertThat(
            terminal.fail(
                "encrypt",
                "--from",
                plain,
                "--to",
                target,
                "--policy",
                terminal.policy("tables: {t: {name: []}}")))
        .contains("1 row of t", "not valid cp1250");
    assertThat(rows(target, "SHOW TABLES")).isEmpty();
  }

  @Test
  void h2TypesIdentitiesAndSequencesComeBackUnchanged() throws Exception {
    String plain =
        terminal.database(
            "h2",
            "CREATE SEQUENCE s START WITH 40",
            """
            CREATE TABLE t (id INT GENERATED ALWAYS AS IDENTITY, a BOOLEAN, b REAL, c TIMESTAMP(9),
              d CHAR(3), e CLOB, f BLOB, g TIME(3), u UUID, v INT ARRAY, w JSON,
              x TIMESTAMP WITH TIME ZONE, y ENUM('p', 'q'))""",
            """
            INSERT INTO t VALUES (DEFAULT, TRUE, 0.1, '2020-02-29 01:02:03.123456789', 'a', 'long',
              X'00ff', '23:59:59.999', RANDOM_UUID(), ARRAY[1, NULL], JSON '{"a":1}',
              CURRENT_TIMESTAMP, 'q')""");
    String policy = "tables: {t: {a: [eq], b: [order], c: [order], d: [eq], e: [], f: [], g: []}}";
    String back = terminal.database("h2");
    terminal.succeed("decrypt", "--from", terminal.encrypted(plain, policy), "--to", back);
    for (String url : List.of(plain, back)) {
      execute(url, "INSERT INTO t (b) VALUES (NEXT VALUE FOR s)");
    }
    String all = "SELECT * EXCEPT (f), RAWTOHEX(f) FROM t ORDER BY id";
    assertThat(rows(back, all)).hasSize(2).isEqualTo(rows(plain, all));
  }

  @Test
  void listsWhatItCannotCarryAndWritesNothingUnlessToldToSkip() throws Exception {
    String plain =
        terminal.database(
            "mysql",
            "CREATE TABLE emp (id INT PRIMARY KEY, pay INT)",
            "CREATE TABLE visits (n INT)",
            "INSERT INTO emp VALUES (1, 10)",
            "INSERT INTO visits VALUES (1)",
            "CREATE TRIGGER cap BEFORE INSERT ON emp FOR EACH ROW SET NEW.id = NEW.pay",
            "SET sql_mode = 'PIPES_AS_CONCAT'",
            "CREATE TRIGGER twice BEFORE INSERT ON visits FOR EACH ROW SET NEW.n = NEW.n || NEW.n");
    String target = terminal.database("mysql");
    String policy = terminal.policy("tables: {emp: {pay: []}}");
    String command = "encrypt --from " + plain + " --to " + target + " --policy " + policy;

    assertThat(terminal.fail(command.split(" "))).contains("trigger cap", "--skip-unsupported");
    Terminal.Outcome dry = terminal.run((command + " --skip-unsupported --dry-run").split(" "));
    assertThat(dry.out()).contains("Would copy: tables 2, rows 2, other objects 1, skipped 1.");
    assertThat(dry.err().lines().filter(line -> line.startsWith("Would encrypt")))
        .containsExactly("Would encrypt emp.pay: []");
    assertThat(rows(target, "SHOW TABLES")).isEmpty();

    terminal.succeed((command + " --skip-unsupported").split(" "));
    execute(target, "INSERT INTO visits VALUES (2)");
    assertThat(rows(target, "SELECT n FROM visits")).containsExactly("1", "22");
  }

  @Test
  void explainsMistakesWithoutShowingPasswords() throws Exception {
    String plain =
        terminal.database(
            "mysql",
            "SET sql_mode = 'ALLOW_INVALID_DATES'",
            "CREATE TABLE t (born DATE)",
            "INSERT INTO t VALUES ('2020-02-30')");
    String target = terminal.database("mysql");
    String policy = terminal.policy("tables: {t: {born: [], ghost: []}}");
    String[] command = {"encrypt", "--from", plain, "--to", target, "--policy", policy};
    assertThat(terminal.fail(command)).contains("t.ghost, which does not exist");
    terminal.policy("tables: {t: {born: []}}");
    assertThat(terminal.fail(command)).contains("the invalid dates in t.born");
    execute(plain, "UPDATE t SET born = NULL");
    terminal.succeed(command);

    assertThat(terminal.fail("audit", "--db", "jdbc:none://h/d?password=hunter2"))
        .contains("No JDBC driver")
        .doesNotContain("hunter2");
    Terminal.Outcome typo = terminal.run("audit", "--db", target, "jdbc:h2:mem:x;PASSWORD=hunter2");
    assertThat(typo.code()).isEqualTo(2);
    assertThat(typo.err()).doesNotContain("hunter2");
    terminal.keystore("other.p12");
    assertThat(terminal.fail("audit", "--db", target, "--keystore", terminal.file("other.p12")))
        .contains("does not unlock this database");
  }
}

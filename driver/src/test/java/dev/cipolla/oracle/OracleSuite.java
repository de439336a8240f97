package dev.cipolla.oracle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.keys.QuickKeystore;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The differential suite for Oracle's SQL, on whichever database a subclass gives. */
abstract class OracleSuite {
  static final String PASSWORD = "oracle suite password";

  @TempDir static Path directory;
  private OracleTwins twins;
  private String plainUrl;

  /** The URL, with the login, of a new and empty schema. */
  abstract String newSchema() throws SQLException;

  abstract boolean isReal();

  @BeforeEach
  void createSchema() throws Exception {
    plainUrl = newSchema();
    Path keystore = directory.resolve("keys.p12");
    if (!Files.exists(keystore)) {
      QuickKeystore.create(keystore, PASSWORD.toCharArray());
    }
    twins =
        new OracleTwins(
            DriverManager.getConnection(plainUrl),
            DriverManager.getConnection(newSchema()),
            isReal(),
            keystore);
    twins.run("schema");
  }

  @AfterEach
  void close() throws SQLException {

    if (twins != null) {
      twins.close();
    }
  }

  @Test
  void answersQueries() throws IOException {
    twins.run("queries");
  }

  @Test
  void computesAsDocumented() throws IOException {
    twins.run("functions");
  }

  @Test
  void writes() throws IOException {
    twins.run("writes");
  }

  @Test
  void merges() throws IOException {
    twins.run("merge");
  }

  @Test
  void defines() throws IOException {
    twins.run("definitions");
  }

  @Test
  void runsPlSql() throws IOException {
    twins.run("plsql");
  }

  @Test
  void runsRowTriggers() throws IOException {
    twins.run("triggers");
  }

  @Test
  void runsFunctionsAndPackages() throws IOException {
    twins.run("packages");
  }

  @Test
  void walksTrees() throws IOException {
    twins.run("trees");
  }

  @Test
  void callsFunctions() throws SQLException {
    twins.query(
        "CREATE FUNCTION pay_of (who VARCHAR2) RETURN NUMBER IS v NUMBER; BEGIN SELECT pay INTO v FROM staff WHERE name = who; RETURN v; END;");
    try (CallableStatement call = twins.encrypted.prepareCall("{? = call pay_of(?)}")) {
      call.registerOutParameter(1, Types.NUMERIC);
      call.setString(2, "Ada SECRET");
      call.execute();
      assertThat(call.getInt(1)).isEqualTo(9000);
    }
  }

  @Test
  void loadsScriptsOfSqlPlus() throws Exception {
    Path policy =
        Files.writeString(
            directory.resolve("staffing.yaml"),
            "tables: {people: {mail: [eq], wage: [order], joined: []}, units: {title: []}}");
    String script = Path.of(OracleSuite.class.getResource("staffing.sql").toURI()).toString();
    assertThat(command("sql", "--db", newSchema(), "--policy", policy.toString(), script))
        .contains("first:2400,second:2000");
  }

  @Test
  void convertsParameters() {
    twins.same(
        "SELECT id FROM staff WHERE pay > ? AND hired < ? ORDER BY id",
        3000.5,
        Timestamp.valueOf("2021-01-01 00:00:00.5"));
    twins.same("SELECT id FROM staff WHERE hired = ?", java.sql.Date.valueOf("2019-03-31"));
    twins.same("SELECT id FROM staff WHERE name LIKE ? ORDER BY id", "%SECRET%");
    twins.same("SELECT id FROM staff WHERE grade = ? ORDER BY id", "A");
    twins.same("SELECT id FROM staff WHERE grade = ? ORDER BY id", "A  ");
    twins.same("SELECT id FROM (SELECT id FROM staff ORDER BY pay, id) WHERE ROWNUM <= ?", 2);
    twins.same("SELECT id FROM staff ORDER BY id OFFSET ? ROWS FETCH NEXT ? ROWS ONLY", 1, 2);
    twins.same("UPDATE staff SET notes = ?, bonus = ? WHERE id = ?", "", 0.1f, 1);
    twins.same("SELECT id, bonus FROM staff WHERE notes IS NULL ORDER BY id");
  }

  @Test
  void leavesWorkToTheServer() {
    twins.sent();
    twins.query(
        "SELECT id FROM (SELECT id FROM staff WHERE pay > 100 ORDER BY pay DESC) WHERE ROWNUM <= 2");
    assertThat(twins.sent()).containsPattern("ope_\\w+\" > \\?.*ORDER BY .*ope_.*FETCH FIRST");
    twins.query("SELECT s.id FROM staff s, teams t WHERE s.team = t.code(+)");
    assertThat(twins.sent()).containsPattern("LEFT JOIN .* ON .*det_.*det_");
  }

  @Test
  void commitsBeforeDefinitions() throws SQLException {
    twins.encrypted.setAutoCommit(false);
    twins.query("DELETE FROM staff WHERE id = 1");
    twins.query("CREATE VIEW rich AS SELECT id FROM staff WHERE pay > 0");
    twins.query("DELETE FROM staff WHERE id = 2");
    twins.encrypted.rollback();
    assertThat(twins.query("SELECT id FROM staff WHERE id < 3")).isEqualTo("2");
  }

  @Test
  void undoesOnlyTheBlockThatFails() throws SQLException {
    twins.encrypted.setAutoCommit(false);
    twins.query("DELETE FROM staff WHERE id = 1");
    assertThat(
            twins.query(
                "BEGIN UPDATE staff SET pay = pay + 1; DELETE FROM staff; RAISE_APPLICATION_ERROR(-20001, 'no'); END;"))
        .isEqualTo("error 20001");
    assertThat(twins.query("SELECT COUNT(*), MAX(pay) FROM staff")).isEqualTo("5|4500.5");
    twins.encrypted.rollback();
  }

  @Test
  void returnsIntoParameters() throws SQLException {
    String sql =
        "BEGIN INSERT INTO staff (id, name, pay) VALUES (staff_ids.NEXTVAL, :name, ? * 2) RETURNING id, pay INTO ?, ?; END;";
    try (CallableStatement call = twins.encrypted.prepareCall(sql)) {
      call.setString(1, "Returned SECRET");
      call.setBigDecimal(2, new BigDecimal("1.234"));
      call.registerOutParameter(3, Types.NUMERIC);
      call.registerOutParameter(4, Types.NUMERIC);
      call.execute();
      assertThat(call.getInt(3)).isEqualTo(100);
      assertThat(call.getBigDecimal(4)).isEqualTo("2.47");
    }
    try (CallableStatement call =
        twins.encrypted.prepareCall(
            "{call DELETE FROM staff WHERE name = ? RETURNING UPPER(name) INTO ?}")) {
      call.setString(1, "Returned SECRET");
      call.registerOutParameter(2, Types.VARCHAR);
      call.execute();
      assertThat(call.getString(2)).isEqualTo("RETURNED SECRET");
    }
  }

  @Test
  void givesTheKeysThatAreNamed() throws SQLException {
    twins.query(
        "CREATE TABLE vault (id NUMBER(9) GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY, word VARCHAR2(20))");
    assertThat(key("INSERT INTO staff (id, name) VALUES (staff_ids.NEXTVAL, ?)")).isEqualTo(100);
    assertThat(key("INSERT INTO vault (word) VALUES (?)")).isEqualTo(1);
  }

  private long key(String insert) throws SQLException {
    try (PreparedStatement statement =
        twins.encrypted.prepareStatement(insert, new String[] {"ID"})) {
      statement.setString(1, "Keyed SECRET");
      assertThat(statement.executeUpdate()).isEqualTo(1);
      ResultSet keys = statement.getGeneratedKeys();
      assertThat(keys.next()).isTrue();
      return keys.getLong("ID");
    }
  }

  @Test
  void mergesParametersInBatches() throws SQLException {
    String sql =
        "MERGE INTO staff s USING (SELECT ? id, ? name, ? hired FROM dual) n ON (s.id = n.id)"
            + " WHEN MATCHED THEN UPDATE SET s.name = n.name WHEN NOT MATCHED THEN INSERT (id, name, hired) VALUES (n.id, n.name, n.hired + 1)";
    try (PreparedStatement merge = twins.encrypted.prepareStatement(sql)) {
      for (int id : new int[] {6, 7}) {
        merge.setInt(1, id);
        merge.setString(2, "SECRET " + id);
        merge.setTimestamp(3, Timestamp.valueOf("2024-02-28 10:00:00"));
        merge.addBatch();
      }
      assertThat(merge.executeBatch()).containsExactly(1, 1);
    }
    assertThat(twins.query("SELECT name, hired FROM staff WHERE id > 5"))
        .isEqualTo("SECRET 6|NULL; SECRET 7|2024-02-29 10:00:00");
  }

  @Test
  void callsProcedures() throws SQLException {
    twins.query(
        "CREATE PROCEDURE lift(p_name IN staff.name%TYPE, p_by IN OUT NUMBER, p_pay OUT NUMBER) AS BEGIN"
            + " UPDATE staff SET pay = pay + p_by WHERE name = p_name RETURNING pay INTO p_pay; p_by := SQL%ROWCOUNT; END;");
    try (CallableStatement call = twins.encrypted.prepareCall("{call lift(?, ?, ?)}")) {
      call.setString("p_name", "Ada SECRET");
      call.setInt("p_by", 5);
      call.registerOutParameter("p_by", Types.NUMERIC);
      call.registerOutParameter("p_pay", Types.NUMERIC);
      call.execute();
      assertThat(List.of(call.getInt("p_by"), call.getInt("p_pay"))).containsExactly(1, 9005);
    }
  }

  @Test
  void copiesAndChangesWholeSchemas() throws IOException, SQLException {
    String policy =
        Files.writeString(
                directory.resolve("copy.yaml"),
                "tables: {staff: {name: [eq], pay: [order], grade: []}}")
            .toString();
    String wider =
        Files.writeString(
                directory.resolve("wider.yaml"),
                "tables: {staff: {name: [eq], pay: [eq], hired: [order], grade: plain}}")
            .toString();
    Path script =
        Files.writeString(
            directory.resolve("script.sql"),
"""
SET ECHO OFF
REM It's a remark;
BEGIN
  UPDATE staff SET pay = pay + 1;
  UPDATE staff SET pay = pay - 1;
END;
/
PROMPT Done
SELECT name FROM staff WHERE pay = 9000;
""");
    String encrypted = newSchema();
    String decrypted = newSchema();
    command("encrypt", "--from", plainUrl, "--to", encrypted, "--policy", policy);
    command("rotate", "--db", encrypted, "--column", "staff.name");
    command("migrate", "--db", encrypted, "--policy", wider, "--yes");
    assertThat(command("sql", "--db", encrypted, script.toString())).contains("Ada SECRET");
    command("audit", "--db", encrypted, "--verify");
    command("decrypt", "--from", encrypted, "--to", decrypted);
    try (Connection copy = DriverManager.getConnection(decrypted)) {
      String all = "SELECT * FROM staff ORDER BY id";
      assertThat(twins.query(copy, all))
          .startsWith("1|Ada SECRET|")
          .isEqualTo(twins.query(twins.plain, all));
    }
  }

  private static String command(String... arguments) {
    return Commands.run(directory.resolve("keys.p12"), 0, arguments);
  }

  @Test
  void showsTheLogicalColumns() throws SQLException {
    List<String> names = new ArrayList<>();
    try (ResultSet columns =
        twins
            .encrypted
            .getMetaData()
            .getColumns(null, twins.encrypted.getSchema(), "TEAMS", null)) {
      while (columns.next()) {
        names.add(columns.getString("COLUMN_NAME") + " " + columns.getInt("DATA_TYPE"));
      }
    }
    assertThat(names)
        .containsExactly(
            "CODE " + Types.VARCHAR,
            "TITLE " + Types.VARCHAR,
            "BUDGET " + Types.NUMERIC,
            "SITE " + Types.CHAR);
  }

  @Test
  void refusesKeysOfBatchesBeforeWriting() throws SQLException {
    try (PreparedStatement insert =
        twins.encrypted.prepareStatement(
            "INSERT INTO staff (id, name) VALUES (50, 'x')", new String[] {"ID"})) {
      insert.addBatch();
      assertThatThrownBy(insert::executeBatch).hasMessageContaining("refuses");
    }
    assertThat(twins.query("SELECT id FROM staff WHERE id = 50")).isEqualTo("none");
  }
}

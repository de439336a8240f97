package dev.cipolla.ddl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Twins;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** information_schema and SHOW must describe what the application defined. */
@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class SystemViewsTest {
  /** These hold the database's name, a time, a size, or text that the server rewords. */
  private static final String DIFFERING =
      ".*(_SCHEMA|_TIME|DATA_LENGTH|INDEX_LENGTH|ROW_LENGTH|_FREE)|CREATED|LAST_ALTERED|VERSION"
          + "|CARDINALITY|TABLE_ROWS|VIEW_DEFINITION";

  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins =
        new Twins(
            "tables: {member: {'*': [], id: plain, club: plain, nick: plain, mail: [eq], pay: [order]},"
                + " slip: {mail: [eq], memo: []}}",
            "",
            List.of("Hollowmere", "Quillfeather", "7319468215", "Marrowby"));
    twins.run(
        "CREATE TABLE club (id INT PRIMARY KEY, title VARCHAR(9) DEFAULT 'none', CHECK (id > 0))",
        """
        CREATE TABLE member (id INT PRIMARY KEY, club INT, nick CHAR(4) DEFAULT 'it''s',
          mail VARCHAR(80) NOT NULL DEFAULT 'Hollowmere' COMMENT 'a "note"', pay DECIMAL(9,2) DEFAULT 0,
          born DATE, prefs JSON, grade ENUM('Quillfeather', 'b'), tags SET('x', 'yy'), f FLOAT,
          d DOUBLE(6,2), bits BIT(3), big BIGINT UNSIGNED, flag BOOLEAN, y YEAR, t TIME(2),
          seen DATETIME(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3),
          raw VARBINARY(9), body MEDIUMTEXT, latin VARCHAR(5) CHARACTER SET latin1,
          UNIQUE KEY uq_mail (mail), KEY ix_born (born DESC, id) COMMENT 'why', KEY ix_pay (pay),
          CONSTRAINT fk_club FOREIGN KEY (club) REFERENCES club (id) ON DELETE CASCADE,
          CONSTRAINT ck_pay CHECK (`pay` < 7319468215), CONSTRAINT ck_id CHECK (id > 0))""",
        "CREATE TABLE slip (mail VARCHAR(80), memo TEXT,"
            + " CONSTRAINT fk_mail FOREIGN KEY (mail) REFERENCES member (mail))",
        "CREATE VIEW paid AS SELECT id, mail, grade, nick FROM member WHERE mail <> 'Marrowby'",
        "CREATE PROCEDURE pay_of(IN who VARCHAR(9), OUT amount DECIMAL(9,2)) READS SQL DATA"
            + " COMMENT 'looks up' SELECT pay INTO amount FROM member WHERE mail = 'Marrowby'");
  }

  @AfterAll
  static void drop() throws SQLException {
    twins.close();
  }

  /** Once with the cells that only the driver knows, and once on the server alone. */
  @ParameterizedTest
  @CsvSource({
    "TABLES, table_schema, table_name",
    "PARTITIONS, table_schema, table_name",
    "COLUMNS, table_schema, 'table_name, ordinal_position'",
    "STATISTICS, table_schema, 'table_name, index_name, seq_in_index'",
    "KEY_COLUMN_USAGE, table_schema, 'table_name, constraint_name, ordinal_position'",
    "TABLE_CONSTRAINTS, table_schema, 'table_name, constraint_name'",
    "REFERENTIAL_CONSTRAINTS, constraint_schema, constraint_name",
    "CHECK_CONSTRAINTS, constraint_schema, constraint_name",
    "TRIGGERS, trigger_schema, trigger_name",
    "PARAMETERS, specific_schema, ordinal_position",
    "COLUMNS_EXTENSIONS, table_schema, 'table_name, column_name'",
    "TABLES_EXTENSIONS, table_schema, table_name",
    "TABLE_CONSTRAINTS_EXTENSIONS, constraint_schema, 'table_name, constraint_name'",
    "VIEW_TABLE_USAGE, view_schema, view_name"
  })
  void showsWholeRows(String view, String database, String order) throws SQLException {
    List<String> columns =
        Sql.column(
            twins.plain(),
            "SELECT column_name FROM information_schema.columns"
                + " WHERE table_schema = 'information_schema' AND table_name = ?",
            view);
    String rest =
        " FROM information_schema.%s WHERE %s = DATABASE() ORDER BY %s"
            .formatted(view, database, order);
    if (columns.isEmpty()) {
      twins.sameError("SELECT 1" + rest);
      return;
    }
    for (String left : List.of(DIFFERING, DIFFERING + "|COLUMN_(DEFAULT|TYPE)|CHECK_CLAUSE")) {
      twins.same(
          columns.stream()
              .filter(column -> !column.matches(left))
              .map(column -> "`" + column.toLowerCase(Locale.ROOT) + "`")
              .collect(Collectors.joining(", ", "SELECT ", rest)));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SHOW FULL COLUMNS FROM member",
        "SHOW COLUMNS FROM paid",
        "DESCRIBE member 'b%'",
        "SHOW COLUMNS FROM member WHERE Field = 'MAIL' OR `Default` LIKE 'CURR%'",
        "SHOW COLUMNS FROM member WHERE SOUNDEX(Field) = SOUNDEX('male')",
        "SHOW COLUMNS FROM member WHERE Field IN (SELECT 'pay' UNION SELECT 'id')",
        "SHOW KEYS FROM paid",
        """
        SELECT DISTINCT s.table_name, s.index_name,
          (s.index_name, s.table_name, s.index_schema) IN (SELECT constraint_name, table_name, constraint_schema
            FROM information_schema.key_column_usage) OR s.non_unique = 0 k
        FROM information_schema.statistics s WHERE s.table_schema = DATABASE()
          AND (s.index_schema, s.table_name, s.index_name) NOT IN
            (SELECT constraint_schema, table_name, constraint_name FROM information_schema.table_constraints)""",
        """
        SELECT c.table_name, c.column_name FROM information_schema.columns c WHERE c.table_schema = DATABASE()
          AND (c.column_name, c.table_schema, c.table_name) NOT IN
            (SELECT column_name, table_schema, table_name FROM information_schema.statistics)""",
        "SHOW INDEX FROM member WHERE Key_name <> 'ix_pay'",
        "SELECT COUNT(*), (SELECT COUNT(*) FROM information_schema.tables WHERE table_schema = DATABASE())"
            + " FROM information_schema.Columns WHERE information_schema.Columns.table_schema = DATABASE()",
        """
        SELECT SOUNDEX(c.column_name) s, QUOTE(REGEXP_REPLACE(c.data_type, 't', 'T')) q, c.column_default,
          IF(LOWER(c.column_type) LIKE 'enum(%', 'y', 'n') e, s.index_name
        FROM information_schema.columns c LEFT JOIN information_schema.statistics s
          ON s.table_schema = c.table_schema AND s.table_name = c.table_name AND s.column_name = c.column_name
        WHERE c.table_schema = DATABASE() ORDER BY c.table_name, c.ordinal_position, s.index_name""",
        """
        SELECT t.constraint_name, t.constraint_type, k.column_name, r.delete_rule, h.check_clause
        FROM information_schema.table_constraints t
        LEFT JOIN information_schema.key_column_usage k USING (constraint_schema, constraint_name, table_name)
        LEFT JOIN information_schema.referential_constraints r
          ON r.constraint_schema = t.constraint_schema AND r.constraint_name = t.constraint_name
        LEFT JOIN information_schema.check_constraints h
          ON h.constraint_schema = t.constraint_schema AND h.constraint_name = t.constraint_name
        WHERE t.table_schema = DATABASE() ORDER BY t.table_name, 1, 3""",
        """
        SELECT table_name, CASE WHEN LOWER(view_definition) LIKE 'create%' THEN 1
          ELSE CONCAT('create view ', table_name, ' as ', view_definition) LIKE '%grade%' END v
        FROM information_schema.views WHERE table_schema = DATABASE()""",
        "SELECT COUNT(*) n FROM member RIGHT JOIN information_schema.columns c ON mail = 'Marrowby'"
            + " WHERE table_schema = DATABASE() AND table_name = 'slip'",
        "SELECT 1 FROM DUAL WHERE EXISTS (SELECT * FROM information_schema.columns"
            + " WHERE table_schema = DATABASE() AND column_name = 'memo')"
      })
  void answersAsTheServer(String sql) {
    twins.same(sql);
  }

  @Test
  void takesParameters() {
    for (String columns : List.of("column_name", "column_name, column_default")) {
      twins.same(
          "SELECT %s FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = ?"
                  .formatted(columns)
              + " ORDER BY ordinal_position LIMIT ?",
          "member",
          5);
    }
    twins.same("SHOW COLUMNS FROM member WHERE Field = ?", "pay");
  }

  @Test
  void followsTheStatementsSettings() throws SQLException {
    String sql =
        "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE()";
    try (PreparedStatement query = twins.encrypted().prepareStatement(sql)) {
      assertEquals(1, query.getMetaData().getColumnCount());
      query.setMaxRows(2);
      ResultSet rows = query.executeQuery();
      assertEquals(List.of(true, true, false), List.of(rows.next(), rows.next(), rows.next()));
    }
    twins.same("SHOW COLUMNS FROM member");
  }

  @Test
  void servesVariablesWritesAndViews() {
    String slip =
        " FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'slip'";
    Stream.of(
            "SET @n = (SELECT COUNT(*)" + slip + ")",
            "SELECT @n + 0 n",
            "SELECT MAX(column_name) INTO @last" + slip,
            "SELECT @last = 'memo' m",
            "SET @d = (SELECT column_default"
                + slip.replace("slip", "club")
                + " AND column_name = 'title')",
            "SELECT @d LIKE '%none%' d",
            "CREATE VIEW counted AS SELECT 'all' k, COUNT(*) n FROM slip",
            "SHOW COLUMNS FROM counted WHERE Field = 'k'",
            "DROP VIEW counted",
            "INSERT INTO club SELECT ordinal_position, column_name" + slip,
            "SELECT * FROM club ORDER BY id",
            "INSERT INTO slip (memo) SELECT column_name" + slip,
            "SELECT memo FROM slip ORDER BY memo",
            "CREATE VIEW slip_columns AS SELECT column_name c" + slip,
            "SELECT c FROM slip_columns ORDER BY c",
            "SELECT COUNT(*) n FROM information_schema.columns WHERE table_schema = DATABASE()",
            "DROP VIEW slip_columns",
            "DELETE FROM slip",
            "DELETE FROM club")
        .forEach(twins::same);
  }

  @Test
  void routinesAreListedUnderServerPreparedStatements() throws SQLException {
    try (Twins prepared =
        new Twins("tables: {t: {a: []}}", "&useServerPrepStmts=true", List.of())) {
      prepared.run(
          "CREATE TABLE t (a INT)", "CREATE PROCEDURE p(OUT b INT) SELECT a INTO b FROM t");
      assertEquals(
          List.of(List.of("b", "OUT")),
          Sql.rows(
              prepared.encrypted(),
              "SELECT parameter_name, parameter_mode FROM information_schema.parameters WHERE specific_schema = DATABASE()"));
    }
  }
}

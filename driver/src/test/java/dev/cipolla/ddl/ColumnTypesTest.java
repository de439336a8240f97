package dev.cipolla.ddl;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.schema.Members;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A protected column must get the type that the plain database would give it. */
@Tag(OnMariaDb.CONNECTOR_J)
class ColumnTypesTest {
  private static final String POLICY = "tables: {t: {'*': [], id: plain}, made: {'*': []}}";

  @Test
  void readsMembersInEverySpelling() throws SQLException {
    Lines.onMySql(
        POLICY,
        "Hollow",
        """
        CREATE TABLE t (id INT PRIMARY KEY,
          e ENUM("Hollow mere", 'pad  ', x'6869', 0x796F, b'01000001', "it's", 'a""b', "c""d", 'tab\\there', ' lead', 'x\\\\y'),
          s SET("one", 'two ', x'C3A9'));
        SELECT column_type, character_maximum_length FROM information_schema.columns
          WHERE table_schema = DATABASE() ORDER BY ordinal_position;
        INSERT INTO t VALUES (1, 'Hollow mere', 'one,two'), (2, 'pad', 'é'), (3, 'hi', ''), (4, 'yo', 7),
          (5, 'A', NULL), (6, 6, 1), (7, 7, 1), (8, 8, 1), (9, 9, 1), (10, 10, 1), (11, 11, 1);
        SELECT id, CONCAT('[', e, ']'), s FROM t ORDER BY id;
        DELETE FROM t WHERE id > 4;
        SET sql_mode = '';
        ALTER TABLE t MODIFY e ENUM("yo", "hi ", "pad", "Hollow mere", "new"), MODIFY s SET(0xC3A9, "two", "one ");
        SELECT id, e, s FROM t ORDER BY id;
        SET sql_mode = DEFAULT;
        error: ALTER TABLE t MODIFY e ENUM('a', "a ");
        error: ALTER TABLE t MODIFY e ENUM('yo');
        error: ALTER TABLE t ADD u SET('a,b');
        error: ALTER TABLE t ADD u ENUM(_utf8mb4'a')""");
  }

  @Test
  void findsWhatAMemberStoredAsTypedWasMeantToBe() {
    List<String> wanted = List.of("in use", "hi", "A", "\"q\"", "q");
    assertEquals(
        List.of("in use", "hi", "hi", "hi", "A", "\"q\""),
        List.of("\"inuse\"", "hi ", "x6869", "0x6869", "b01000001", "\"q\"").stream()
            .map(stored -> Members.meant(stored, wanted).orElseThrow())
            .toList());
    assertEquals(Optional.empty(), Members.meant("other", wanted));
  }

  @Test
  void typesTheColumnsOfAQuery() throws SQLException {
    StringBuilder script =
        new StringBuilder(
            """
            CREATE TABLE t (id INT PRIMARY KEY, name VARCHAR(20) NOT NULL, cost INT, pay DECIMAL(8,2) NOT NULL,
              born DATE, grade ENUM('Hollow', 'b'));
            INSERT INTO t VALUES (1, 'Marrowby', 5, 7310.25, '2020-02-03', 'Hollow'), (2, 'b', 50, 1, NULL, 'b');
            CREATE VIEW v AS SELECT id, CONCAT(name, '!') loud FROM t;
            """);
    for (String query :
        List.of(
            "SELECT id, 'Quillfeather' a, IF(cost > 10, 'costly', \"cheap\") b, '' c, NULL d, 7319468215 e, 1.50 f FROM t",
            "SELECT DATE_FORMAT(born, '%Y-%m') a, YEAR(born) b, born + INTERVAL 1 DAY c FROM t WHERE born > '2019-01-01'",
            "SELECT CONCAT(name, ' ', cost) a, LEFT(name, 3) b, UPPER(name) c, LPAD(id, 7, '0') d, CONCAT(grade) e FROM t",
            "SELECT cost + 1 a, pay * 1.1 b, pay / 3 c, ROUND(pay, 1) d, cost > 3 e, CAST(pay AS CHAR(12)) f, COALESCE(cost, 0) g FROM t",
            "SELECT CASE WHEN name = 'Marrowby' THEN 'yes' ELSE 'never' END a, COUNT(*) b, SUM(pay) c, AVG(cost) d FROM t GROUP BY 1 ORDER BY 2, 1 LIMIT 5",
            "SELECT CONCAT(x.name, y.name) a, LENGTH(loud) b FROM t x JOIN t AS y ON x.id = y.id, v WHERE v.id = x.id",
            "SELECT name a, 'x' b FROM t UNION ALL SELECT 'a longer name than twenty', 'yz' FROM (SELECT id FROM t) q")) {
      script.append("CREATE TABLE made AS ").append(query);
      script.append(
          """
          ;
          mysql: SHOW COLUMNS FROM made;
          SELECT column_name, data_type, character_maximum_length, numeric_precision, numeric_scale, is_nullable,
            column_default FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'made'
            ORDER BY ordinal_position;
          SELECT * FROM made;
          DROP TABLE made;
          """);
    }
    Lines.onMySql(POLICY, "Hollow, Marrowby, Quillfeather, 7319468215, costly", script.toString());
  }

  @Test
  void demandsAValueOnceADefaultIsDropped() throws SQLException {
    Lines.onMySql(
        POLICY,
        "",
        """
        CREATE TABLE t (id INT PRIMARY KEY, a INT DEFAULT 3, b INT);
        ALTER TABLE t ALTER a DROP DEFAULT;
        ALTER TABLE t RENAME COLUMN a TO c;
        SHOW CREATE TABLE t;
        mysql: error: INSERT INTO t (id) VALUES (1);
        INSERT IGNORE INTO t (id) VALUES (2);
        INSERT INTO t (id, c) VALUES (3, NULL);
        mysql: error: UPDATE t SET c = DEFAULT;
        ALTER TABLE t ALTER c SET DEFAULT NULL;
        INSERT INTO t (id) VALUES (4);
        SELECT * FROM t""");
  }

  @Test
  void rejectsWhatTheServerWould() throws SQLException {
    Lines.onMySql(
        POLICY,
        "",
        """
        CREATE TABLE other (id INT, CONSTRAINT positive CHECK (id > 0));
        mysql: error: CREATE TABLE t (a VARCHAR(500), b VARCHAR(300), KEY (a, b));
        error: CREATE TABLE t (a VARCHAR(5), KEY (a(6)));
        error: CREATE TABLE t (a INT, KEY (a(2)));
        mysql: error: CREATE TABLE t (a INT, CONSTRAINT positive CHECK (a > 0));
        CREATE TABLE t (a INT, CONSTRAINT mine CHECK (a > 0));
        mysql: error: CREATE TABLE made (a INT, CONSTRAINT mine CHECK (a > 0))""");
  }
}

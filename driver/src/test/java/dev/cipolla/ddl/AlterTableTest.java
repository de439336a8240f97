package dev.cipolla.ddl;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class AlterTableTest {
  private static final String POLICY =
      "tables: {t: {id: plain, z: plain, y: plain, '*': [eq, order]}, u: {'*': [eq]}, v: {'*': [eq]}, late: {secret: [eq]}}";
  private static final String TABLE =
      """
      CREATE TABLE t (id INT PRIMARY KEY, a VARCHAR(10), b INT, z INT, KEY (a, z));
      INSERT INTO t VALUES (1, 'Zanzibar', 10, 1), (2, 'bb', 300, 2), (3, NULL, NULL, 3);
      """;
  private static final String LOOK = "SHOW CREATE TABLE t;\nSELECT * FROM t;\n";

  private static void check(String script) throws SQLException {
    Lines.onMySql(POLICY, "Zanzibar", TABLE + script.replace("look;\n", LOOK));
  }

  @Test
  void addsDropsAndRenamesColumns() throws SQLException {
    check(
        """
        ALTER TABLE t ADD c VARCHAR(9) NOT NULL DEFAULT 'Zanzibar' AFTER id, ADD d INT NOT NULL, ADD (e TEXT, f DATE), ADD y INT DEFAULT 4 FIRST;
        look;
        SELECT id FROM t WHERE c = 'zanzibar' AND d < 1;
        ALTER TABLE t RENAME COLUMN a TO b, RENAME COLUMN b TO a, DROP COLUMN e, MODIFY y BIGINT AFTER f, CHANGE c g VARCHAR(30) FIRST;
        look;
        ALTER TABLE t DROP b, ALTER a SET DEFAULT 77, ALTER z SET DEFAULT 8, COMMENT 'changed';
        INSERT INTO t (id, d) VALUES (4, 4);
        look;
        ALTER TABLE t RENAME COLUMN y TO hidden;
        look;
        error: ALTER TABLE t ADD a INT;
        error: ALTER TABLE t DROP nothing;
        error: ALTER TABLE t MODIFY nothing INT;
        error: ALTER TABLE t ADD k INT AFTER nothing;
        mysql: error: ALTER TABLE t ADD k DATE NOT NULL;
        error: ALTER TABLE t MODIFY a INT NOT NULL;
        ALTER TABLE t DROP a, DROP d, DROP f, DROP g, DROP hidden;
        look;
        """);
  }

  @Test
  void changesTypesOrLeavesTheTableAsItWas() throws SQLException {
    check(
        """
        error: ALTER TABLE t MODIFY b TINYINT;
        error: ALTER TABLE t MODIFY a VARCHAR(3);
        error: ALTER TABLE t MODIFY a INT;
        error: ALTER TABLE t MODIFY b BIGINT, ADD UNIQUE (id, id);
        error: ALTER TABLE t MODIFY b BIGINT, MODIFY z DATE;
        look;
        ALTER TABLE t MODIFY b DECIMAL(8,2), CHANGE a name VARCHAR(8) COLLATE utf8mb4_bin, ADD UNIQUE (b);
        look;
        SELECT id FROM t WHERE b > 99.5 OR name = 'zanzibar';
        ALTER TABLE t MODIFY b VARCHAR(10);
        ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
        SELECT id FROM t WHERE name = 'zanzibar ';
        SHOW FULL COLUMNS FROM t;
        SELECT * FROM t;
        """);
  }

  @Test
  void changesKeysAndChecks() throws SQLException {
    check(
        """
        CREATE UNIQUE INDEX ub ON t (b);
        error: INSERT INTO t VALUES (4, 'x', 10, 4);
        error: CREATE INDEX ub ON t (a);
        ALTER TABLE t RENAME INDEX ub TO other;
        mysql: ALTER TABLE t ALTER INDEX a INVISIBLE;
        look;
        DROP INDEX other ON t;
        error: DROP INDEX other ON t;
        INSERT INTO t VALUES (4, 'x', 10, 4);
        error: ALTER TABLE t ADD UNIQUE (b);
        error: ALTER TABLE t ADD CHECK (b > 10);
        mysql: error: ALTER TABLE t ADD c INT DEFAULT 1 CHECK (c > 1);
        ALTER TABLE t ADD CONSTRAINT big CHECK (b > 5 AND a <> 'Zanzibar!'), ADD CHECK (z > 0);
        error: INSERT INTO t VALUES (5, 'x', 1, 5);
        error: INSERT INTO t VALUES (5, 'x', 6, 0);
        error: ALTER TABLE t DROP b;
        mysql: ALTER TABLE t ALTER CHECK big NOT ENFORCED;
        mariadb: ALTER TABLE t DROP CONSTRAINT big, DROP CONSTRAINT CONSTRAINT_1;
        INSERT INTO t VALUES (5, 'x', 1, 5);
        mysql: error: ALTER TABLE t ALTER CHECK big ENFORCED;
        mysql: ALTER TABLE t DROP CHECK big, DROP CONSTRAINT t_chk_1;
        mysql: error: ALTER TABLE t DROP CHECK big;
        ALTER TABLE t DROP PRIMARY KEY;
        INSERT INTO t VALUES (5, 'y', 2, 6);
        UPDATE t SET b = b + 1;
        look;
        error: ALTER TABLE t ADD PRIMARY KEY (id);
        ALTER TABLE t ADD PRIMARY KEY (z);
        look;
        """);
  }

  @Test
  void anAutoIncrementKeyGoesInTwoStepsOrForAnotherKey() throws SQLException {
    check(
        """
        ALTER TABLE t MODIFY id INT AUTO_INCREMENT;
        refused: ALTER TABLE t DROP id;
        look;
        ALTER TABLE t DROP id, ADD PRIMARY KEY (z);
        ALTER TABLE t MODIFY z INT AUTO_INCREMENT;
        ALTER TABLE t MODIFY z INT NOT NULL;
        ALTER TABLE t DROP z;
        look;
        """);
  }

  @Test
  void addsForeignKeysBetweenFilledTables() throws SQLException {
    check(
        """
        CREATE TABLE u (a INT PRIMARY KEY, boss INT);
        CREATE TABLE v (a INT PRIMARY KEY, u INT);
        INSERT INTO u VALUES (1, NULL), (2, 1);
        INSERT INTO v VALUES (1, 2), (2, 9);
        ALTER TABLE u ADD FOREIGN KEY (boss) REFERENCES u (a) ON DELETE SET NULL;
        error: ALTER TABLE v ADD CONSTRAINT fk FOREIGN KEY (u) REFERENCES u (a);
        DELETE FROM v WHERE u = 9;
        ALTER TABLE v ADD CONSTRAINT fk FOREIGN KEY (u) REFERENCES u (a) ON UPDATE CASCADE;
        CREATE TABLE w (a INT PRIMARY KEY);
        ALTER TABLE v ADD FOREIGN KEY (a) REFERENCES u (a);
        UPDATE u SET a = 5 WHERE a = 2;
        SELECT * FROM u JOIN v ON v.u = u.a;
        error: ALTER TABLE v DROP u;
        error: ALTER TABLE u DROP a;
        error: ALTER TABLE v MODIFY u BIGINT;
        error: ALTER TABLE v DROP INDEX fk;
        ALTER TABLE u RENAME COLUMN a TO id;
        RENAME TABLE u TO x, v TO u;
        error: INSERT INTO u VALUES (1, 8);
        SHOW CREATE TABLE u;
        SHOW CREATE TABLE x;
        ALTER TABLE u DROP FOREIGN KEY fk, DROP FOREIGN KEY u_ibfk_1;
        INSERT INTO u VALUES (8, 8);
        ALTER TABLE x RENAME TO y;
        ALTER TABLE y ADD more VARCHAR(9) DEFAULT 'Zanzibar';
        SELECT * FROM y;
        """);
  }

  @Test
  void protectsAColumnThatALaterMigrationAdds() throws SQLException {
    check(
        """
        CREATE TABLE late (a INT);
        INSERT INTO late VALUES (1), (1);
        ALTER TABLE late ADD b INT;
        ALTER TABLE late ADD secret VARCHAR(9) DEFAULT 'Zanzibar';
        INSERT INTO late (a) VALUES (2);
        UPDATE late SET secret = CONCAT(secret, a);
        SELECT * FROM late;
        SHOW CREATE TABLE late;
        """);
  }
}

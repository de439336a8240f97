package dev.cipolla.ddl;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag(OnMariaDb.CONNECTOR_J)
@Tag(OnMariaDb.OWN_DRIVER)
class MigrationScriptTest {
  @Test
  void followsADumpAndALongRunOfMigrations() throws SQLException {
    Lines.onMySql(
        "tables: {t: {id: plain, z: plain, '*': [eq, order]}, u: {'*': [eq]}, v: {'*': [eq]}, s: {pay: [sum, sealed-order], n: [search], b: [eq]}, t2: {a: [eq]}}",
        "Zanzibar",
        """
        CREATE TABLE IF NOT EXISTS `t` (`id` int(11) unsigned NOT NULL AUTO_INCREMENT, `a` varchar(45) CHARACTER SET utf8 COLLATE utf8_general_ci NOT NULL DEFAULT '', `b` tinyint(1) NOT NULL DEFAULT '0', z int, c SET('x','y') DEFAULT 'y,x', d NUMERIC, e MEDIUMTEXT NULL, f NCHAR(3), g DOUBLE PRECISION, h CHAR(2) BINARY, i DATE DEFAULT (CURRENT_DATE), j VARCHAR(40) DEFAULT (UPPER('Zanzibar')), PRIMARY KEY (`id`) USING BTREE, UNIQUE KEY `ua` (`a`) USING BTREE, INDEX i2 USING BTREE (b) COMMENT 'k') ENGINE=InnoDB AUTO_INCREMENT=5 DEFAULT CHARSET=utf8mb4 ROW_FORMAT=DYNAMIC;
        INSERT INTO t () VALUES ();
        SELECT * FROM t;
        /*!40000 ALTER TABLE `t` DISABLE KEYS */;
        ALTER TABLE t AUTO_INCREMENT = 100;
        ALTER TABLE t ENGINE=InnoDB;
        ALTER TABLE t ADD COLUMN k TIMESTAMP DEFAULT '2020-01-01 00:00:00', ALGORITHM=INSTANT;
        ALTER TABLE t ADD INDEX (k), ALGORITHM=INPLACE, LOCK=NONE;
        ALTER TABLE t MODIFY c ENUM('x,y','z');
        ALTER TABLE t MODIFY c ENUM('z','x,y','w') NOT NULL;
        ALTER TABLE t MODIFY k DATETIME;
        ALTER TABLE t MODIFY k DATE;
        ALTER TABLE t MODIFY a TEXT, DROP KEY ua;
        ALTER TABLE t MODIFY id BIGINT AUTO_INCREMENT;
        ALTER TABLE t CHANGE z Z INT;
        ALTER TABLE t CHANGE b B tinyint(1);
        INSERT INTO t (a, c) VALUES ('Zanzibar', 'w');
        SELECT * FROM t;
        error: ALTER TABLE t MODIFY a CHAR(2);
        ALTER TABLE t ALTER b DROP DEFAULT;
        ALTER TABLE t ADD l INT NOT NULL DEFAULT 3, ADD UNIQUE (l, id);
        error: ALTER TABLE t ADD m INT NOT NULL UNIQUE;
        ALTER TABLE t ADD n BLOB NOT NULL;
        SELECT * FROM t;
        CREATE TABLE s (id INT PRIMARY KEY, pay DECIMAL(8,2), n VARCHAR(30), b VARBINARY(16), KEY (pay), KEY (n), UNIQUE (b));
        INSERT INTO s VALUES (1, 10.55, 'Zanzibar', 'ab');
        ALTER TABLE s MODIFY pay DECIMAL(10,1), MODIFY n VARCHAR(300), MODIFY b VARBINARY(100);
        refused: ALTER TABLE s MODIFY pay DOUBLE;
        SELECT SUM(pay) FROM s WHERE n LIKE '%zib%';
        DROP INDEX pay ON s;
        SHOW CREATE TABLE s;
        CREATE TABLE u (a INT, b VARCHAR(5), PRIMARY KEY (a, b));
        CREATE TABLE v (a INT, b VARCHAR(5), c INT, FOREIGN KEY (a, b) REFERENCES u (a, b) ON DELETE CASCADE);
        INSERT INTO u VALUES (1, 'x');
        INSERT INTO v VALUES (1, 'X', 1);
        mysql: ALTER TABLE u MODIFY b VARCHAR(9);
        mysql: ALTER TABLE v MODIFY b VARCHAR(9);
        error: TRUNCATE u;
        ALTER TABLE v ADD id INT AUTO_INCREMENT PRIMARY KEY;
        SELECT * FROM v;
        DELETE FROM u;
        SELECT * FROM v;
        CREATE VIEW w AS SELECT a, COUNT(*) FROM u GROUP BY a;
        SELECT * FROM w;
        error: DROP TABLE w;
        error: DROP VIEW u;
        error: TRUNCATE w;
        DROP TABLE IF EXISTS w;
        error: CREATE VIEW nope AS SELECT * FROM t2 WHERE a = 'Zanzibar';
        error: RENAME TABLE u TO v;
        error: RENAME TABLE nothing TO t2;
        error: ALTER TABLE t2 ADD a INT DEFAULT 3;
        ALTER TABLE s RENAME s2;
        RENAME TABLE s2 TO tmp, t TO s2, tmp TO s3;
        SELECT * FROM s3;
        SELECT * FROM s2;
        CREATE TEMPORARY TABLE tt AS SELECT id FROM s3;
        SELECT * FROM tt;
        CREATE TABLE t2 (a VARCHAR(9)) SELECT n AS a FROM s3;
        SELECT * FROM t2;
        """);
  }
}

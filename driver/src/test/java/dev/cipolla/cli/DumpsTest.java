package dev.cipolla.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.testkit.OnMariaDb;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What other tools have written or made: a dump's script, and tables without transactions. */
@Tag(OnMariaDb.CONNECTOR_J)
class DumpsTest extends CommandTestBase {
  private static final String POLICY = "tables: {staff: {name: [eq], photo: []}}";

  /** Each character stands for one byte. */
  private static final String DUMP =
      """
      /*M!999999\\- enable the sandbox mode */
      -- A dump
      /*!40101 SET @OLD_CHARACTER_SET_CLIENT=@@CHARACTER_SET_CLIENT */;
      /*!50503 SET NAMES utf8mb4 */;
      /*!40103 SET @OLD_TIME_ZONE=@@TIME_ZONE */;
      /*!40103 SET TIME_ZONE='+00:00' */;
      /*!40014 SET @OLD_UNIQUE_CHECKS=@@UNIQUE_CHECKS, UNIQUE_CHECKS=0 */;
      /*!40101 SET @OLD_SQL_MODE=@@SQL_MODE, SQL_MODE='NO_AUTO_VALUE_ON_ZERO' */;
      DROP TABLE IF EXISTS `staff`;
      CREATE TABLE `staff` (
        `id` int NOT NULL AUTO_INCREMENT,
        `name` varchar(20) DEFAULT NULL,
        `photo` blob,
        `badge` blob,
        PRIMARY KEY (`id`)
      ) ENGINE=MyISAM AUTO_INCREMENT=3 DEFAULT CHARSET=utf8mb4 ROW_FORMAT=FIXED;
      LOCK TABLES `staff` WRITE;
      /*!40000 ALTER TABLE `staff` DISABLE KEYS */;
      INSERT INTO `staff` VALUES (0,'ZoÃ«; x',_binary 'ÿ\\0\\'Ã©\\nÃ',_binary 'þ;'),
      (2,'Bo','ÿØð','ÿ');
      /*!40000 ALTER TABLE `staff` ENABLE KEYS */;
      UNLOCK TABLES;
      /*!40103 SET TIME_ZONE=@OLD_TIME_ZONE */;
      /*!40101 SET SQL_MODE=@OLD_SQL_MODE */;
      /*!40101 SET CHARACTER_SET_CLIENT=@OLD_CHARACTER_SET_CLIENT */;
      """;

  @Test
  void aDumpLoadsWithItsLocksAndRawBytes() throws Exception {
    Path dump =
        Files.writeString(Path.of(terminal.file("dump.sql")), DUMP, StandardCharsets.ISO_8859_1);
    String url = terminal.database("mysql");
    Terminal.Outcome load =
        terminal.run("sql", "--db", url, "--policy", terminal.policy(POLICY), dump.toString());
    assertThat(load.code()).as(load.err()).isZero();
    assertThat(load.err()).contains("staff changes from MyISAM to InnoDB");
    assertThat(Terminal.rows(Terminal.throughDriver(url), "SELECT * FROM staff ORDER BY id"))
        .containsExactly("0|Zoë; x|ff0027c3a90ac3|fe3b", "2|Bo|ffd8f0|ff");
  }

  @Test
  void encryptGivesProtectedTablesTransactionsAndSaysSo() throws Exception {
    String plain =
        terminal.database(
            "mysql",
            "CREATE TABLE staff (id INT PRIMARY KEY, name CHAR(20), photo BINARY(1)) ENGINE=MyISAM ROW_FORMAT=FIXED COMMENT 'ENGINE=MyISAM'",
            "CREATE TABLE visits (id INT) ENGINE=MyISAM",
            "INSERT INTO staff VALUES (1, 'Ada', 'a')");
    String target = terminal.database("mysql");
    Terminal.Outcome copy =
        terminal.run(
            "encrypt", "--from", plain, "--to", target, "--policy", terminal.policy(POLICY));
    assertThat(copy.code()).as(copy.err()).isZero();
    assertThat(copy.out() + copy.err())
        .contains("staff changes from MyISAM to InnoDB")
        .doesNotContain("visits changes");
    assertThat(
            Terminal.rows(
                Terminal.throughDriver(target),
                "SELECT table_name, engine, table_comment FROM information_schema.tables WHERE table_schema = DATABASE() ORDER BY 1"))
        .containsExactly("staff|InnoDB|ENGINE=MyISAM", "visits|MyISAM|");
    assertThat(Terminal.rows(Terminal.throughDriver(target), "SELECT name FROM staff"))
        .containsExactly("Ada");
  }
}

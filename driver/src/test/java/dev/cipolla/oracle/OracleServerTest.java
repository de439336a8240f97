package dev.cipolla.oracle;

import dev.cipolla.schema.Names;
import java.net.URL;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.condition.EnabledIf;
import org.testcontainers.oracle.OracleContainer;

/**
 * The suite on a real Oracle server: the pluggable database at CIPOLLA_TEST_ORACLE_URL, with SYS's
 * password in CIPOLLA_TEST_ORACLE_PASSWORD, or a container of CIPOLLA_TEST_ORACLE_IMAGE.
 */
@EnabledIf(
    value = "hasServer",
    disabledReason = "No Oracle. Set CIPOLLA_TEST_ORACLE_URL or CIPOLLA_TEST_ORACLE_IMAGE")
class OracleServerTest extends OracleSuite {
  private static final String URL = System.getenv("CIPOLLA_TEST_ORACLE_URL");
  private static final String IMAGE = System.getenv("CIPOLLA_TEST_ORACLE_IMAGE");
  private static final List<String> USERS = new ArrayList<>();

  private static OracleContainer container;
  private static String url;
  private static Connection admin;

  static boolean hasServer() {
    return URL != null || IMAGE != null;
  }

  @BeforeAll
  static void start() throws SQLException {
    url = URL;
    String password = System.getenv("CIPOLLA_TEST_ORACLE_PASSWORD");
    if (url == null) {
      container = new OracleContainer(IMAGE).withStartupTimeout(Duration.ofMinutes(10));
      container.start();
      url = container.getJdbcUrl();
      password = container.getPassword();
    }
    admin = DriverManager.getConnection(url, "sys as sysdba", password);
  }

  @AfterAll
  static void stop() throws SQLException {
    try (OracleContainer started = container;
        Connection connection = admin) {
      for (String user : USERS) {
        dev.cipolla.dialect.Sql.execute(connection, "DROP USER " + user + " CASCADE");
      }
    }
  }

  @Override
  String newSchema() throws SQLException {
    String user = "suite_" + Names.random(10);
    String password = "P" + Names.random(20);
    try (java.sql.Statement statement = admin.createStatement()) {
      statement.execute("CREATE USER " + user + " IDENTIFIED BY " + password);
      USERS.add(user);
      statement.execute(
          "GRANT CREATE SESSION, CREATE TABLE, CREATE VIEW, CREATE SEQUENCE, CREATE PROCEDURE, CREATE TRIGGER, CREATE SYNONYM, UNLIMITED TABLESPACE TO "
              + user);
      statement.execute("GRANT EXECUTE ON DBMS_LOCK TO " + user);
    }
    return url.replaceFirst("@", user + "/" + password + "@");
  }

  @Override
  boolean isReal() {
    return true;
  }
}

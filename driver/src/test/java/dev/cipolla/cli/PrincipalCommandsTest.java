package dev.cipolla.cli;

import static dev.cipolla.cli.Terminal.rows;
import static dev.cipolla.cli.Terminal.throughDriver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PrincipalCommandsTest extends CommandTestBase {
  private final Properties ann = new Properties();
  private String url;

  @BeforeEach
  void encrypt() throws Exception {
    String plain =
        terminal.database(
            "mysql",
            "CREATE TABLE dept (id INT PRIMARY KEY)",
            "CREATE TABLE emp (dept INT, pay INT, age INT, FOREIGN KEY (dept) REFERENCES dept (id))",
            "INSERT INTO dept VALUES (1)",
            "INSERT INTO emp VALUES (1, 900, 40)");
    url = terminal.encrypted(plain, "tables: {dept: {id: [eq]}, emp: {'*': [eq]}}");
    ann.setProperty("cipolla.principal", "ann");
  }

  @Test
  void aPrincipalWithAPasswordReadsGrantedColumnsUntilTheyAreRevoked() throws SQLException {
    System.setProperty("cipolla.grantPassword", "ann's own");
    ann.setProperty("cipolla.principalPassword", "ann's own");
    assertThat(command("grant --column emp.pay --dry-run")).contains("emp.pay", "dry run");
    assertThatThrownBy(() -> asAnn("SELECT pay FROM emp")).hasMessageContaining("grants nothing");

    assertThat(command("grant --column emp.pay,EMP.dept"))
        .contains("dept.id, emp.dept (they share");
    assertThat(asAnn("SELECT pay, id FROM emp JOIN dept ON dept = id")).containsExactly("900|1");
    assertThat(terminal.succeed("audit", "--db", url)).contains("granted to  ann");
    for (String sql : List.of("SELECT * FROM emp", "SELECT pay FROM emp WHERE age = 40")) {
      assertThatThrownBy(() -> asAnn(sql)).hasMessageContaining("no key for the column emp.age");
    }

    assertThat(command("revoke --column emp.pay")).contains("rotate --db URL --column emp.pay");
    assertThatThrownBy(() -> asAnn("SELECT pay FROM emp")).hasMessageContaining("no key");
    assertThat(asAnn("SELECT id FROM dept")).containsExactly("1");
    assertThat(command("revoke")).contains("--column dept.id");
    assertThatThrownBy(() -> asAnn("SELECT id FROM dept")).hasMessageContaining("grants nothing");
  }

  @Test
  void aPrincipalWithAKeystoreCannotChangeTheCatalog() throws SQLException {
    String own = terminal.keystore("ann.p12");

    System.setProperty("cipolla.grantPassword", Terminal.PASSWORD);
    command("grant --column emp.* --principal-keystore " + own);
    ann.setProperty("cipolla.keystore", own);

    assertThat(asAnn("SELECT * FROM emp")).containsExactly("1|900|40");
    try (Connection connection = DriverManager.getConnection(throughDriver(url), ann)) {
      assertThatThrownBy(() -> connection.createStatement().execute("DROP TABLE emp"))
          .hasMessageContaining("Permission denied");
    }
    assertThat(asAnn("SELECT COUNT(*) FROM emp")).containsExactly("1");
    assertThat(terminal.fail("grant", "--db", url, "--principal", "ann", "--column", "emp.pya"))
        .contains("Did you mean emp.pay?");
    assertThat(terminal.fail("revoke", "--db", url, "--principal", "bob")).contains("no principal");
  }

  @Test
  void aGrantOutlivesRotationOfItsColumnAndOfTheMasterKey() throws SQLException {
    String own = terminal.keystore("ann.p12");
    String next = terminal.keystore("next.p12");

    System.setProperty("cipolla.grantPassword", Terminal.PASSWORD);
    System.setProperty("cipolla.newKeystorePassword", Terminal.PASSWORD);
    command("grant --column emp.pay --principal-keystore " + own);
    ann.setProperty("cipolla.keystore", own);

    terminal.succeed("rotate", "--db", url, "--column", "emp.pay");
    terminal.succeed("rotate", "--db", url, "--master", next);
    assertThat(asAnn("SELECT pay FROM emp")).containsExactly("900");
    assertThatThrownBy(() -> asAnn("SELECT age FROM emp")).hasMessageContaining("no key");
    assertThat(rows(throughDriver(url), "SELECT age FROM emp")).containsExactly("40");

    terminal.succeed("rotate", "--db", url, "--master", next, "--keystore", next);
    assertThat(terminal.fail("audit", "--db", url)).contains("does not unlock");
    terminal.succeed("audit", "--db", url, "--verify", "--keystore", next);
  }

  @Test
  void aRevokeThatIsCutOffAfterItsWriteHasSaidWhatToRotate() throws SQLException {
    System.setProperty("cipolla.grantPassword", "ann's own");
    command("grant --column emp.pay");
    try (DyingDriver driver = new DyingDriver()) {
      Terminal.Outcome cut =
          terminal.run("revoke", "--principal", "ann", "--db", driver.dieAfter(1, url));
      assertThat(cut.code()).isOne();
      assertThat(cut.out()).contains("rotate --db URL --column emp.pay");
    }
    assertThat(terminal.fail("revoke", "--principal", "ann", "--db", url))
        .contains("no principal", "rotate what that listed");
  }

  private String command(String words) {
    return terminal.succeed((words + " --principal Ann --db " + url).split(" "));
  }

  private List<String> asAnn(String sql) throws SQLException {
    return rows(throughDriver(url), ann, sql);
  }
}

package dev.cipolla.cli;

import static dev.cipolla.cli.Terminal.execute;
import static dev.cipolla.cli.Terminal.rows;
import static dev.cipolla.cli.Terminal.throughDriver;
import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.schema.Names;
import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The commands that move views and routines must keep who owns them and who may call them. */
@Tag(OnMariaDb.CONNECTOR_J)
class DefinersTest extends CommandTestBase {
  private static final String POLICY = "tables: {staff: {pay: [order]}}";
  private static final String OWNERS =
      """
      SELECT routine_name, definer, security_type, sql_mode, collation_connection
      FROM information_schema.routines WHERE routine_schema = DATABASE() UNION ALL
      SELECT table_name, definer, security_type, '', '' FROM information_schema.views WHERE table_schema = DATABASE()
      ORDER BY 1""";

  private final String owner = "owner_" + Names.random(6);
  private String plain;
  private List<String> owners;

  @BeforeEach
  void create() throws SQLException {
    plain = terminal.database("mysql", "CREATE USER " + owner);
    execute(
        plain,
        "GRANT ALL ON * TO " + owner,
        "CREATE TABLE staff (id INT PRIMARY KEY, boss VARCHAR(40), pay INT)",
        "INSERT INTO staff VALUES (1, '" + owner + "@%', 5), (2, 'other', 6)",
        "CREATE DEFINER = "
            + owner
            + " VIEW mine AS SELECT pay FROM staff WHERE boss = CURRENT_USER()",
        "SET sql_mode = 'NO_ZERO_DATE', collation_connection = 'utf8mb4_bin'",
        "CREATE DEFINER = "
            + owner
            + " PROCEDURE pays() SQL SECURITY INVOKER SELECT pay FROM staff",
        "CREATE DEFINER = " + owner + " PROCEDURE who() SELECT CURRENT_USER()",
        "GRANT EXECUTE ON PROCEDURE pays TO " + owner);
    owners = rows(plain, OWNERS);
  }

  @AfterEach
  void dropOwner() throws SQLException {
    execute(plain, "DROP USER IF EXISTS " + owner);
  }

  @Test
  void copiesKeepThem() throws Exception {
    String encrypted = terminal.encrypted(plain, POLICY);
    assertThat(rows(throughDriver(encrypted), OWNERS)).isEqualTo(owners);
    assertThat(rows(throughDriver(encrypted), "SELECT * FROM mine")).containsExactly("5");
    String back = terminal.database("mysql");
    terminal.succeed("decrypt", "--from", encrypted, "--to", back);
    assertThat(rows(back, OWNERS)).isEqualTo(owners);
  }

  @Test
  void aCopyNamesADefinerThatTheServerLacks() throws Exception {
    execute(plain, "CREATE DEFINER = nobody_" + owner + " PROCEDURE orphan() SELECT 1");
    String target = terminal.database("mysql");
    Terminal.Outcome outcome =
        terminal.run(
            "encrypt", "--from", plain, "--to", target, "--policy", terminal.policy(POLICY));
    assertThat(outcome.out() + outcome.err()).contains("definer nobody_" + owner);
  }

  @Test
  void migrationsKeepThem() throws Exception {
    List<String> grants = rows(plain, "SHOW GRANTS FOR " + owner);
    for (String policy : List.of(POLICY, "tables: {staff: {pay: plain}}")) {
      terminal.succeed("migrate", "--db", plain, "--policy", terminal.policy(policy), "--yes");
      assertThat(rows(plain, "SHOW GRANTS FOR " + owner)).isEqualTo(grants);
      assertThat(rows(throughDriver(plain), OWNERS)).isEqualTo(owners);
      assertThat(rows(throughDriver(plain), "SELECT * FROM mine")).containsExactly("5");
    }
    assertThat(rows(plain, "CALL pays()")).containsExactly("5", "6");
  }

  @Test
  void printsPhysicalGrants() throws Exception {
    String encrypted = terminal.encrypted(plain, POLICY);
    assertThat(
            terminal.succeed(
                "privileges", "--db", encrypted, "GRANT SELECT (pay) ON staff TO clerk"))
        .contains(".`cipolla_catalog` TO clerk;", "GRANT SELECT (`pay$rnd_", "`cipolla_m_");
  }

  @Test
  void anInvokersViewRunsAsTheOwnerOfWhatReadsIt() throws Exception {
    execute(
        plain,
        "CREATE SQL SECURITY INVOKER VIEW own AS SELECT pay FROM staff WHERE boss = CURRENT_USER",
        "CREATE DEFINER = " + owner + " VIEW owned AS SELECT pay FROM own",
        "CREATE DEFINER = " + owner + " PROCEDURE own_pays() SELECT pay FROM own");
    String encrypted = throughDriver(terminal.encrypted(plain, POLICY));
    for (String sql :
        List.of(
            "SELECT * FROM own",
            "SELECT * FROM owned",
            "CALL own_pays()",
            "SELECT * FROM owned UNION ALL SELECT * FROM own")) {
      assertThat(rows(encrypted, sql)).as(sql).isEqualTo(rows(plain, sql));
    }
    assertThat(rows(encrypted, "CALL own_pays()")).containsExactly("5");
  }

  @Test
  void aProcedureThatBuildsItsSqlMovesIntoTheCatalogOrFailsAnAudit() throws Exception {
    String dynamic = "CREATE PROCEDURE run_it() BEGIN PREPARE s FROM @text; EXECUTE s; END";
    String policy = terminal.policy(POLICY);
    execute(plain, dynamic);

    terminal.succeed("migrate", "--db", plain, "--policy", policy, "--yes");
    terminal.succeed("audit", "--db", plain);
    execute(
        Terminal.throughDriver(plain),
        "SET @text = 'DO 1'",
        "CALL run_it()",
        "DROP PROCEDURE run_it");
    execute(plain, dynamic);
    Terminal.Outcome audit = terminal.run("audit", "--db", plain);
    assertThat(audit.code()).isOne();
    assertThat(audit.out()).contains("FAULT", "run_it");
  }
}

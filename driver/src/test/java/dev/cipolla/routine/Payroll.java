package dev.cipolla.routine;

import static org.junit.jupiter.api.Assertions.assertAll;

import dev.cipolla.dialect.Sql;
import dev.cipolla.differential.Twins;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A small schema, plain and encrypted, on which scripts with triggers and functions are compared.
 */
final class Payroll implements AutoCloseable {
  private static final String POLICY =
      """
      tables:
        staff: {mail: [eq], name: [], pay: [order], shout: []}
        audit: {who: [], amount: []}
        teams: {budget: []}
        codes: {code: [eq], note: []}
        scratch: {name: [eq]}
      """;

  final Twins twins;

  Payroll(String options) throws SQLException {
    twins = new Twins(POLICY, options, List.of("Okonkwo", "Firth", "7310.25"));
    run(
        """
        CREATE TABLE staff (id INT AUTO_INCREMENT PRIMARY KEY, mail VARCHAR(30) UNIQUE, name VARCHAR(20) NOT NULL, pay DECIMAL(8,2) DEFAULT 10, team INT DEFAULT 1)
        CREATE TABLE audit (id INT AUTO_INCREMENT PRIMARY KEY, event VARCHAR(60), who VARCHAR(80), amount DECIMAL(10,2))
        CREATE TABLE teams (id INT PRIMARY KEY, budget DECIMAL(10,2), size INT)
        CREATE TABLE bonus (id INT AUTO_INCREMENT PRIMARY KEY, staff_id INT UNIQUE, percent INT)
        """);
  }

  /** Drops the triggers and routines, and gives the tables their first rows. */
  void reset() throws SQLException {
    for (List<String> object :
        Sql.rows(
            twins.plain(),
            "SELECT 'TRIGGER', trigger_name FROM information_schema.triggers WHERE trigger_schema = DATABASE()"
                + " UNION SELECT routine_type, routine_name FROM information_schema.routines WHERE routine_schema = DATABASE()")) {
      twins.run("DROP " + object.get(0) + " " + object.get(1));
    }
    run(
        """
        TRUNCATE staff
        TRUNCATE audit
        TRUNCATE bonus
        DELETE FROM teams
        INSERT INTO teams VALUES (1, 0, 0), (2, 0, 0)
        INSERT INTO staff (mail, name, pay, team) VALUES ('a@x', 'Okonkwo', 7310.25, 1), ('b@x', 'Ruiz', 50, 1), ('c@x', 'Abe', NULL, 2), ('d@x', 'Lund', 400, 2), ('e@x', 'Sato', 30, 1)
        """);
  }

  /**
   * Compares a script's statements, and then the tables. An indented line continues a statement.
   * One that starts with "refused: " is for the encrypted side alone.
   */
  void check(String script) {
    run(
        script
            + "SELECT * FROM staff\nSELECT * FROM audit\nSELECT * FROM teams\nSELECT * FROM bonus\n");
  }

  void run(String script) {
    assertAll(
        Stream.of(script.strip().split("\n(?! )"))
            .map(
                sql ->
                    () -> {
                      if (sql.startsWith("refused: ")) {
                        twins.refused(sql.substring("refused: ".length()));
                      } else {
                        twins.run(sql);
                      }
                    }));
  }

  @Override
  public void close() throws SQLException {
    twins.close();
  }
}

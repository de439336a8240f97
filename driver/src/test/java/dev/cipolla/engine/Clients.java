package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import java.sql.SQLException;
import java.util.List;

/** A protected table and a plain one, for tests of the statements around queries. */
final class Clients {
  private Clients() {}

  static Twins open(String options) throws SQLException {
    Twins twins =
        new Twins(
            "tables: {clients: {name: [eq], owed: [order], since: []}}",
            options,
            List.of("Quillfeather", "Marrowby"));
    run(
        twins,
        """
        CREATE TABLE clients (id INT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(60) NOT NULL, owed DECIMAL(9,2) DEFAULT 0, since DATE, region CHAR(2))
        INSERT INTO clients (name, owed, since, region) VALUES ('Quillfeather', 120.50, '2021-03-04', 'no'), ('Marrowby', 80, '2019-11-30', 'at'), ('Oakhollow', 990, NULL, 'at'), ('Fennimore', 5, '2024-02-29', 'no')
        CREATE TABLE regions (code CHAR(2) PRIMARY KEY, title VARCHAR(30), n INT DEFAULT 0)
        INSERT INTO regions (code, title) VALUES ('no', 'Norway'), ('at', 'Austria')
        """);
    return twins;
  }

  /** Each line is a statement for {@link Twins#run}, or one that is refused after "refused: ". */
  static void run(Twins twins, String script) {
    for (String line : script.lines().toList()) {
      if (line.startsWith("refused: ")) {
        twins.refused(line.substring("refused: ".length()));
      } else {
        twins.run(line);
      }
    }
  }

  /** Runs a script on tables of its own, and compares them afterwards. */
  static void check(String options, String script) throws SQLException {
    try (Twins twins = open(options)) {
      run(twins, script);
      twins.run("SELECT * FROM clients", "SELECT * FROM regions");
    }
  }

  static void check(String script) throws SQLException {
    check("", script);
  }
}

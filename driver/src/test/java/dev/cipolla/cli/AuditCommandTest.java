package dev.cipolla.cli;

import static dev.cipolla.cli.Terminal.execute;
import static dev.cipolla.cli.Terminal.rows;
import static dev.cipolla.cli.Terminal.throughDriver;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;

class AuditCommandTest extends CommandTestBase {
  private String encrypted(String kind, String pay) throws Exception {
    String plain =
        terminal.database(
            kind,
            "CREATE TABLE emp (id INT PRIMARY KEY, grade INT, pay INT, name VARCHAR(20))"
                + (kind.equals("h2") ? "" : " COLLATE utf8mb4_bin"),
            "INSERT INTO emp VALUES (1, 5, 900, 'Quintus'), (2, 5, 100, 'Livia'), (3, 5, 300, NULL), (4, 6, 200, 'Gaius')");
    return terminal.encrypted(
        plain, "tables: {emp: {grade: [eq], pay: " + pay + ", name: [sealed-eq, search]}}");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mysql", "h2"})
  void measuresExposureWithoutPrintingAValue(String kind) throws Exception {
    String url = encrypted(kind, "[order]");
    assertThat(terminal.succeed("audit", "--db", url, "--verify"))
        .containsIgnoringCase("emp.id: plain")
        .contains("RND, RND(DET), SEARCH")
        .contains("100% of 4 values (2 distinct) can be told by their counts: HIGH")
        .contains("25% of 4 values (4 distinct)")
        .contains("44% of the possible values")
        .contains("Verified 24 cells: 0 damaged")
        .doesNotContain("Quintus", "900");

    Terminal.Outcome strict = terminal.run("audit", "--db", url, "--json", "--strict");
    assertThat(strict.code()).isEqualTo(3);
    Map<?, ?> json =
        (Map<?, ?>) new Load(LoadSettings.builder().build()).loadFromString(strict.out());
    Map<?, ?> pay = (Map<?, ?>) ((List<?>) json.get("columns")).get(2);
    assertThat(pay.get("policy")).isEqualTo(List.of("order"));
    assertThat(((Map<?, ?>) pay.get("exposure")).get("sorting")).isEqualTo(4 / 9.0);
  }

  @Test
  void findsEveryFlippedTruncatedClearedOrMovedCell() throws Exception {
    String url = encrypted("mysql", "[order, sum]");
    List<String> cells =
        rows(
            url,
            "SELECT column_name FROM information_schema.columns WHERE table_schema = DATABASE() AND table_name = 'emp' AND column_name LIKE '%$%' ORDER BY ordinal_position");
    assertThat(cells).hasSize(7);
    for (String name : cells) {
      String cell = "`" + name + "`";
      String other = "`" + cells.get(name.equals(cells.get(0)) ? 1 : 0) + "`";
      String original = rows(url, "SELECT HEX(" + cell + ") FROM emp WHERE id = 1").get(0);
      String flipped = (original.startsWith("0") ? "1" : "0") + original.substring(1);
      for (String damage :
          List.of(
              "X'" + flipped + "'",
              // A BINARY column would pad zeros that are cut off back on.
              "LEFT(" + cell + ", LENGTH(TRIM(TRAILING X'00' FROM " + cell + ")) - 3)",
              other,
              "NULL")) {
        if (damage.equals("NULL") && name.startsWith("grade")) {
          // It is the value's only cell, so this is the same as a NULL that the application stored.
          continue;
        }
        execute(
            url, "SET sql_mode = ''", "UPDATE emp SET " + cell + " = " + damage + " WHERE id = 1");
        Terminal.Outcome outcome = terminal.run("audit", "--db", url, "--verify");
        assertThat(outcome.code()).as(damage).isOne();
        assertThat(outcome.out())
            .contains("DAMAGED: emp." + name.split("\\$")[0], "WHERE `id` = 1");
        if (!damage.equals("NULL") && name.matches("grade.*|.*\\$rnd.*")) {
          assertThatThrownBy(() -> rows(throughDriver(url), "SELECT * FROM emp"))
              .hasMessageContaining("fails authentication");
        }
        execute(url, "UPDATE emp SET " + cell + " = X'" + original + "' WHERE id = 1");
      }
    }
    terminal.succeed("audit", "--db", url, "--verify");
  }

  @Test
  void anEditedOrDeletedCatalogIsAnError() throws Exception {
    String url = encrypted("mysql", "[]");
    String copy = terminal.database("mysql");
    String database = rows(url, "SELECT DATABASE()").get(0);
    for (String table : List.of("emp", "cipolla_catalog")) {
      execute(
          copy,
          "CREATE TABLE " + table + " LIKE " + database + "." + table,
          "INSERT INTO " + table + " SELECT * FROM " + database + "." + table);
    }
    execute(copy, "UPDATE cipolla_catalog SET sealed = CONCAT(sealed, 'x')");
    assertThat(terminal.fail("audit", "--db", copy)).contains("The catalog fails authentication");
    execute(copy, "DELETE FROM cipolla_catalog");
    assertThat(terminal.fail("audit", "--db", copy)).containsIgnoringCase("catalog");
    assertThatThrownBy(() -> rows(throughDriver(copy), "SELECT * FROM emp"))
        .isInstanceOf(SQLException.class);
  }
}

package dev.cipolla.admin;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.databases.mysql.MySqlLanguage;
import dev.cipolla.sql.Syntax;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SqlScriptTest {
  private static final Syntax MYSQL = new Syntax(new MySqlLanguage(), 80402, false, true, false);

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void cutsAScriptAsTheMysqlClientDoes(String lineEnd) {
    String script =
        """
        -- it's a comment;
        SELECT 1; SELECT ';
        DELIMITER x
        ';
        CREATE PROCEDURE p() BEGIN
          SELECT 2;
        END; -- done
        DELIMITER $$
        CREATE PROCEDURE q() BEGIN SELECT '$$
        '; END$$
        delimiter ;

        SELECT 3""";
    List<String> found =
        SqlScript.split(script.replace("\n", lineEnd), MYSQL).stream()
            .map(entry -> entry.line() + " " + entry.sql())
            .toList();
    assertEquals(
        List.of(
            "2 SELECT 1",
            "2 SELECT ';\nDELIMITER x\n'",
            "5 CREATE PROCEDURE p() BEGIN\n  SELECT 2;\nEND",
            "9 CREATE PROCEDURE q() BEGIN SELECT '$$\n'; END",
            "13 SELECT 3"),
        found);
  }
}

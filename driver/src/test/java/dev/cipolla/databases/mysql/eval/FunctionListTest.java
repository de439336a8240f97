package dev.cipolla.databases.mysql.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.databases.mysql.MySqlLanguage;
import dev.cipolla.dialect.Sql;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.sql.Syntax;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.value.Collations;
import dev.cipolla.value.SqlType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/**
 * Holds the manual's list of the functions that are not computed against the server's reference.
 */
class FunctionListTest {
  /** Spatial functions, and those of the enterprise edition and of the data dictionary. */
  private static final String LEFT_OUT_BY_KIND =
      "Geom.*|.*Property Functions|WK[BT].*|Enterprise.*|Internal.*|Loadable.*|MBR";

  /** What the parser or the planner reads as something other than a function. */
  private static final Set<String> GRAMMAR =
      Set.of(
          "ADDDATE",
          "SUBDATE",
          "POSITION",
          "MATCH",
          "SOUNDS",
          "MEMBER",
          "JSON_TABLE",
          "VALUES",
          "GROUPING",
          "IS",
          "ASSIGN",
          "ROW_NUMBER",
          "RANK",
          "DENSE_RANK",
          "NTILE",
          "PERCENT_RANK",
          "CUME_DIST",
          "LAG",
          "LEAD",
          "FIRST_VALUE",
          "LAST_VALUE",
          "NTH_VALUE");

  @Test
  void eachFunctionIsComputedOrListedWithItsReason() throws SQLException, IOException {
    Syntax syntax = new MySqlLanguage().standard(80_400);
    Semantics semantics =
        new MySqlSemantics(
            new Environment(syntax, Set.of(), "utf8mb4_bin", 4, 1024),
            name -> Collations.builtIn(name).orElseThrow());
    Set<String> computed = MySqlSemantics.functions().names();
    Set<String> missing = new TreeSet<>();
    try (Connection connection = DriverManager.getConnection(MySqlServer.shared().url())) {
      List<String> topics =
          Sql.column(
              connection,
              "SELECT REGEXP_SUBSTR(t.name, '^[A-Z][A-Z0-9_]*') n FROM mysql.help_topic t JOIN mysql.help_category c USING (help_category_id)"
                  + " WHERE c.name REGEXP 'Function|Operator|XML|GTID' AND c.name NOT REGEXP ? HAVING n NOT REGEXP '^(ST_|MBR)'",
              "^(" + LEFT_OUT_BY_KIND + ")$");
      assertTrue(topics.size() > 250, "the server has no help tables");
      for (String name : topics) {
        List<SqlType> arguments =
            Collections.nCopies(name.endsWith("OBJECTAGG") ? 2 : 1, SqlType.BIGINT);
        if (!computed.contains(name)
            && !GRAMMAR.contains(name)
            && semantics.aggregate(name, arguments, null).isEmpty()) {
          missing.add(name);
        }
      }
    }
    String page = Files.readString(Path.of("../docs/functions.md"));
    String table = page.split("### Not computed\n")[1].split("\n#")[0];
    Set<String> listed = new TreeSet<>();
    for (String row : table.lines().filter(line -> line.startsWith("| `")).toList()) {
      Pattern.compile("`([A-Z0-9_]+)`")
          .matcher(row.split("\\|")[1])
          .results()
          .forEach(name -> listed.add(name.group(1)));
    }
    assertEquals(listed, missing);
  }
}

package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Sql;
import dev.cipolla.eval.Environment;
import dev.cipolla.sql.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Reads the session variables that change what a statement gives, all in one query. */
final class MySqlSettings {
  /** The bytes of a letter show whether the client writes UTF-8, whatever the server was told. */
  private static final String RECODES =
      "((_binary'é' = x'C3A9') <> (LEFT(@@character_set_client, 4) = _utf8mb3'utf8') AND _binary'é' <> x'3F'"
          + " OR IFNULL(@@character_set_results, _utf8mb3'utf8mb4') NOT IN (_utf8mb3'utf8mb4', @@character_set_client))";

  /** What a stored program can change for its caller. The server puts sql_mode back. */
  private static final List<String> LASTING =
      List.of(
          "time_zone",
          "div_precision_increment",
          "group_concat_max_len",
          "default_week_format",
          "max_recursive_iterations",
          "cte_max_recursion_depth",
          "max_sort_length",
          "lc_time_names",
          "sql_select_limit",
          "sql_safe_updates",
          "sql_auto_is_null",
          "explicit_defaults_for_timestamp",
          "default_regex_flags",
          "check_constraint_checks",
          "windowing_use_high_precision",
          "default_collation_for_utf8mb4",
          "block_encryption_mode",
          "collation_connection",
          "character_set_");

  private MySqlSettings() {}

  /**
   * Whether a function or trigger of this database names such a variable, or calls a procedure that
   * may.
   */
  static boolean areSetByPrograms(Connection raw) throws SQLException {
    boolean calls = false;
    boolean procedureSets = false;
    for (List<String> program :
        Sql.rows(
            raw,
            "SELECT routine_type = 'PROCEDURE', routine_definition FROM information_schema.routines WHERE routine_schema = DATABASE()"
                + " UNION ALL SELECT 0, action_statement FROM information_schema.triggers WHERE trigger_schema = DATABASE() LIMIT 1000000")) {
      String body = program.get(1).toLowerCase(Locale.ROOT);
      boolean sets = LASTING.stream().anyMatch(body::contains);
      if (program.get(0).equals("1")) {
        procedureSets |= sets;
      } else if (sets) {
        return true;
      } else {
        calls |= body.contains("call");
      }
    }
    return calls && procedureSets;
  }

  static Environment read(Connection raw, Syntax server) throws SQLException {
    boolean mariaDb = MySqlFamily.isMariaDb(server);
    List<String> values =
        List.of(
            "@@sql_mode",
            "@@collation_connection",
            "@@div_precision_increment",
            "LEAST(@@group_concat_max_len, 2147483647)",
            "@@default_week_format",
            mariaDb ? "LEAST(@@max_recursive_iterations, 2147483647)" : "@@cte_max_recursion_depth",
            "@@max_sort_length",
            "@@max_allowed_packet");
    Map<String, String> switches = switches(mariaDb);
    Map<String, String> asked = variables(mariaDb);
    List<String> row =
        Sql.rows(
                raw,
                "SELECT "
                    + String.join(", ", values)
                    + ", "
                    + String.join(", ", switches.values())
                    + ", "
                    + String.join(", ", asked.values())
                    + " LIMIT 1")
            .get(0);
    Set<String> modes = new HashSet<>(List.of(row.get(0).split(",")));
    modes.remove("");
    int column = values.size();
    for (String mode : switches.keySet()) {
      if (row.get(column++).equals("1")) {
        modes.add(mode);
      }
    }
    Map<String, String> variables = new HashMap<>();
    for (String name : asked.keySet()) {
      variables.put(name, row.get(column++));
    }
    return new Environment(
        new Syntax(
            server.language(),
            server.version(),
            modes.contains("ANSI_QUOTES"),
            !modes.contains("NO_BACKSLASH_ESCAPES"),
            modes.contains("PIPES_AS_CONCAT")),
        Set.copyOf(modes),
        row.get(1),
        Integer.parseInt(row.get(2)),
        Long.parseLong(row.get(3)),
        Integer.parseInt(row.get(4)),
        new Environment.Limits(
            Long.parseLong(row.get(5)),
            mariaDb,
            Long.parseLong(row.get(6)),
            Long.parseLong(row.get(7))),
        Map.copyOf(variables));
  }

  /** The further modes, each with the condition under which it holds. */
  private static Map<String, String> switches(boolean mariaDb) {
    Map<String, String> switches = new LinkedHashMap<>();
    switches.put("LC_TIME_NAMES", "@@lc_time_names <> _utf8mb3'en_US'");
    switches.put("SQL_SELECT_LIMIT", "@@sql_select_limit < 2147483647");
    switches.put("SQL_SAFE_UPDATES", "@@sql_safe_updates <> 0");
    switches.put(Environment.AUTO_IS_NULL, "@@sql_auto_is_null <> 0");
    switches.put(Environment.NULL_IS_NOW, mariaDb ? "1" : "@@explicit_defaults_for_timestamp = 0");
    switches.put(Environment.RECODED, RECODES);
    if (mariaDb) {
      switches.put(Environment.REGEX_FLAGS, "LENGTH(@@default_regex_flags) > 0");
      switches.put(Environment.NO_CHECKS, "@@check_constraint_checks = 0");
    } else {
      switches.put(Environment.ROUGH_WINDOWS, "@@windowing_use_high_precision = 0");
      switches.put(
          Environment.OTHER_UTF8MB4,
          "@@default_collation_for_utf8mb4 <> _utf8mb3'utf8mb4_0900_ai_ci'");
    }
    return switches;
  }

  /** What single functions depend on, each with the expression that gives it. */
  private static Map<String, String> variables(boolean mariaDb) {
    Map<String, String> variables = new LinkedHashMap<>();
    String own = mariaDb ? "collation_database" : "block_encryption_mode";
    variables.put(own, "@@" + own);
    variables.put("time_zone", "IF(@@time_zone = _utf8mb3'SYSTEM', @@time_zone, _utf8mb3'')");
    variables.put(
        "full-text settings",
        "CONCAT_WS(_utf8mb3',', @@innodb_ft_min_token_size, @@innodb_ft_max_token_size, @@innodb_ft_enable_stopword, NULLIF(LENGTH(@@innodb_ft_server_stopword_table), 0), NULLIF(LENGTH(@@innodb_ft_user_stopword_table), 0))");
    for (String set : mariaDb ? List.of("utf8mb4", "utf8mb3") : List.<String>of()) {
      variables.put(set, "COLLATION(CONVERT(1 USING " + set + "))");
    }
    variables.put(
        "time zone tables",
        "CONVERT_TZ(20000101, _utf8mb3'Europe/Rome', _utf8mb3'UTC') IS NOT NULL");
    return variables;
  }
}

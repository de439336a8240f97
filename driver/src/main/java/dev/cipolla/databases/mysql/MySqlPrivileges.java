package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Sql;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what MySQL or MariaDB hides from a user without an error, for want of a privilege. */
final class MySqlPrivileges {
  private static final Pattern LINE =
      Pattern.compile("(?s)(GRANT|REVOKE) (.+?) ON (\\*|[`\"](.+)[`\"]|\\w+)\\.\\* (?:TO|FROM) .*");

  private MySqlPrivileges() {}

  /** The privileges on the whole database that are missing, each with what it would show. */
  static Map<String, String> missing(Connection raw, String database) throws SQLException {
    Set<String> held = new HashSet<>();
    boolean readsEverything = false;
    // This lists the privileges of the session's roles too, and a partial revoke after its grant.
    for (String line : Sql.column(raw, "SHOW GRANTS")) {
      Matcher grant = LINE.matcher(line);
      if (grant.matches()) {
        boolean global = grant.group(3).equals("*");
        List<String> privileges = List.of(grant.group(2).split(", ?"));
        readsEverything |= global && privileges.contains("SELECT");
        if (global || fits(database, grant.group(grant.group(4) == null ? 3 : 4))) {
          privileges.forEach(grant.group(1).equals("GRANT") ? held::add : held::remove);
        }
      }
    }
    Map<String, String> missing = new LinkedHashMap<>();
    if (!held.contains("ALL PRIVILEGES")) {
      missing.put("SELECT", "tables");
      missing.put("TRIGGER", "triggers");
      missing.put("EVENT", "events");
      if (!readsEverything
          && Stream.of("ALTER ROUTINE", "CREATE ROUTINE", "SHOW_ROUTINE")
              .noneMatch(held::contains)) {
        missing.put("EXECUTE", "routines");
      }
      missing.keySet().removeAll(held);
    }
    return missing;
  }

  /** A grant names its databases as LIKE does. */
  private static boolean fits(String database, String pattern) {
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < pattern.length(); i++) {
      char c = pattern.charAt(i);
      if (c == '\\' && i + 1 < pattern.length()) {
        regex.append(Pattern.quote(String.valueOf(pattern.charAt(++i))));
      } else {
        regex.append(c == '%' ? ".*" : c == '_' ? "." : Pattern.quote(String.valueOf(c)));
      }
    }
    return database.matches(regex.toString());
  }
}

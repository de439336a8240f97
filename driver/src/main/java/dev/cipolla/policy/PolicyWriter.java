package dev.cipolla.policy;

import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Writes a policy as people would. */
final class PolicyWriter {
  private static final Pattern BARE = Pattern.compile("(?!null$)[a-z_][a-z0-9_.]*");

  private PolicyWriter() {}

  static String write(Policy policy) {
    StringBuilder out = new StringBuilder(policy.tables().isEmpty() ? "tables: {}\n" : "tables:\n");
    policy
        .tables()
        .forEach(
            (table, rules) -> {
              out.append(key("  ", table)).append(rules.isEmpty() ? ": {}\n" : ":\n");
              rules.forEach(
                  (column, rule) ->
                      out.append(key("    ", column)).append(": ").append(rule).append('\n'));
            });
    if (!policy.joins().isEmpty()) {
      out.append("joins:\n");
      for (List<ColumnName> group : policy.joins()) {
        List<String> names = group.stream().map(name -> quote(name.toString())).toList();
        out.append("  - ").append(names).append('\n');
      }
    }
    return out.toString();
  }

  /** YAML reads a key of more than 1,024 characters only after a question mark. */
  private static String key(String indent, String name) {
    String quoted = quote(name);
    return indent + (quoted.length() < 1000 ? quoted : "? " + quoted + "\n" + indent);
  }

  private static String quote(String name) {
    if (BARE.matcher(name).matches()) {
      return name;
    }
    StringBuilder quoted = new StringBuilder("\"");
    for (int c : name.codePoints().toArray()) {
      if (Character.isLetterOrDigit(c) || c >= ' ' && c <= '~' && c != '"' && c != '\\') {
        quoted.appendCodePoint(c);
      } else {
        quoted.append(String.format(Locale.ROOT, "\\U%08x", c));
      }
    }
    return quoted.append('"').toString();
  }
}

package dev.cipolla.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes an {@link Expr.Call} back as SQL. */
public final class CallWriter {
  private CallWriter() {}

  /**
   * Takes arguments that are safe as operands, and gives text that is one too. Each argument is
   * written once and in order, but for the two of TRIM, which change places.
   */
  public static String write(
      String name, @Nullable String option, List<String> arguments, Syntax syntax) {
    String own = syntax.language().write(name, option, arguments);
    if (own != null) {
      return own;
    }
    String first = arguments.isEmpty() ? "" : arguments.get(0);
    List<String> rest = arguments.isEmpty() ? arguments : arguments.subList(1, arguments.size());
    return switch (name) {
      case "AND", "OR", "XOR", "=", "<>", "<", "<=", ">", ">=" -> infix(name, arguments);
      case "+", "-", "*", "/", "%", "DIV", "&", "|", "^", "<<", ">>", "||", "REGEXP" ->
          infix(name, arguments);
      case Op.SAME -> infix("IS NOT DISTINCT FROM", arguments);
      case Op.NOT, "~" -> "(" + name + " " + first + ")";
      case Op.NEGATE -> "(- " + first + ")";
      case Op.IS_NULL, "IS TRUE", "IS FALSE" -> "(" + first + " " + name + ")";

      case Op.BETWEEN -> "(" + first + " BETWEEN " + String.join(" AND ", rest) + ")";
      case Op.IN, "MEMBER OF" -> "(" + first + " " + call(name + " ", rest) + ")";
      case Op.LIKE -> {
        String escape = option == null ? "" : " ESCAPE " + quote(option, syntax);
        yield "(" + String.join(" LIKE ", arguments) + escape + ")";
      }
      case Op.CASE -> choice("", arguments);
      case Op.CASE_OF -> choice(" " + first, rest);
      case "COLLATE" -> "(" + first + " COLLATE " + option + ")";
      case "CAST" -> "CAST(" + first + " AS " + option + ")";
      case "EXTRACT" -> "EXTRACT(" + option + " FROM " + first + ")";
      case "NEXT VALUE FOR" -> "(NEXT VALUE FOR " + option + ")";
      case "TRIM" -> {
        String side = option == null ? "BOTH" : option;
        yield "TRIM(" + side + (rest.isEmpty() ? "" : " " + rest.get(0)) + " FROM " + first + ")";
      }
      case "DATE_ADD", "DATE_SUB" ->
          shift(name, first, "CAST(" + rest.get(0) + " AS INTERVAL " + option + "(18))");
      case "JSON_VALUE" -> {
        StringBuilder sql =
            new StringBuilder(
                String.join(", ", arguments.subList(0, Math.min(2, arguments.size()))));
        int next = 2;
        for (String word : option == null ? List.<String>of() : List.of(option.split(" "))) {
          sql.append(' ')
              .append(word.equals(JsonParser.DEFAULT_VALUE) ? arguments.get(next++) : word);
        }
        yield name + "(" + sql + ")";
      }
      case "MATCH" -> {
        int last = arguments.size() - 1;
        String against = arguments.get(last) + (option == null ? "" : " " + option);
        yield "(" + call(name, arguments.subList(0, last)) + " AGAINST (" + against + "))";
      }
      default -> function(name, option, arguments, syntax);
    };
  }

  /** A string literal for this syntax. */
  public static String quote(String text, Syntax syntax) {
    String escaped = syntax.backslashEscapes() ? text.replace("\\", "\\\\") : text;
    return "'" + escaped.replace("'", "''") + "'";
  }

  private static String function(
      String name, @Nullable String option, List<String> arguments, Syntax syntax) {
    String list = String.join(", ", arguments);
    if (option != null) {
      boolean charset = name.equals("CONVERT") || name.equals("CHAR");
      return name + "(" + (charset ? list + " USING " + option : option + ", " + list) + ")";
    }
    boolean bare =
        arguments.isEmpty()
            && FunctionParser.BARE.contains(name)
            && Keywords.isReserved(name, syntax.language());
    return bare ? name : name + "(" + list + ")";
  }

  /** DATE_ADD or DATE_SUB as arithmetic with an interval. */
  public static String shift(String name, String date, String interval) {
    return infix(name.equals("DATE_ADD") ? "+" : "-", List.of(date, interval));
  }

  private static String choice(String operand, List<String> branches) {
    StringBuilder sql = new StringBuilder("(CASE").append(operand);
    for (int i = 0; i + 1 < branches.size(); i += 2) {
      sql.append(" WHEN ").append(branches.get(i)).append(" THEN ").append(branches.get(i + 1));
    }
    return sql.append(" ELSE ")
        .append(branches.get(branches.size() - 1))
        .append(" END)")
        .toString();
  }

  public static String infix(String operator, List<String> arguments) {
    return "(" + String.join(" " + operator + " ", arguments) + ")";
  }

  public static String call(String name, List<String> arguments) {
    return name + "(" + String.join(", ", arguments) + ")";
  }
}

package dev.cipolla.sql;

import dev.cipolla.sql.Syntax.Flavor;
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
    boolean oracle = syntax.flavor() == Flavor.ORACLE;
    String first = arguments.isEmpty() ? "" : arguments.get(0);
    List<String> rest = arguments.isEmpty() ? arguments : arguments.subList(1, arguments.size());
    return switch (name) {
      case "AND", "OR", "XOR", "=", "<>", "<", "<=", ">", ">=" -> infix(name, arguments);
      case "+", "-", "*", "/", "DIV", "&", "|", "^", "<<", ">>", "||", "REGEXP" ->
          infix(name, arguments);
      case "%" -> oracle ? call("MOD", arguments) : infix(name, arguments);
      case Op.SAME ->
          oracle
              ? "(DECODE(" + String.join(", ", arguments) + ", 1, 0) = 1)"
              : infix(syntax.isMySql() ? name : "IS NOT DISTINCT FROM", arguments);
      case Op.NOT, "~" -> "(" + name + " " + first + ")";
      case Op.NEGATE -> "(- " + first + ")";
      case Op.IS_NULL -> "(" + first + " " + name + ")";
      case "IS TRUE", "IS FALSE" ->
          oracle
              ? "(CASE WHEN "
                  + (name.equals("IS TRUE") ? "" : "NOT ")
                  + first
                  + " THEN 1 ELSE 0 END = 1)"
              : "(" + first + " " + name + ")";
      case "NEXTVAL", "CURRVAL" ->
          oracle && option != null
              ? option + "." + name
              : function(name, option, arguments, syntax);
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
      case "DATE_ADD", "DATE_SUB" -> shift(name, first, rest.get(0), option, syntax);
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
            && Keywords.isReserved(name, syntax.flavor());
    return bare ? name : name + "(" + list + ")";
  }

  private static String shift(
      String name, String date, String amount, @Nullable String unit, Syntax syntax) {
    if (syntax.isMySql()) {
      return name + "(" + date + ", INTERVAL " + amount + " " + unit + ")";
    }
    String interval = "CAST(" + amount + " AS INTERVAL " + unit + "(18))";
    if (syntax.flavor() == Flavor.ORACLE) {
      boolean months = "YEAR".equals(unit) || "MONTH".equals(unit);
      interval = (months ? "NUMTOYMINTERVAL(" : "NUMTODSINTERVAL(") + amount + ", '" + unit + "')";
    }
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

  private static String infix(String operator, List<String> arguments) {
    return "(" + String.join(" " + operator + " ", arguments) + ")";
  }

  private static String call(String name, List<String> arguments) {
    return name + "(" + String.join(", ", arguments) + ")";
  }
}

package dev.cipolla.routine;

import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Reads the statements of a routine that are kept as text, because the engine routes them when they
 * run.
 */
final class VerbatimParser {
  private static final Set<String> BEFORE_OTHER_NAMES =
      Set.of(".", "AS", "FROM", "JOIN", "PREPARE", "EXECUTE");

  /** A routine has a mode of its own, and the driver keeps its writes in a transaction. */
  private static final Pattern FIXED_SETTING =
      Pattern.compile(
          "(?i)(@@(\\w+\\.)?)?(sql_mode|autocommit|names|password|transaction|statement|role|character|charset)");

  private VerbatimParser() {}

  /** DDL on tables, up to its semicolon. */
  static Step definition(Tokens in, Scope scope) throws SQLException {
    int start = in.position();
    boolean truncates = in.next().is("TRUNCATE");
    in.accept("OR", "REPLACE");
    boolean temporary = in.accept("TEMPORARY");
    in.acceptAny("UNIQUE", "FULLTEXT");
    if (!truncates && !in.acceptAny("TABLE", "TABLES", "INDEX", "VIEW")) {
      throw in.unsupported("a routine that defines anything but tables, indexes and views");
    }
    while (!in.at("SELECT") && !in.at(";") && !in.atEnd()) {
      in.next();
    }
    return verbatim(
        temporary ? Step.Verbatim.Kind.TEMPORARY_TABLE : Step.Verbatim.Kind.DEFINITION,
        in,
        start,
        scope,
        ";");
  }

  /** PREPARE, EXECUTE or DEALLOCATE. */
  static Step dynamic(Tokens in, Scope scope) {
    int start = in.position();
    in.next();
    if (in.peek(1).is("FROM")) {
      in.seek(start + 3);
    }
    return verbatim(Step.Verbatim.Kind.DYNAMIC, in, start, scope, ";");
  }

  /** One item of a SET that is for a system variable. */
  static Step setting(Tokens in, Scope scope) throws SQLException {
    int start = in.position();
    in.acceptAny("SESSION", "LOCAL");
    if (FIXED_SETTING.matcher(in.peek().text()).matches()
        || !(in.peek(1).is("=") || in.peek(1).is(":="))) {
      throw in.unsupported("a routine's SET of " + in.peek());
    }
    in.next();
    Step.Verbatim item = verbatim(Step.Verbatim.Kind.SETTING, in, start, scope, ";", ",");
    return new Step.Verbatim(item.kind(), "SET " + item.sql(), item.carriers());
  }

  /** The statement from {@code start} on. From the present token on, it may name variables. */
  private static Step.Verbatim verbatim(
      Step.Verbatim.Kind kind, Tokens in, int start, Scope scope, String... stops) {
    int first = in.position();
    in.seek(start);
    in.until(stops);
    Map<String, Target.Local> carriers = new LinkedHashMap<>();
    StringBuilder sql = new StringBuilder();
    int copied = start;
    boolean inSelectList = false;
    for (int i = first, depth = 0; i < in.position(); i++) {
      Token token = in.get(i);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      inSelectList =
          depth == 0 && (token.is("SELECT") || token.is("FROM"))
              ? token.is("SELECT")
              : inSelectList;
      Target.Local variable = token.isName() ? scope.variables.get(Scope.fold(token.text())) : null;
      Token before = in.get(i - 1);
      Token after = in.get(i + 1);
      if (variable == null
          || after.is(".")
          || after.is("(")
          || (i > first && BEFORE_OTHER_NAMES.contains(before.key()))
          || (i == start + 1 && before.is("EXECUTE"))) {
        continue;
      }
      String carrier = VariableName.of("@cipolla_variable_" + carriers.size());
      carriers.put(carrier, variable);
      sql.append(in.source(copied, i)).append(' ').append(carrier).append(' ');
      copied = i + 1;
      if (inSelectList
          && depth == 0
          && (before.is("SELECT") || before.is(","))
          && (after.is(",") || after.is("FROM") || copied == in.position())) {
        sql.append("AS ").append(SqlText.name(variable.name(), in.syntax())).append(' ');
      }
    }
    return new Step.Verbatim(
        kind, sql.append(in.source(copied, in.position())).toString(), carriers);
  }
}

package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Token;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The names that one block of a procedure can use. */
public final class Scope {
  public final Map<String, Target.Local> variables = new HashMap<>();
  final Map<String, Step.DeclaredCursor> cursors = new HashMap<>();
  public final Map<String, Step.Condition> conditions = new HashMap<>();
  public final Map<String, Step.Label> labels = new HashMap<>();
  final Set<Step.Label> loops = new HashSet<>();
  private final Set<String> ownVariables = new HashSet<>();

  public Scope nested() {
    Scope inner = new Scope();
    inner.variables.putAll(variables);
    inner.cursors.putAll(cursors);
    inner.conditions.putAll(conditions);
    inner.labels.putAll(labels);
    inner.loops.addAll(loops);
    return inner;
  }

  public Target.Local declare(String name, SqlType type) throws SQLException {
    Target.Local variable = new Target.Local(name, type);
    if (!ownVariables.add(fold(name))) {
      throw Fault.DUPLICATE_VARIABLE.error("Duplicate variable: " + name);
    }
    variables.put(fold(name), variable);
    return variable;
  }

  public Target target(Token token) throws SQLException {
    if (token.kind() == Token.Kind.VARIABLE && !token.text().startsWith("@@")) {
      return new Target.OnServer(token.text());
    }
    Target.Local variable = token.isName() ? variables.get(fold(token.text())) : null;
    if (variable == null) {
      throw Errors.refusal(
          "an assignment to an undeclared variable in a routine on protected tables",
          "Declare the variable.");
    }
    return variable;
  }

  Step.DeclaredCursor cursor(String name) throws SQLException {
    return find(cursors, name, Fault.UNKNOWN_CURSOR, "Undefined CURSOR: ");
  }

  Step.Condition condition(String name) throws SQLException {
    return find(conditions, name, Fault.UNKNOWN_CONDITION, "Undefined CONDITION: ");
  }

  Step.Jump jump(String name, boolean iterate) throws SQLException {
    Step.Label label = labels.get(fold(name));
    if (label == null || (iterate && !loops.contains(label))) {
      String verb = iterate ? "ITERATE" : "LEAVE";
      throw Fault.UNKNOWN_LABEL.error(verb + " with no matching label: " + name);
    }
    return new Step.Jump(label, iterate);
  }

  public Sql sql(Statement statement) {
    return new Sql(statement, Map.copyOf(variables));
  }

  public Sql expression(Expr expression) {
    return Sql.of(expression, Map.copyOf(variables));
  }

  /** The variables that these lower-case words name, and those that stand for functions. */
  Map<String, Target.Local> variablesAmong(Set<String> words) {
    Map<String, Target.Local> named = new HashMap<>(variables);
    named.keySet().removeIf(name -> !words.contains(name) && !name.endsWith("()"));
    return Map.copyOf(named);
  }

  private static <T> T find(Map<String, T> names, String name, Fault missing, String message)
      throws SQLException {
    T found = names.get(fold(name));
    if (found == null) {
      throw missing.error(message + name);
    }
    return found;
  }

  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}

package dev.cipolla.engine;

import dev.cipolla.dialect.SystemView;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.TopLevel;
import dev.cipolla.sql.UnreadableSql;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Text;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Runs the statements about a session that the server must not get as they are. */
record SessionStatements(EngineSession session, SessionState state) {
  /** A value that the driver has computed. */
  record Computed(Value value, boolean isProtected) {}

  List<Result> run(Routed.Part part, SessionStatement tree, List<Value> parameters, Control control)
      throws SQLException {
    if (tree instanceof SessionStatement.Assignments set) {
      assign(part, set, parameters, control);
    } else if (tree instanceof SessionStatement.Do) {
      if (computeIfPossible(part, tree, parameters, control) == null) {
        return session.sendAsWritten(part, parameters, control);
      }
    } else if (tree instanceof SessionStatement.LockTables lock) {
      state.locks.lock(lock, session, control);
    } else if (tree instanceof SessionStatement.Use use) {
      return state.whereabouts.moveTo(
          use.database(), () -> session.sendAsWritten(part, parameters, control));
    } else if (tree instanceof SessionStatement.Explain explain) {
      return new Explanations(session, state).run(part, explain, parameters, control);
    } else if (tree instanceof SessionStatement.LoadData load) {
      return List.of(new FileLoad(session, state, load).run(parameters, control));
    } else {
      return state.namedStatements.run(this, part, tree, parameters, control);
    }
    return List.of(Result.Count.NONE);
  }

  /** As on the server, every value is computed before any variable changes. */
  private void assign(
      Routed.Part part, SessionStatement.Assignments set, List<Value> parameters, Control control)
      throws SQLException {
    List<SessionStatement.Assignment> own = set.ofUserVariables();
    List<String> targets = own.stream().map(one -> String.valueOf(one.variable())).toList();
    boolean readable = !own.isEmpty() && own.stream().allMatch(one -> one.value() != null);
    List<Computed> values = readable ? computeIfPossible(part, set, parameters, control) : null;
    if (values == null) {
      UnreadableSql unreadable = part.shape().tokens().unreadable("a value of SET");
      if (namesProtected(part)) {
        throw unreadable;
      } else if (!own.isEmpty() && !readable) {
        // A mistake must not send a value that was meant for a protected column.
        SQLException verdict = SyntaxErrors.judge(unreadable, List.of(part.shape()), session);
        if (!verdict.equals(unreadable)) {
          throw verdict;
        }
      }
      send(part, set.all(), parameters, control);
      state.variables().forget(targets);
      return;
    }
    if (!set.ofSettings().isEmpty()) {
      send(part, set.ofSettings(), parameters, control);
    }
    for (int i = 0; i < targets.size(); i++) {
      state.variables().set(targets.get(i), values.get(i).value(), values.get(i).isProtected());
    }
  }

  /** Has the server carry out some items of a SET. */
  private void send(
      Routed.Part part,
      List<SessionStatement.Assignment> items,
      List<Value> parameters,
      Control control)
      throws SQLException {
    String written = part.shape().tokens().sql();
    StringJoiner sql = new StringJoiner(", ", "SET ", "");
    List<Value> used = new ArrayList<>();
    Set<String> read = new LinkedHashSet<>();
    for (SessionStatement.Assignment item : items) {
      StringBuilder text = new StringBuilder(item.variable() == null ? "" : item.variable() + " =");
      int end = -1;
      for (Token token : item.tokens()) {
        text.append(token.start() == end ? "" : " ").append(written, token.start(), token.end());
        end = token.end();
        if (token.kind() == Token.Kind.PLACEHOLDER) {
          used.add(parameters.get(Integer.parseInt(token.text())));
        } else if (VariableName.isUser(token)) {
          read.add(VariableName.of(token.text()));
        } else if (token.isName() && item.has(word -> word.is("SELECT")) && guards(token.text())) {
          throw Errors.refusal(
              "to give a setting a value from the protected " + token.text(),
              "Read the value with a query of its own.");
        }
      }
      sql.add(text);
    }
    state.variables().beforePrograms(ServerPrograms.Start.of(part));
    state.variables().send(read, "a SET that the server runs");
    try {
      session.sendLike(part, sql.toString(), used, control);
    } finally {
      state.settingsMayHaveChanged();
    }
  }

  /** Null if the driver cannot, and the server may. */
  private @Nullable List<Computed> computeIfPossible(
      Routed.Part part, SessionStatement tree, List<Value> parameters, Control control)
      throws SQLException {
    if (!namesProtected(part) && !tree.children().stream().allMatch(SessionStatements::isSimple)) {
      try {
        Inputs inputs = new Inputs(parameters, Map.of(), Set.of(), true);
        session.planned().bind(new Parsed(TopLevel.of(select(tree.children()))), inputs);
      } catch (SQLException leftToTheServer) {
        return null;
      }
    }
    return compute(tree.children(), parameters, control);
  }

  private boolean namesProtected(Routed.Part part) {
    Set<String> read = new HashSet<>(part.variables());
    if (part.tree() instanceof SessionStatement.Assignments set) {
      read.clear();
      set.all().stream()
          .flatMap(item -> item.tokens().stream())
          .filter(VariableName::isUser)
          .forEach(token -> read.add(VariableName.of(token.text())));
    }
    return state.variables().anyProtected(read)
        || part.shape().words().stream()
            .anyMatch(word -> guards(word) || word.equals(SystemView.DATABASE));
  }

  private boolean guards(String word) {
    return state.store().current().guards(word.toLowerCase(Locale.ROOT));
  }

  /** Computes expressions in the driver, as far as they do not need the server's tables. */
  List<Computed> compute(List<Expr> expressions, List<Value> parameters, Control control)
      throws SQLException {
    List<Computed> values = new ArrayList<>();
    if (expressions.stream().allMatch(SessionStatements::isSimple)) {
      for (Expr expr : expressions) {
        values.add(simple(expr, parameters));
      }
      return values;
    }
    Inputs inputs = new Inputs(parameters, Map.of(), Set.of(), true);
    Result.Rows row =
        (Result.Rows)
            session
                .planned()
                .run(
                    new CompiledStatement(select(expressions), inputs),
                    parameters,
                    control.nested());
    try (Cursor cursor = row.cursor()) {
      cursor.next();
      for (ResultColumn column : row.columns()) {
        values.add(
            new Computed(new Value(column.type(), cursor.get(values.size())), column.secret()));
      }
    }
    return values;
  }

  private static boolean isSimple(Expr expr) {
    return expr instanceof Expr.Literal
        || expr instanceof Expr.Parameter
        || (expr instanceof Expr.Variable variable && VariableName.isUser(variable.text()));
  }

  private Computed simple(Expr expr, List<Value> parameters) throws SQLException {
    if (expr instanceof Expr.Variable variable) {
      String name = VariableName.of(variable.text());
      return new Computed(state.variables().get(name), state.variables().isProtected(name));
    }
    Value value =
        expr instanceof Expr.Parameter parameter
            ? parameters.get(parameter.index())
            : ((Expr.Literal) expr).value();
    // The wrapped driver writes a date as a string, which has the connection's collation.
    boolean spelled = expr instanceof Expr.Parameter && value.content() instanceof Temporal;
    Object content = value.content();
    return new Computed(
        spelled && content != null ? Value.of(Text.of(content, value.type())) : value, false);
  }

  private static Statement select(List<Expr> expressions) {
    List<Query.Item> items =
        expressions.stream().<Query.Item>map(expr -> new Query.Single(expr, "", false)).toList();
    return new Statement.Select(
        Query.of(new Query.Select(false, items, null, null, List.of(), false, null)));
  }
}

package dev.cipolla.engine;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Executor;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The optimizer hints of a statement that change its outcome: SET_VAR and MAX_EXECUTION_TIME. All
 * others choose among plans, and are dropped. The server says what each variable would be under the
 * hints, so whatever it ignores is ignored here too.
 *
 * @param comments the hint comments that have SET_VAR, without their delimiters
 * @param timeLimit in milliseconds, or 0
 */
record Hints(List<String> comments, long timeLimit) {
  static final Hints NONE = new Hints(List.of(), 0);

  private static final Set<String> HINTED =
      Set.of("SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE");
  private static final Pattern COMMENT = Pattern.compile("(?s)\\s*+/\\*\\+(.*?)\\*/");
  private static final Pattern SET_VAR = Pattern.compile("(?i)\\bSET_VAR\\s*\\(\\s*[`\"]?(\\w+)");
  private static final Pattern TIME_LIMIT =
      Pattern.compile("(?i)\\bMAX_EXECUTION_TIME\\s*\\(\\s*(\\d{1,10})\\s*\\)");

  /** Reading these does not give a value that would put them back as they were. */
  private static final Set<String> NOT_RESTORABLE = Set.of("timestamp", "insert_id");

  static Hints of(Shape shape) {
    Tokens in = shape.tokens();
    if (!in.sql().contains("/*+")) {
      return NONE;
    }
    List<String> comments = new ArrayList<>();
    long timeLimit = 0;
    boolean first = true;
    int depth = 0;
    boolean with = in.at("WITH");
    while (!in.atEnd()) {
      Token token = in.next();
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (!HINTED.contains(token.key())) {
        continue;
      }
      boolean outermost = first && (!with || depth == 0);
      first &= !outermost;
      Matcher comment = COMMENT.matcher(in.sql()).region(token.end(), in.sql().length());
      if (comment.lookingAt()) {
        Matcher limit = TIME_LIMIT.matcher(comment.group(1));
        if (outermost && token.is("SELECT") && limit.find()) {
          timeLimit = Long.parseLong(limit.group(1));
        }
        if (SET_VAR.matcher(comment.group(1)).find()) {
          comments.add(comment.group(1));
        }
      }
    }
    return new Hints(comments, timeLimit);
  }

  static Hints of(Routed.Part part, Dialect dialect) {
    Parsed parsed = part.parsed();
    return parsed == null || !dialect.sessions().followsHints() ? NONE : parsed.hints(part.shape());
  }

  /** Runs a statement under these hints. */
  List<Result> follow(
      Runner runner, SessionState state, Control control, Context.Loader<List<Result>> statement)
      throws SQLException {
    if (this == NONE) {
      return statement.load();
    }
    Syntax syntax = runner.environment().syntax();
    control.limitTime(timeLimit);
    try {
      return setVariablesFor(
          runner.raw(),
          state::forgetSettings,
          () -> {
            if (!runner.environment().syntax().equals(syntax)) {
              throw Errors.refusal(
                  "a hint with an sql_mode that reads quotes, backslashes or || otherwise than the session's",
                  "Keep those modes as the session has them.");
            }
            Result result = statement.load().get(0);
            return List.of(
                comments.isEmpty() ? result : Executor.settle(result, state.limits(), control));
          });
    } finally {
      control.limitTime(0);
    }
  }

  /** Does the work with the session's variables as the hints set them. */
  private <T> T setVariablesFor(Connection raw, Runnable changed, Context.Loader<T> work)
      throws SQLException {
    Map<String, Object> before = new LinkedHashMap<>();
    Restoring restoring = () -> set(raw, before, changed);
    try (restoring) {
      Map<String, Object> hinted = new LinkedHashMap<>();
      for (String comment : comments) {
        for (Matcher found = SET_VAR.matcher(comment); found.find(); ) {
          String name = found.group(1).toLowerCase(Locale.ROOT);
          if (NOT_RESTORABLE.contains(name)) {
            throw Errors.refusal(
                "the hint SET_VAR(" + name + ") on a protected table",
                "Use SET " + name + " before the statement.");
          }
          Object usual = hinted.containsKey(name) ? null : read(raw, "", name);
          Object wanted = usual == null ? null : read(raw, "/*+" + comment + "*/", name);
          if (usual != null && wanted != null && !wanted.equals(usual)) {
            before.put(name, usual);
            hinted.put(name, wanted);
          }
        }
      }
      set(raw, hinted, changed);
      return work.load();
    }
  }

  private interface Restoring extends AutoCloseable {
    @Override
    void close() throws SQLException;
  }

  /** Null for a variable that the server does not have. */
  private static @Nullable Object read(Connection raw, String hint, String name)
      throws SQLException {
    try (Statement statement = Sql.open(raw);
        ResultSet row = statement.executeQuery("SELECT " + hint + " @@" + name + " LIMIT 1")) {
      row.next();
      return row.getObject(1);
    } catch (SQLException e) {
      if (!Fault.UNKNOWN_SETTING.hasCode(e.getErrorCode())) {
        throw e;
      }
      return null;
    }
  }

  private static void set(Connection raw, Map<String, Object> values, Runnable changed)
      throws SQLException {
    if (values.isEmpty()) {
      return;
    }
    changed.run();
    String sql =
        values.keySet().stream()
            .map(name -> "SESSION " + name + " = ?")
            .collect(Collectors.joining(", ", "SET ", ""));
    Sql.execute(raw, sql, values.values());
  }
}

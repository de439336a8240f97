package dev.cipolla.engine;

import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Client;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Rows;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.UserVariables;
import dev.cipolla.routine.DiagnosticsArea;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Answers SHOW WARNINGS and its kin. The server's own answer is right after a statement that passed
 * through. After any other, and after a probe, the driver holds the right one.
 */
final class Diagnostics {
  private static final String WARNING_COUNT = "warning_count";
  private static final String ERROR_COUNT = "error_count";
  private static final String ERROR = "Error";
  private static final Pattern COUNT_VARIABLE =
      Pattern.compile("(?i)@@(?:session\\.|local\\.)?(warning_count|error_count)");
  private static final SqlType COUNT = SqlType.BIGINT.withUnsigned(true);

  private final Connection raw;
  private final SessionDialect dialect;
  private final Client client;
  private @Nullable Supplier<Held> held;

  /** {@code count} also has the conditions that were too many to keep. */
  private record Held(
      List<SessionDialect.Condition> conditions, long count, @Nullable SQLException error) {
    List<SessionDialect.Condition> errors() {
      return conditions.stream().filter(condition -> condition.level().equals(ERROR)).toList();
    }

    long count(boolean errorsOnly) {
      return errorsOnly ? errors().size() : count;
    }
  }

  Diagnostics(Connection raw, SessionDialect dialect, Client client) {
    this.raw = raw;
    this.dialect = dialect;
    this.client = client;
  }

  /** Whether it is SHOW WARNINGS, SHOW ERRORS or GET DIAGNOSTICS. */
  static boolean areShownBy(Shape shape, @Nullable SessionStatement tree) {
    return tree instanceof SessionStatement.Show show
        ? show.subject().equals("WARNINGS") || show.subject().equals("ERRORS")
        : shape.tokens().at("GET");
  }

  static List<Token> countVariables(Shape shape) {
    List<Token> found = new ArrayList<>();
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      Token token = in.peek();
      if (token.kind() == Token.Kind.VARIABLE && COUNT_VARIABLE.matcher(token.text()).matches()) {
        found.add(token);
      }
    }
    return found;
  }

  boolean areHeld() {
    return held != null;
  }

  /** The value of one of {@link #countVariables}, if the warnings {@link #areHeld}. */
  long count(Token variable) {
    return Objects.requireNonNull(held)
        .get()
        .count(variable.text().toLowerCase(Locale.ROOT).endsWith(ERROR_COUNT));
  }

  void leaveToServer() {
    held = null;
  }

  /** Takes a statement's warnings, and the error that ended it if one did. */
  void hold(Control control, Control.Mark start, @Nullable SQLException error) {
    held =
        () -> {
          List<SessionDialect.Condition> all = new ArrayList<>(control.conditionsSince(start));
          if (error != null) {
            all.add(condition(error));
          }
          return new Held(
              all, control.mark().count() - start.count() + (error == null ? 0 : 1), error);
        };
  }

  void hold(SQLException error) {
    held = () -> new Held(List.of(condition(error)), 1, error);
  }

  private static SessionDialect.Condition condition(SQLException error) {
    // The wrapped drivers put these in front of the server's words.
    String message =
        String.valueOf(error.getMessage())
            .replaceFirst("^(Data truncation: |\\(conn=\\d+\\) )", "");
    return new SessionDialect.Condition(ERROR, error.getErrorCode(), message);
  }

  /** Saves the server's warnings from a statement that the driver is about to send for itself. */
  void saveFromProbe() throws SQLException {
    if (held == null) {
      List<SessionDialect.Condition> saved =
          client.hasWarnings() ? dialect.conditions(raw) : List.of();
      held = () -> new Held(saved, saved.size(), null);
    }
  }

  /** Runs a statement for which {@link #areShownBy} is true. */
  List<Result> answer(
      Shape shape, List<Value> parameters, Counters counters, Runner runner, Control control)
      throws SQLException {
    Held known = held == null ? null : held.get();
    Tokens in = shape.tokens();
    if (known != null && in.accept("SHOW")) {
      return List.of(show(in, known));
    }
    if (known != null && in.accept("GET")) {
      get(in, known, runner.variables(), counters);
      return List.of(Result.Count.NONE);
    }
    held = null;
    return Unchanged.run(shape.text(), parameters, runner, control);
  }

  /** GET DIAGNOSTICS, from its second word on. */
  private static void get(Tokens in, Held known, UserVariables variables, Counters counters)
      throws SQLException {
    in.accept("CURRENT");
    in.expect("DIAGNOSTICS");
    long number = in.accept("CONDITION") ? in.integer() : 0;
    if (number > known.conditions().size()) {
      throw Errors.refusal(
          "GET DIAGNOSTICS of a condition that a statement on protected data has not raised",
          "Ask for NUMBER first.");
    }
    SessionDialect.Condition condition =
        number == 0 ? null : known.conditions().get((int) number - 1);
    SQLException error = number == known.conditions().size() ? known.error() : null;
    Map<String, Value> values = new LinkedHashMap<>();
    do {
      if (!VariableName.isUser(in.peek())) {
        throw in.unexpected("a user variable");
      }
      String name = VariableName.of(in.next().text());
      in.expect("=");
      Object value =
          switch (in.peek().key()) {
            case "NUMBER" -> condition == null ? Long.valueOf(known.conditions().size()) : null;
            case "ROW_COUNT" -> condition == null ? Long.valueOf(counters.of(in.peek())) : null;
            case "MYSQL_ERRNO" -> condition == null ? null : Long.valueOf(condition.code());
            case "MESSAGE_TEXT" -> condition == null ? null : condition.message();
            case "RETURNED_SQLSTATE" -> error == null ? null : DiagnosticsArea.stateOf(error);
            default -> null;
          };
      if (value == null) {
        throw in.unsupported("this item of GET DIAGNOSTICS");
      }
      in.next();
      boolean unsigned = in.peek(-1).is("NUMBER") || in.peek(-1).is("MYSQL_ERRNO");
      values.put(name, unsigned ? new Value(COUNT, value) : Value.of(value));
    } while (in.accept(","));
    in.expectEnd();
    for (Map.Entry<String, Value> item : values.entrySet()) {
      // A routine may have put protected data into its message.
      variables.set(
          item.getKey(),
          item.getValue(),
          error != null
              && item.getValue().content() instanceof String
              && DiagnosticsArea.hasSecretMessage(error));
    }
  }

  private static Result show(Tokens in, Held known) throws SQLException {
    boolean counts = in.accept("COUNT", "(", "*", ")");
    boolean errors = in.next().is("ERRORS");
    List<@Nullable Object[]> rows = new ArrayList<>();
    if (counts) {
      in.expectEnd();
      rows.add(new Object[] {known.count(errors)});
      return new Result.Rows(
          List.of(column("@@session." + (errors ? ERROR_COUNT : WARNING_COUNT), COUNT)),
          new Rows(rows));
    }
    long offset = 0;
    long limit = in.accept("LIMIT") ? in.integer() : Long.MAX_VALUE;
    if (in.accept(",")) {
      offset = limit;
      limit = in.integer();
    } else if (in.accept("OFFSET")) {
      offset = in.integer();
    }
    in.expectEnd();
    (errors ? known.errors() : known.conditions())
        .stream()
            .skip(offset)
            .limit(limit)
            .forEach(row -> rows.add(new Object[] {row.level(), (long) row.code(), row.message()}));
    return new Result.Rows(
        List.of(
            column("Level", SqlType.text(Kind.VARCHAR, 7, "utf8mb4_bin")),
            column("Code", SqlType.of(Kind.INT).withUnsigned(true)),
            column("Message", SqlType.text(Kind.VARCHAR, 512, "utf8mb4_bin"))),
        new Rows(rows));
  }

  private static ResultColumn column(String label, SqlType type) {
    return new ResultColumn(label, type, false, null, false);
  }
}

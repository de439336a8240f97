package dev.cipolla.engine;

import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Result;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * ROW_COUNT() and FOUND_ROWS(). The server's own are right after a statement that passed through.
 * After any other it has counted rewritten statements, and the driver holds the right ones.
 */
final class Counters {
  static final long UNKNOWN = -2;
  static final long ON_SERVER = -3;

  private final Connection raw;
  private long rowCount = ON_SERVER;
  private long foundRows = ON_SERVER;

  Counters(Connection raw) {
    this.raw = raw;
  }

  /** Each call's tokens, from its name to its closing parenthesis, as one. */
  static List<Token> callsIn(Shape shape) {
    if (!shape.syntax().has(Feature.SESSION_STATEMENTS)
        || !(shape.words().contains("row_count") || shape.words().contains("found_rows"))) {
      return List.of();
    }
    List<Token> calls = new ArrayList<>();
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      if (in.at("ROW_COUNT", "(", ")") || in.at("FOUND_ROWS", "(", ")")) {
        Token name = in.peek();
        calls.add(new Token(name.kind(), name.text(), name.key(), name.start(), in.peek(2).end()));
      }
    }
    return calls;
  }

  boolean areHeld() {
    return rowCount != ON_SERVER || foundRows != ON_SERVER;
  }

  /** Takes the server's, which the driver's next statement would reset. */
  void save() throws SQLException {
    if (rowCount == ON_SERVER || foundRows == ON_SERVER) {
      List<String> row = Sql.rows(raw, "SELECT ROW_COUNT(), FOUND_ROWS() LIMIT 1").get(0);
      rowCount = rowCount == ON_SERVER ? Long.parseLong(row.get(0)) : rowCount;
      foundRows = foundRows == ON_SERVER ? Long.parseLong(row.get(1)) : foundRows;
    }
  }

  /** The value of one of {@link #callsIn}. */
  long of(Token call) throws SQLException {
    long value = call.is("ROW_COUNT") ? rowCount : foundRows;
    if (value == ON_SERVER) {
      save();
      return of(call);
    } else if (value == UNKNOWN) {
      throw Errors.refusal(
          "FOUND_ROWS() after this statement on protected data, whose rows the driver has not counted",
          "Call it right after a SELECT SQL_CALC_FOUND_ROWS, or use COUNT(*).");
    }
    return value;
  }

  OptionalLong foundRows() throws SQLException {
    if (foundRows == ON_SERVER) {
      save();
    }
    return foundRows == UNKNOWN ? OptionalLong.empty() : OptionalLong.of(foundRows);
  }

  void leaveToServer(Routed.Part part) {
    rowCount = ON_SERVER;
    StatementKind kind = part.shape().kind();
    if (kind.readsOrWritesRows()
        || kind == StatementKind.DESCRIPTION
        || kind == StatementKind.PROGRAM) {
      foundRows = ON_SERVER;
    }
  }

  /** A statement has ended with this result, or with none in an error. */
  void counted(@Nullable Result last) {
    rowCount = last instanceof Result.Count count ? count.count() : -1;
  }

  /** Also takes {@link #UNKNOWN} and {@link #ON_SERVER}. */
  void found(long rows) {
    foundRows = rows;
  }

  void reset() {
    rowCount = ON_SERVER;
    foundRows = ON_SERVER;
  }
}

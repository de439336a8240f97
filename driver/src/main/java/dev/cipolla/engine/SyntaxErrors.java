package dev.cipolla.engine;

import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.UnreadableSql;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.List;
import java.util.Set;

/**
 * Tells a typing mistake from valid SQL that the parser does not know. The server judges the
 * statement's skeleton, which has its keywords and none of its names or values.
 */
final class SyntaxErrors {
  private SyntaxErrors() {}

  /** The syntax error, or else the refusal itself. */
  static SQLException judge(
      SQLFeatureNotSupportedException refusal, List<Shape> shapes, Runner runner) {
    try {
      if (!isMalformed(shapes, refusal instanceof UnreadableSql, runner)) {
        return refusal;
      }
    } catch (SQLException unanswered) {
      refusal.addSuppressed(unanswered);
      return refusal;
    }
    return runner
        .dialect()
        .translate(
            refusal instanceof UnreadableSql unreadable
                ? unreadable.asSyntaxError()
                : Fault.SYNTAX.error(
                    "You have an error in your SQL syntax, which the server finds among its keywords"));
  }

  private static boolean isMalformed(List<Shape> shapes, boolean unreadable, Runner runner)
      throws SQLException {
    if (shapes.stream()
        .skip(1)
        .anyMatch(shape -> shape.tokens().at("END") || shape.tokens().at("UNTIL"))) {
      // These are the pieces of one compound statement.
      return false;
    }
    SessionDialect sessions = runner.dialect().sessions();
    Set<String> keywords = sessions.keywords(runner.raw());
    for (Shape shape : keywords.isEmpty() ? List.<Shape>of() : shapes) {
      if (Masking.hasStrayQuote(shape, keywords)) {
        return unreadable;
      } else if (!hasEscape(shape)
          && sessions.isMalformed(runner.raw(), Masking.skeleton(shape, keywords))) {
        return true;
      }
    }
    return false;
  }

  /**
   * The wrapped driver rewrites JDBC's escapes, so the server's word on them counts for nothing.
   */
  private static boolean hasEscape(Shape shape) {
    Tokens in = shape.tokens();
    while (!in.atEnd() && !in.at("{")) {
      in.next();
    }
    return !in.atEnd();
  }
}

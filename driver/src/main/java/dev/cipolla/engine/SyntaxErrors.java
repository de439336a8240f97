package dev.cipolla.engine;

import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.UnreadableSql;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/**
 * Tells a typing mistake from valid SQL that the parser does not know. The server judges the
 * statement's skeleton, which has its keywords and none of its names or values.
 */
final class SyntaxErrors {
  private SyntaxErrors() {}

  /** The syntax error, or else the refusal itself. */
  static SQLException judge(UnreadableSql refusal, List<Shape> shapes, Runner runner)
      throws SQLException {
    SessionDialect sessions = runner.dialect().sessions();
    Set<String> keywords = sessions.keywords(runner.raw());
    for (Shape shape : keywords.isEmpty() ? List.<Shape>of() : shapes) {
      if (Masking.hasStrayQuote(shape, keywords)
          || (!hasEscape(shape)
              && sessions.isMalformed(runner.raw(), Masking.skeleton(shape, keywords)))) {
        return runner.dialect().translate(refusal.asSyntaxError());
      }
    }
    return refusal;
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

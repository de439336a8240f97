package dev.cipolla.schema;

import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.Optional;

/**
 * How a generated column gets its value.
 *
 * @param stored false for VIRTUAL. A protected column has cells either way.
 */
public record Generation(String sql, boolean stored) {
  /** Reads it from the column's definition. Nothing for a column that is not generated. */
  public static Optional<Generation> of(Column column, Syntax syntax) throws SQLException {
    if (!column.generated()) {
      return Optional.empty();
    }
    Tokens tokens = Tokens.of(column.definition(), syntax.standard());
    tokens.until("AS");
    if (!tokens.accept("AS") || !tokens.at("(")) {
      return Optional.empty();
    }
    String sql = SqlText.balanced(tokens);
    return Optional.of(new Generation(sql, tokens.acceptAny("STORED", "PERSISTENT")));
  }

  /** The definition that a protected column keeps. */
  public String clause() {
    return "GENERATED ALWAYS AS (" + sql + ") " + (stored ? "STORED" : "VIRTUAL");
  }

  /** Leaves out the constants, which may be protected values. */
  @Override
  public String toString() {
    return "Generation";
  }
}

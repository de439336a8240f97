package dev.cipolla.ddl;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Schema;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Services;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/**
 * A service for a database that has definitions of its own, or spells the common ones in its own
 * way.
 */
public interface OwnDefinitions {
  List<OwnDefinitions> INSTALLED = Services.load(OwnDefinitions.class);

  static Optional<OwnDefinitions> of(Syntax syntax) {
    return INSTALLED.stream().filter(own -> own.serves(syntax.language())).findFirst();
  }

  boolean serves(Language language);

  /** Takes every definition, and hands the common ones on to {@link Definitions}. */
  Result run(Runner runner, Shape shape, Control control) throws SQLException;

  /** Reads a clause of ALTER TABLE into the draft, if one of its own comes next. */
  boolean readAlterClause(Draft draft, Tokens tokens) throws SQLException;

  /** Whether a statement must come here that would otherwise be passed on or refused. */
  default boolean takes(Shape shape, Catalog catalog) {
    return false;
  }

  /** Runs a query or write that {@link #takes} has claimed. */
  default Result query(Runner runner, Shape shape, List<Value> parameters, Control control)
      throws SQLException {
    return run(runner, shape, control);
  }

  /** Whether {@link #obstacle} decides what may stay on the server. */
  default boolean judgesPrograms() {
    return false;
  }

  /** The protected table or column that keeps a definition other than a view's off the server. */
  default Optional<String> obstacle(Schema schema, String sql, Syntax syntax) throws SQLException {
    return Optional.empty();
  }
}

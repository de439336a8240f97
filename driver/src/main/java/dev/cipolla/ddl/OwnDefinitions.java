package dev.cipolla.ddl;

import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Services;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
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
}

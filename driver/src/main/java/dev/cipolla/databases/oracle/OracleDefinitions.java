package dev.cipolla.databases.oracle;

import dev.cipolla.ddl.Comments;
import dev.cipolla.ddl.Definitions;
import dev.cipolla.ddl.Draft;
import dev.cipolla.ddl.OwnDefinitions;
import dev.cipolla.ddl.Renames;
import dev.cipolla.ddl.Request;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** The definitions that Oracle alone has, or spells in its own way. */
public final class OracleDefinitions implements OwnDefinitions {
  private static final Set<String> MODIFIERS =
      Set.of("OR", "REPLACE", "EDITIONABLE", "NONEDITIONABLE", "PUBLIC", "NO", "FORCE", "UNIQUE");
  private static final Set<String> UNSUPPORTED =
      Set.of("PACKAGE", "TYPE", "MATERIALIZED", "SYNONYM", "FUNCTION", "TRIGGER");

  @Override
  public boolean serves(Language language) {
    return language instanceof OracleLanguage;
  }

  @Override
  public boolean readAlterClause(Draft draft, Tokens tokens) throws SQLException {
    return new OracleClauses(draft, tokens).read();
  }

  @Override
  public Result run(Runner runner, Shape shape, Control control) throws SQLException {
    Tokens tokens = shape.tokens();
    String verb = tokens.next().key();
    while (MODIFIERS.contains(tokens.peek().key())) {
      tokens.next();
    }
    String object = tokens.peek().key();
    Request request =
        new Request(
            runner, object.equals("TABLE") ? withoutStates(shape) : shape, List.of(), control);
    if (verb.equals("CREATE") && UNSUPPORTED.contains(object)) {
      throw Errors.refusal(
          "CREATE " + object + " that names a protected table",
          "The server cannot read protected data; move this work into a procedure or the application.");
    } else if (verb.equals("RENAME")) {
      request.tokens.next();
      return Renames.run(request);
    }
    return verb.equals("COMMENT") ? Comments.run(request) : Definitions.run(request);
  }

  /** Leaves out the state that constraints have anyway, and refuses the others. */
  private static Shape withoutStates(Shape shape) throws SQLException {
    Tokens tokens = shape.tokens();
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    for (int depth = 0; !tokens.atEnd(); ) {
      int at = tokens.position();
      boolean state = depth > 0 || !tokens.peek(1).isName() || tokens.peek(1).is("VALIDATE");
      if (tokens.accept("NOT", "DEFERRABLE")
          || (state && !tokens.peek(1).is("STORAGE") && tokens.acceptAny("ENABLE", "VALIDATE"))) {
        sql.append(tokens.source(copied, at)).append(' ');
        copied = tokens.position();
      } else if (tokens.at("DEFERRABLE")
          || tokens.at("NOVALIDATE")
          || (state && tokens.at("DISABLE") && !tokens.peek(1).is("STORAGE"))) {
        throw tokens.unsupported("a constraint that is " + tokens.peek().key());
      } else {
        Token token = tokens.next();
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      }
    }
    return copied == 0
        ? shape
        : Shape.split(sql + tokens.source(copied, tokens.position()), shape.syntax()).get(0);
  }
}

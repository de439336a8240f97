package dev.cipolla.databases.oracle;

import dev.cipolla.catalog.Catalog;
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
import dev.cipolla.schema.Programs;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;

/** The definitions that Oracle alone has, or spells in its own way. */
public final class OracleDefinitions implements OwnDefinitions {
  private static final Set<String> MODIFIERS =
      Set.of("OR", "REPLACE", "EDITIONABLE", "NONEDITIONABLE", "PUBLIC", "NO", "FORCE", "UNIQUE");
  private static final Set<String> UNSUPPORTED = Set.of("TYPE", "MATERIALIZED", "SYNONYM");
  private static final Set<String> UNITS = Set.of("FUNCTION", "PACKAGE", "TRIGGER");

  @Override
  public boolean serves(Language language) {
    return language instanceof OracleLanguage;
  }

  @Override
  public boolean readAlterClause(Draft draft, Tokens tokens) throws SQLException {
    return new OracleClauses(draft, tokens).read();
  }

  /** A unit that names nothing protected may belong with those in the catalog. */
  @Override
  public boolean takes(Shape shape, Catalog catalog) {
    return (shape.kind() == StatementKind.DEFINITION
            && (catalog.schema().protectsAnything()
                || !catalog.schema().programs().equals(Programs.NONE))
            && UNITS.contains(object(shape.tokens())))
        || asksForEnglish(shape);
  }

  /** Scripts start with this. H2 lacks the statement, and has no other language. */
  private static boolean asksForEnglish(Shape shape) {
    Tokens tokens = shape.tokens();
    return tokens.accept("ALTER", "SESSION", "SET", "NLS_LANGUAGE", "=")
        && tokens.next().text().equalsIgnoreCase("American")
        && tokens.atEnd();
  }

  /** Takes the verb and the modifiers, and gives the word after them. */
  private static String object(Tokens tokens) {
    tokens.next();
    while (MODIFIERS.contains(tokens.peek().key())) {
      tokens.next();
    }
    return tokens.peek().key();
  }

  @Override
  public Result run(Runner runner, Shape shape, Control control) throws SQLException {
    Tokens tokens = shape.tokens();
    String verb = tokens.peek().key();
    String object = object(tokens);
    Request request =
        new Request(
            runner, object.equals("TABLE") ? withoutStates(shape) : shape, List.of(), control);
    UnitStatements units = new UnitStatements(request, tokens);
    if (asksForEnglish(shape)) {
      return OracleDialect.isReal(runner.dialect()) ? request.forward() : Result.Count.NONE;
    } else if (UNITS.contains(object)) {
      return units.run(verb);
    } else if (verb.equals("RENAME") || (verb.equals("ALTER") && object.equals("TABLE"))) {
      Result switched = units.beforeChangeOfTable(runner.dialect());
      if (switched != null) {
        return switched;
      }
    }
    if (object.equals("SYNONYM") && (verb.equals("DROP") || keepsName(tokens))) {
      return request.forward();
    } else if (verb.equals("CREATE") && object.equals("GLOBAL")) {
      return temporary(request, tokens);
    } else if (verb.equals("CREATE") && UNSUPPORTED.contains(object)) {
      throw Errors.refusal(
          "CREATE " + object + " that names a protected table",
          object.equals("SYNONYM")
              ? "Give the synonym the name of its table."
              : "The server cannot read protected data; move this work into a procedure or the application.");
    } else if (verb.equals("RENAME")) {
      request.tokens.next();
      return Renames.run(request);
    }
    return verb.equals("COMMENT") ? Comments.run(request) : Definitions.run(request);
  }

  /** The driver knows protected tables by their names, so a synonym may only spare the schema's. */
  private static boolean keepsName(Tokens tokens) throws SQLException {
    tokens.expect("SYNONYM");
    List<String> synonym = tokens.qualifiedName();
    List<String> target = tokens.accept("FOR") ? tokens.qualifiedName() : List.of("");
    return synonym.get(synonym.size() - 1).equals(target.get(target.size() - 1));
  }

  private static Result temporary(Request request, Tokens tokens) throws SQLException {
    tokens.expect("GLOBAL", "TEMPORARY", "TABLE");
    request.ddl.requirePlainGlobalTemporary(
        request.ddl.local(String.join(".", tokens.qualifiedName())));
    tokens.until("AS");
    if (!tokens.atEnd()) {
      throw tokens.unsupported("a temporary table that is made by a query");
    }
    return request.forward();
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

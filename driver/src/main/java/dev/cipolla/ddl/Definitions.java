package dev.cipolla.ddl;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Rules;
import dev.cipolla.sql.EmbeddedSql;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Runs the statements that define or describe something protected. */
public final class Definitions {
  private static final String[] OBJECTS = {
    "TABLE",
    "TABLES",
    "INDEX",
    "VIEW",
    "PROCEDURE",
    "FUNCTION",
    "TRIGGER",
    "EVENT",
    "DATABASE",
    "SCHEMA",
    "SEQUENCE",
    "USER",
    "ROLE"
  };

  private static final Set<String> COMMITTING = Set.of("CREATE", "ALTER", "DROP", "RENAME");
  private static final Set<String> TAKEN = Set.of("CREATE", "ALTER", "SHOW", "GRANT", "REVOKE");

  private Definitions() {}

  /** Whether a statement that names nothing protected must come here all the same. */
  public static boolean takes(Shape shape, Catalog catalog) {
    if (concernsTriggers(shape, catalog) || needsDefault(shape, catalog.policy())) {
      return true;
    } else if (!shape.syntax().has(Feature.SHOW_STATEMENTS)
        || !(TAKEN.contains(shape.verb()) || shape.words().contains(SystemView.DATABASE))) {
      return false;
    }
    Tokens tokens = shape.tokens();
    if (tokens.acceptAny("GRANT", "REVOKE")) {
      return shape.words().stream().anyMatch(catalog::guards);
    } else if (tokens.acceptAny("CREATE", "ALTER")) {
      modifiers(tokens);
      // What it stores may reach protected tables without naming them.
      return catalog.schema().protectsAnything()
          && (tokens.acceptAny("PROCEDURE", "FUNCTION", "TRIGGER", "EVENT")
              || !SystemQuery.named(tokens).isEmpty());
    }
    return tokens.at("SHOW", "TABLE", "STATUS") || SystemQuery.takes(shape);
  }

  /** Whether it may make a table, or give one a name, that only the policy's default covers. */
  private static boolean needsDefault(Shape shape, Policy policy) {
    return policy.hasDefault()
        && (shape.verb().equals("RENAME") || EmbeddedSql.definedObject(shape).equals("TABLE"))
        && (shape.words().contains("rename")
            || shape.tableNames().stream()
                .anyMatch(name -> Rules.covering(policy, name).protects(name)));
  }

  /** Triggers may be on plain tables, and another client may have just put one into the catalog. */
  private static boolean concernsTriggers(Shape shape, Catalog catalog) {
    boolean shows = shape.verb().equals("SHOW");
    if (!(shows || COMMITTING.contains(shape.verb()))
        || !shape.syntax().has(Feature.SHOW_STATEMENTS)
        || !catalog.schema().protectsAnything()) {
      return false;
    }
    Tokens tokens = shape.tokens();
    tokens.next();
    tokens.acceptAny("CREATE", "FULL");
    return tokens.acceptAny("TRIGGER", "TRIGGERS")
        || (tokens.accept("FUNCTION") && !tokens.at("STATUS"))
        || (!shows
            && shape.words().stream().anyMatch(word -> !catalog.triggeringEvents(word).isEmpty()));
  }

  /** What turns out to touch nothing protected goes to the server as it is. */
  public static Result run(Runner runner, Shape shape, List<Value> parameters, Control control)
      throws SQLException {
    Optional<OwnDefinitions> own = OwnDefinitions.of(shape.syntax());
    if (own.isPresent() && shape.kind().readsOrWritesRows()) {
      return own.get().query(runner, shape, parameters, control);
    } else if (SystemQuery.takes(shape)) {
      return SystemQuery.run(runner, shape, parameters, control);
    } else if (shape.placeholders() > 0 && !shape.verb().equals("SHOW")) {
      throw Errors.refusal(
          "a parameter in " + shape.verb() + " on a protected table",
          "Write the value into the statement.");
    }
    runner.store().refresh(runner.raw());
    if (own.isPresent()) {
      return own.get().run(runner, shape, control);
    }
    Request request = new Request(runner, shape, parameters, control);
    if (!COMMITTING.contains(shape.verb()) || request.tokens.peek(1).key().startsWith("TEMP")) {
      return run(request);
    }
    // The server commits even for DDL that fails or changes nothing, which it may never see here.
    try {
      Result result = run(request);
      runner.dialect().schemas().commitForDefinition(runner.raw());
      return result;
    } catch (SQLException e) {
      if (!Errors.REFUSED.equals(e.getSQLState())
          && !Fault.SYNTAX.hasCode(e.getErrorCode())
          && runner.raw().isValid(0)) {
        runner.dialect().schemas().commitForDefinition(runner.raw());
      }
      throw e;
    }
  }

  public static Result run(Request request) throws SQLException {
    Tokens tokens = request.tokens;
    String verb = tokens.next().key();
    return switch (verb) {
      case "CREATE", "ALTER", "DROP" -> define(request, verb);
      case "RENAME" ->
          tokens.acceptAny("TABLE", "TABLES") ? Renames.run(request) : request.forward();
      case "GRANT", "REVOKE" -> Privileges.run(request);
      case "SHOW" -> Shows.show(request);
      case "DESCRIBE", "DESC", "EXPLAIN" -> Shows.describe(request);
      case "TRUNCATE", "ANALYZE", "OPTIMIZE", "CHECK", "REPAIR" -> maintain(request);
      default -> throw Errors.refusal(verb + " on a protected table", "Leave the statement out.");
    };
  }

  private static Result define(Request request, String verb) throws SQLException {
    Set<String> modifiers = modifiers(request.tokens);
    String object = request.tokens.next().key();
    if (modifiers.contains("REPLACE") && (object.equals("TABLE") || object.equals("INDEX"))) {
      throw Errors.refusal(
          "CREATE OR REPLACE " + object + " with a protected table", "DROP it first.");
    }
    return switch (verb + " " + object) {
      case "CREATE TABLE" ->
          CreateTable.run(request, modifiers.contains("TEMPORARY") || modifiers.contains("TEMP"));
      case "ALTER TABLE" -> AlterTable.run(request);
      case "DROP TABLE", "DROP TABLES" ->
          modifiers.contains("TEMPORARY") ? request.forward() : DropTables.run(request);
      case "CREATE INDEX" -> AlterTable.createIndex(request, modifiers);
      case "DROP INDEX" -> AlterTable.dropIndex(request);
      case "CREATE VIEW", "ALTER VIEW" ->
          Views.create(request, modifiers.contains("REPLACE"), verb.equals("ALTER"));
      case "DROP VIEW" -> Views.drop(request);
      case "CREATE PROCEDURE" -> Routines.createProcedure(request);
      case "DROP PROCEDURE", "ALTER PROCEDURE" ->
          Routines.dropOrAlterProcedure(request, verb.equals("DROP"));
      case "CREATE FUNCTION" -> Routines.createFunction(request);
      case "DROP FUNCTION", "ALTER FUNCTION" ->
          Routines.dropOrAlterFunction(request, verb.equals("DROP"));
      case "CREATE TRIGGER" -> Triggers.create(request);
      case "DROP TRIGGER" -> Triggers.drop(request);
      case "CREATE EVENT", "ALTER EVENT" -> Routines.createOnServer(request, object);
      default -> {
        if (object.isEmpty() && !verb.equals("DROP")) {
          throw Errors.refusal(
              "this " + verb + " statement, which names something protected",
              "Rename what it defines.");
        }
        yield request.forward();
      }
    };
  }

  /** Takes the words between the verb and the kind of object. */
  static Set<String> modifiers(Tokens tokens) {
    int from = tokens.position();
    tokens.until(OBJECTS);
    return IntStream.range(from, tokens.position())
        .mapToObj(i -> tokens.get(i).key())
        .collect(Collectors.toSet());
  }

  private static Result maintain(Request request) throws SQLException {
    Set<String> words = request.shape.words();
    if (words.stream().anyMatch(Names::isCatalogTable) && request.shape.verb().equals("TRUNCATE")) {
      throw Errors.refusal(
          "to empty its catalog, which holds the keys to the data",
          "Drop the database to start afresh.");
    } else if (words.contains("histogram")) {
      throw Errors.refusal("a histogram on a protected table", "Run ANALYZE TABLE without one.");
    } else if (request.shape.verb().equals("ANALYZE")
        && !request.tokens.acceptAny("TABLE", "TABLES", "LOCAL", "NO_WRITE_TO_BINLOG")) {
      // MariaDB runs the query or write that follows the word.
      throw Errors.refusal("ANALYZE of a statement on a protected table", "Use 'cipolla explain'.");
    }
    return request.forward();
  }
}

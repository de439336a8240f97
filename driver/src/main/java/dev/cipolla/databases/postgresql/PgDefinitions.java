package dev.cipolla.databases.postgresql;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.databases.postgresql.syntax.PgLanguage;
import dev.cipolla.ddl.Comments;
import dev.cipolla.ddl.Definitions;
import dev.cipolla.ddl.Draft;
import dev.cipolla.ddl.OwnDefinitions;
import dev.cipolla.ddl.Request;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Schema;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Sorts PostgreSQL's definitions into those that the driver carries out, passes on, or refuses. */
public final class PgDefinitions implements OwnDefinitions {
  private static final Set<String> NAMES_ONLY =
      Set.of(
          "VACUUM", "ANALYZE", "ANALYSE", "CLUSTER", "REINDEX", "LOCK", "COMMENT", "DO", "REFRESH");

  /** These may concern something protected without naming it. */
  private static final Set<String> INDIRECT =
      Set.of(
          "CREATE FUNCTION", "DROP INDEX", "ALTER INDEX", "DROP TABLE", "DROP VIEW", "ALTER TABLE");

  @Override
  public boolean serves(Language language) {
    return language instanceof PgLanguage;
  }

  @Override
  public boolean takes(Shape shape, Catalog catalog) {
    if (shape.kind().readsOrWritesRows()) {
      return PgSystemQueries.takes(shape, catalog.schema());
    }
    return NAMES_ONLY.contains(shape.verb())
        ? shape.words().stream().anyMatch(catalog::guards)
        : !catalog.tables().isEmpty()
            && INDIRECT.contains(shape.verb() + " " + PgObstacles.objectOf(shape.tokens()));
  }

  @Override
  public Result query(Runner runner, Shape shape, List<Value> parameters, Control control)
      throws SQLException {
    return PgSystemQueries.run(runner, shape, parameters, control);
  }

  @Override
  public boolean judgesPrograms() {
    return true;
  }

  @Override
  public Optional<String> obstacle(Schema schema, String sql, Syntax syntax) throws SQLException {
    return PgObstacles.of(schema, sql, syntax);
  }

  @Override
  public boolean readAlterClause(Draft draft, Tokens tokens) throws SQLException {
    return PgClauses.read(draft, tokens);
  }

  @Override
  public Result run(Runner runner, Shape shape, Control control) throws SQLException {
    Request request = new Request(runner, shape, List.of(), control);
    Tokens in = shape.tokens();
    if (in.at("COMMENT")) {
      return Comments.run(request);
    }
    String statement = shape.verb() + " " + PgObstacles.objectOf(in);
    PgTableStatements tables = new PgTableStatements(runner, shape, control, in);
    return switch (statement) {
      case "CREATE TABLE" -> tables.create();
      case "ALTER TABLE" -> tables.alter();
      case "DROP TABLE", "DROP VIEW" -> tables.drop(statement.endsWith("VIEW"));
      case "CREATE INDEX" -> tables.createIndex();
      case "DROP INDEX", "ALTER INDEX" -> tables.changeIndex();
      case "CREATE VIEW" -> tables.createView();
      case "ALTER VIEW" -> tables.alterView();
      default -> {
        if (shape.verb().equals("TRUNCATE")) {
          yield Definitions.run(request);
        }
        requireNone(
            obstacle(runner, shape, statement, in),
            shape.verb().equals("DO") ? "a DO block" : statement.strip());
        yield request.forward();
      }
    };
  }

  static void requireNone(Optional<String> obstacle, String what) throws SQLException {
    if (obstacle.isPresent()) {
      throw Errors.refusal(
          what
              + " that uses "
              + obstacle.get()
              + ", which the policy protects and the server cannot read",
          "Do this work in the application, or on plain columns.");
    }
  }

  /**
   * A trigger and its function are defined apart, and whichever comes last is judged with the
   * other.
   */
  private static Optional<String> obstacle(
      Runner runner, Shape shape, String statement, Tokens rest) throws SQLException {
    Schema schema = runner.catalog().schema();
    Optional<String> own = PgObstacles.of(schema, shape.text(), shape.syntax());
    if (own.isEmpty() && statement.equals("CREATE TRIGGER")) {
      rest.until("EXECUTE");
      rest.seek(rest.position() + 2);
      List<String> bodies =
          PgSession.column(
              runner.raw(),
              "SELECT prosrc FROM pg_proc WHERE proname = ? AND pronargs = 0",
              lastOf(rest));
      return PgObstacles.trigger(schema, shape, String.join("\n", bodies));
    } else if (own.isEmpty() && statement.equals("CREATE FUNCTION")) {
      return PgSession.column(
              runner.raw(),
              "SELECT relname FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid JOIN pg_proc p ON p.oid = tgfoid WHERE proname = ?",
              lastOf(rest))
          .stream()
          .flatMap(name -> schema.table(name).stream())
          .flatMap(table -> PgObstacles.inRows(table, shape.text()).stream())
          .findFirst();
    }
    return own;
  }

  static String lastOf(Tokens in) throws SQLException {
    List<String> parts = in.qualifiedName();
    return parts.get(parts.size() - 1);
  }
}

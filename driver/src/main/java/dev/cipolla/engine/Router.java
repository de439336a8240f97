package dev.cipolla.engine;

import dev.cipolla.catalog.TableName;
import dev.cipolla.ddl.Definitions;
import dev.cipolla.ddl.OwnDefinitions;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.engine.Routed.Effect;
import dev.cipolla.engine.Routed.Part;
import dev.cipolla.engine.Routed.Route;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.plan.Schemas;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.routine.Procedures;
import dev.cipolla.schema.Names;
import dev.cipolla.sql.EmbeddedSql;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Decides where each statement goes, by the catalog alone, so that all connections can share the
 * outcome. What names something protected and has no route is refused.
 */
record Router(PlanCache cache, Schemas schemas) {
  Routed route(String sql, List<Shape> shapes, boolean allowsSeveral) throws SQLException {
    List<Part> parts = new ArrayList<>();
    Set<Effect> effects = EnumSet.noneOf(Effect.class);
    boolean unchanged = true;
    int placeholders = 0;
    for (Shape shape : shapes) {
      // After a change of mode, the server would read the rest of the string by other rules than
      // the driver did.
      unchanged &= !effects.contains(Effect.CHANGES_SETTINGS);
      Part part = part(shape);
      if (part.route() == Route.UNCHANGED && Definitions.takes(shape, cache.catalog())) {
        part = part.via(Route.DEFINITION, null);
      }
      checkHints(part);
      parts.add(part);
      effects.addAll(part.effects());
      unchanged &= part.route() == Route.UNCHANGED;
      placeholders += shape.placeholders();
    }
    if (!unchanged && parts.size() > 1 && !allowsSeveral) {
      throw Fault.SYNTAX.error(
          "The string holds several statements, which needs allowMultiQueries=true");
    }
    return new Routed(sql, cache, parts, unchanged, placeholders, effects);
  }

  private Part part(Shape shape) throws SQLException {
    StatementKind kind = shape.kind();
    Parsed known = kind.readsOrWritesRows() ? cache.parsed.get(shape.key()) : null;
    if (known != null) {
      return new Part(
          shape,
          Route.PLANNED,
          known,
          null,
          Set.of(Effect.NAMES_TABLES),
          TableName.in(shape),
          VariableName.in(shape.tokens()));
    }
    Optional<String> guarded = shape.words().stream().filter(this::guards).findFirst();
    SessionStatement tree = tree(shape, guarded.isPresent());
    Part plain =
        new Part(
            shape,
            Route.UNCHANGED,
            null,
            tree,
            Effects.of(shape, tree),
            TableName.in(shape),
            Effects.runsExpressions(shape) ? VariableName.in(shape.tokens()) : Set.of());
    if (OwnDefinitions.of(shape.syntax())
        .filter(own -> own.takes(shape, cache.catalog()))
        .isPresent()) {
      return plain.via(Route.DEFINITION, null);
    }
    if (tree != null && runsInDriver(tree, shape, guarded.isPresent())) {
      return plain.via(Route.SESSION, null);
    }
    checkAllowed(shape, tree);
    if (guarded.isEmpty() && kind == StatementKind.WRITE && mayFireTriggers(shape, shape.words())) {
      return planned(plain);
    } else if (guarded.isEmpty()) {
      boolean listsCatalog =
          tree instanceof SessionStatement.Show show && show.subject().equals("TABLES");
      return listsCatalog ? plain.via(Route.DEFINITION, null) : plain;
    } else if (Procedures.isBlock(shape)) {
      return plain.via(Route.PROCEDURE, null);
    }
    return kind.readsOrWritesRows() ? planned(plain) : guarded(plain, guarded.get());
  }

  /** What cannot be read is left to the server, unless it may hold something protected. */
  private @Nullable SessionStatement tree(Shape shape, boolean guarded) throws SQLException {
    try {
      return shape.parseSessionStatement();
    } catch (SQLException unreadable) {
      if (guarded || (protectsAnything() && isDynamic(shape))) {
        throw unreadable;
      }
      return null;
    }
  }

  private boolean runsInDriver(SessionStatement tree, Shape shape, boolean guarded) {
    if (tree instanceof SessionStatement.Assignments set) {
      // A constant may meet a protected column later.
      return protectsAnything()
          && !set.ofUserVariables().isEmpty()
          && (guarded
              || shape.words().contains(SystemView.DATABASE)
              || set.ofUserVariables().stream().anyMatch(one -> one.has(Token::isValue)));
    } else if (tree instanceof SessionStatement.LockTables lock) {
      return lock.locks().stream()
          .anyMatch(
              one ->
                  guards(one.table().name())
                      || !cache.catalog().triggeringEvents(one.table().name()).isEmpty());
    } else if (tree instanceof SessionStatement.LoadData load) {
      return guards(load.table().name())
          || mayFireTriggers(shape, List.of(load.table().name()))
          || (guarded && shape.words().contains("select"));
    } else if (tree instanceof SessionStatement.Do || tree instanceof SessionStatement.Explain) {
      return guarded;
    } else if (tree instanceof SessionStatement.Use) {
      return !protectsAnything();
    }
    return !(tree instanceof SessionStatement.Show) && protectsAnything();
  }

  private Part planned(Part plain) throws SQLException {
    Parsed parsed = new Parsed(plain.shape().parseTopLevel());
    // The word may be a column or an alias that happens to have a protected table's name.
    List<String> written =
        parsed.statement() instanceof Statement.Insert insert
            ? List.of(insert.table().name())
            : parsed.mentions().tables().stream().map(From.Named::name).toList();
    if (!readsProtected(parsed.mentions())
        && plain.shape().words().stream().noneMatch(cache.catalog().schema().programs()::answersTo)
        && !mayFireTriggers(plain.shape(), written)) {
      return plain;
    }
    for (From.Named table : parsed.mentions().tables()) {
      if (Names.isCatalogTable(table.name())) {
        throw Errors.refusal(
            "a statement on its own table " + table.name(), "Use the cipolla commands.");
      }
    }
    if (!plain.has(Effect.READS_COUNTERS) && !plain.has(Effect.READS_WARNINGS)) {
      cache.parsed.put(plain.shape().key(), parsed);
    }
    return plain.via(Route.PLANNED, parsed);
  }

  /** A statement that is no query or write, and has the name of something protected. */
  private Part guarded(Part plain, String name) throws SQLException {
    Shape shape = plain.shape();
    Tokens in = shape.tokens();
    StatementKind kind = shape.kind();
    if (kind == StatementKind.CONTROL
        || plain.tree() instanceof SessionStatement.LockTables
        || plain.tree() instanceof SessionStatement.LoadData
        || (in.at("LOCK") && shape.syntax().has(Feature.LOCK_NAMES_ONLY))) {
      checkSubqueries(shape);
      return plain;
    } else if (kind == StatementKind.DEFINITION
        || kind == StatementKind.TRUNCATE
        || (kind == StatementKind.DESCRIPTION
            && (!in.at("EXPLAIN") || shape.syntax().has(Feature.SESSION_STATEMENTS)))) {
      checkSubqueries(shape);
      return plain.via(Route.DEFINITION, null);
    } else if (in.at("COMMENT") && shape.syntax().has(Feature.COMMENT_STATEMENT)) {
      return plain.via(Route.DEFINITION, null);
    } else if (shape.verb().equals("CALL")
        && (shape.tableNames().stream().anyMatch(this::guards)
            || shape.words().stream().anyMatch(this::isFunction))) {
      return plain.via(Route.PROCEDURE, null);
    } else if (kind == StatementKind.OTHER && !in.peek().isKeyword()) {
      throw in.unexpected("a statement");
    }
    throw Errors.refusal(
        (shape.verb().isEmpty() ? "this statement" : shape.verb()) + " with the protected " + name,
        in.at("EXPLAIN")
            ? "Use 'cipolla explain'."
            : "Use SELECT, INSERT, UPDATE or DELETE; docs/limits.md lists what is refused.");
  }

  /** A view keeps no hints, but a procedure's statements and a new table's query follow theirs. */
  private void checkHints(Part part) throws SQLException {
    Shape shape = part.shape();
    if (part.route() == Route.DEFINITION
        && schemas.dialect().sessions().followsHints()
        && !Hints.of(shape).comments().isEmpty()
        && shape.words().stream().anyMatch(this::guards)
        && (shape.words().contains("procedure") || shape.words().contains("table"))) {
      throw Errors.refusal(
          "the hint SET_VAR inside a definition that names a protected table",
          "Use SET before the statement that needs it.");
    }
  }

  private boolean guards(String name) {
    return cache.catalog().guards(name.toLowerCase(Locale.ROOT));
  }

  private boolean protectsAnything() {
    return cache.protectsAnything();
  }

  private boolean readsProtected(Mentions mentions) {
    return mentions.tables().stream().anyMatch(table -> guards(table.name()))
        || mentions.functions().stream().anyMatch(this::isFunction);
  }

  private boolean isFunction(String name) {
    return cache
        .catalog()
        .schema()
        .programs()
        .function(name.substring(name.indexOf('.') + 1))
        .isPresent();
  }

  /**
   * Whether the statement could run triggers of the catalog, if it writes to one of these tables.
   */
  private boolean mayFireTriggers(Shape shape, Collection<String> tables) {
    return tables.stream()
        .flatMap(table -> cache.catalog().triggeringEvents(table).stream())
        .anyMatch(event -> event.mayComeFrom(shape));
  }

  /** These statements may reach the server as they were written. */
  private void checkSubqueries(Shape shape) throws SQLException {
    for (Query query : EmbeddedSql.subqueries(shape)) {
      if (readsProtected(Mentions.of(new Statement.Select(query)))) {
        throw Errors.refusal(
            "a subquery on a protected table inside " + shape.verb(),
            "Run it as a query of its own.");
      }
    }
  }

  private static boolean isDynamic(Shape shape) {
    return shape.tokens().at("PREPARE")
        || Procedures.isDynamicBlock(shape)
        || (!shape.kind().readsOrWritesRows()
            && shape.kind() != StatementKind.DEFINITION
            && EmbeddedSql.isDynamic(shape));
  }

  private void checkAllowed(Shape shape, @Nullable SessionStatement tree) throws SQLException {
    if (protectsAnything() && isDynamic(shape)) {
      throw Errors.refusal(
          "SQL inside a string (" + shape.verb() + "), in which it cannot see protected tables",
          "Use a JDBC PreparedStatement.");
    }
    Tokens in = shape.tokens();
    boolean switches =
        in.at("USE")
            || (in.at("SET", "SCHEMA") && !shape.syntax().has(Feature.SETTINGS_ARE_NO_VARIABLES))
            || (in.at("ALTER", "SESSION") && shape.words().contains("current_schema"));
    boolean stays =
        tree instanceof SessionStatement.Use use
            ? use.database().equalsIgnoreCase(schemas.database())
            : !switches || shape.words().contains(schemas.database().toLowerCase(Locale.ROOT));
    if (!stays) {
      throw Whereabouts.refusal();
    }
  }
}

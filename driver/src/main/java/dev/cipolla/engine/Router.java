package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.ddl.Definitions;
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
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Decides where each statement goes. What names something protected and has no route is refused.
 */
record Router(PlanCache cache, Schemas schemas) {
  private static final Set<String> PLANNED =
      Set.of("SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE");
  private static final Set<String> DEFINING =
      Set.of("CREATE", "ALTER", "RENAME", "TRUNCATE", "DROP");
  private static final Set<String> DESCRIBING =
      Set.of("SHOW", "DESCRIBE", "DESC", "ANALYZE", "OPTIMIZE", "CHECK");

  /** These hold names alone, and never data. */
  private static final Set<String> HARMLESS =
      Set.of("GRANT", "REVOKE", "FLUSH", "SAVEPOINT", "ROLLBACK", "RELEASE", "COMMIT", "USE");

  /** These can run a SET on the server. */
  private static final Set<String> RUNNING =
      Set.of("CALL", "EXECUTE", "DO", "IF", "CASE", "LOOP", "WHILE", "REPEAT", "FOR", "DECLARE");

  private static final Pattern COUNTERS =
      Pattern.compile("\\b(row_count|found_rows)\\s*\\(", Pattern.CASE_INSENSITIVE);

  Routed route(String sql, List<Shape> shapes, boolean allowsSeveral) throws SQLException {
    List<Routed.Part> parts = new ArrayList<>();
    Set<Routed.Effect> effects = EnumSet.noneOf(Routed.Effect.class);
    boolean unchanged = true;
    int placeholders = 0;
    for (Shape shape : shapes) {
      // After a change of mode, the server would read the rest of the string by other rules than
      // the driver did.
      unchanged &= !effects.contains(Routed.Effect.CHANGES_SETTINGS);
      Routed.Part part = part(shape);
      if (part.route() == Routed.Route.UNCHANGED && Definitions.takes(shape, cache.catalog())) {
        part = new Routed.Part(shape, Routed.Route.DEFINITION, null, part.effects());
      }
      checkHints(part);
      parts.add(part);
      effects.addAll(part.effects());
      unchanged &= part.route() == Routed.Route.UNCHANGED;
      placeholders += shape.placeholders();
    }
    if (!unchanged && parts.size() > 1 && !allowsSeveral) {
      throw Fault.SYNTAX.error(
          "The string holds several statements, which needs allowMultiQueries=true");
    }
    return new Routed(sql, cache, parts, unchanged, placeholders, effects);
  }

  private Routed.Part part(Shape shape) throws SQLException {
    String verb = shape.verb();
    Parsed known = PLANNED.contains(verb) ? cache.parsed.get(shape.key()) : null;
    if (known != null) {
      return new Routed.Part(
          shape, Routed.Route.PLANNED, known, Set.of(Routed.Effect.NAMES_TABLES));
    }
    checkAllowed(shape);
    Set<Routed.Effect> effects = effects(shape);

    Catalog catalog = cache.catalog();
    Optional<String> guarded = shape.words().stream().filter(catalog::guards).findFirst();
    boolean listsCatalog =
        verb.equals("SHOW") && shape.words().contains("tables") && !shape.words().contains("open");
    boolean namesOnly =
        HARMLESS.contains(verb)
            || (verb.equals("LOCK") && shape.syntax().has(Feature.LOCK_NAMES_ONLY));
    if (guarded.isPresent()
        && (namesOnly || DESCRIBING.contains(verb) || DEFINING.contains(verb))) {
      checkSubqueries(shape);
    }
    if ((guarded.isEmpty() && !listsCatalog) || namesOnly) {
      return new Routed.Part(shape, Routed.Route.UNCHANGED, null, effects);
    }
    if (Procedures.isBlock(shape)) {
      return new Routed.Part(shape, Routed.Route.PROCEDURE, null, effects);
    }
    if (PLANNED.contains(verb)) {
      Parsed parsed = new Parsed(shape.parse());
      // The word may be a column or an alias that happens to have a protected table's name.
      if (!readsProtected(parsed.mentions())) {
        return new Routed.Part(shape, Routed.Route.UNCHANGED, null, effects);
      }
      checkNoCatalogTable(parsed);
      if (effects.contains(Routed.Effect.READS_COUNTERS)) {
        // Planning may itself send statements, which reset the counters.
        throw Errors.refusal(
            "ROW_COUNT() and FOUND_ROWS() in a statement on a protected table",
            "Pass JDBC's update count as a parameter.");
      }
      if (Diagnostics.areAskedBy(shape)) {
        throw Errors.refusal(
            "@@warning_count and @@error_count in a statement on a protected table",
            "Read them in a query of their own.");
      }
      cache.parsed.put(shape.key(), parsed);
      return new Routed.Part(
          shape, Routed.Route.PLANNED, parsed, Set.of(Routed.Effect.NAMES_TABLES));
    }
    if (DEFINING.contains(verb)
        || DESCRIBING.contains(verb)
        || (verb.equals("COMMENT") && shape.syntax().has(Feature.COMMENT_STATEMENT))) {
      return new Routed.Part(shape, Routed.Route.DEFINITION, null, effects);
    }
    if (verb.equals("CALL") && shape.tableNames().stream().anyMatch(catalog::guards)) {
      return new Routed.Part(shape, Routed.Route.PROCEDURE, null, effects);
    }
    throw Errors.refusal(
        (verb.isEmpty() ? "this statement" : verb) + " with the protected " + guarded.orElseThrow(),
        verb.equals("EXPLAIN")
            ? "Use 'cipolla explain'."
            : "Use SELECT, INSERT, UPDATE or DELETE; docs/limits.md lists what is refused.");
  }

  /** A view keeps no hints, but a procedure's statements and a new table's query follow theirs. */
  private void checkHints(Routed.Part part) throws SQLException {
    Shape shape = part.shape();
    if (part.route() == Routed.Route.DEFINITION
        && schemas.dialect().sessions().followsHints()
        && !Hints.of(shape).comments().isEmpty()
        && shape.words().stream().anyMatch(cache.catalog()::guards)
        && (shape.words().contains("procedure") || shape.words().contains("table"))) {
      throw Errors.refusal(
          "the hint SET_VAR inside a definition that names a protected table",
          "Use SET before the statement that needs it.");
    }
  }

  private boolean readsProtected(Mentions mentions) {
    return mentions.tables().stream()
        .anyMatch(table -> cache.catalog().guards(table.name().toLowerCase(Locale.ROOT)));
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

  private static void checkNoCatalogTable(Parsed parsed) throws SQLException {
    for (From.Named table : parsed.mentions().tables()) {
      if (Names.isCatalogTable(table.name())) {
        throw Errors.refusal(
            "a statement on its own table " + table.name(), "Use the cipolla commands.");
      }
    }
  }

  private void checkAllowed(Shape shape) throws SQLException {
    String verb = shape.verb();
    if (verb.equals("PREPARE")
        || Procedures.isDynamicBlock(shape)
        || (!PLANNED.contains(verb) && !DEFINING.contains(verb) && EmbeddedSql.isDynamic(shape))) {
      throw Errors.refusal(
          "SQL inside a string (" + verb + "), in which it cannot see protected tables",
          "Use a JDBC PreparedStatement.");
    }
    boolean switches =
        verb.equals("USE")
            || (verb.equals("SET") && shape.text().matches("(?is)\\s*SET\\s+SCHEMA\\b.*"))
            || (verb.equals("ALTER") && shape.words().contains("current_schema"));
    if (switches && !shape.words().contains(schemas.database().toLowerCase(Locale.ROOT))) {
      throw Errors.refusal(
          "a switch to another database, which has a catalog of its own",
          "Open a connection to that database.");
    }
  }

  private static Set<Routed.Effect> effects(Shape shape) {
    Set<Routed.Effect> effects = EnumSet.noneOf(Routed.Effect.class);
    String verb = shape.verb();
    if ((shape.words().contains("row_count") || shape.words().contains("found_rows"))
        && COUNTERS.matcher(shape.text()).find()) {
      effects.add(Routed.Effect.READS_COUNTERS);
    } else if (!shape.tableNames().isEmpty()) {
      effects.add(Routed.Effect.NAMES_TABLES);
    }

    if (maySetVariables(shape)) {
      boolean readsOtherwise =
          (verb.equals("SET") && shape.syntax().has(Feature.SET_CHANGES_SYNTAX))
              || shape.text().toLowerCase(Locale.ROOT).contains("sql_mode");
      effects.add(
          readsOtherwise ? Routed.Effect.CHANGES_SETTINGS : Routed.Effect.MAY_CHANGE_SETTINGS);
    }
    if (DEFINING.contains(verb) && !verb.equals("TRUNCATE")) {
      effects.add(
          shape.words().contains("temporary")
              ? Routed.Effect.MAKES_TEMPORARY
              : Routed.Effect.CHANGES_TABLES);
    }
    return effects;
  }

  private static boolean maySetVariables(Shape shape) {
    return switch (shape.verb()) {
      // Without a further word, it gives constants to user variables.
      case "SET" -> shape.words().size() > 1 || shape.text().contains("@@");
      case "BEGIN" -> shape.words().contains("end");
      case "ALTER" -> shape.words().contains("session");
      default -> RUNNING.contains(shape.verb());
    };
  }
}

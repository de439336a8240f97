package dev.cipolla.engine;

import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.catalog.TableName;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.View;
import dev.cipolla.sql.EmbeddedSql;
import dev.cipolla.sql.From;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds what the server's own routines, triggers and views may use when a statement runs. It goes
 * by their words, and so errs on the side of finding too much.
 */
final class ServerPrograms {
  private ServerPrograms() {}

  /**
   * What a statement says.
   *
   * @param databases the other ones that it may name
   * @param anyRoutine whether it has parts that the words do not show, as a view of the catalog has
   */
  record Start(Set<String> words, Set<String> databases, boolean writes, boolean anyRoutine) {
    static Start of(Routed.Part part) {
      Shape shape = part.shape();
      StatementKind kind = shape.kind();
      boolean runs =
          !part.tables().isEmpty()
              || part.shape().text().contains("(")
              || kind == StatementKind.PROGRAM;
      return new Start(
          runs && Effects.runsExpressions(shape) ? shape.words() : Set.of(),
          qualifiers(shape),
          kind == StatementKind.WRITE || part.tree() instanceof SessionStatement.LoadData,
          false);
    }

    /** For a statement that has a tree and no text. */
    static Start of(Parsed parsed) {
      Set<String> words = new HashSet<>(Set.of(""));
      Set<String> databases = new HashSet<>();
      for (From.Named table : parsed.mentions().tables()) {
        words.add(table.name().toLowerCase(Locale.ROOT));
        Optional.ofNullable(table.database()).ifPresent(databases::add);
      }
      return new Start(words, databases, !(parsed.statement() instanceof Statement.Select), true);
    }
  }

  /**
   * What the programs that may run have in them.
   *
   * @param hidden whether this account may not read one of them
   */
  record Reach(Set<String> variables, Set<String> words, boolean hidden) {}

  /** One database's programs at a moment. */
  record Listing(List<Body> bodies, long nanoTime) {}

  /** A trigger has the name of its table, or none if it cannot be seen. */
  record Body(
      String name,
      SessionDialect.Program.Kind kind,
      boolean hidden,
      Set<String> words,
      Set<String> variables,
      Set<String> databases) {}

  static Reach reach(Start start, SessionState state) throws SQLException {
    SessionState.View view = state.routingView();
    Set<String> named = new HashSet<>(start.words());
    Set<String> databases = new LinkedHashSet<>(start.databases());
    databases.add(view.database());
    boolean behindViews = named.stream().anyMatch(word -> view.catalog().view(word).isPresent());
    if (behindViews) {
      for (View stored : view.catalog().views()) {
        named.addAll(SqlText.names(stored.sql(), view.dialect().syntax()));
      }
    }
    Set<Body> reached = Collections.newSetFromMap(new IdentityHashMap<>());
    Map<String, List<Body>> listed = new HashMap<>();
    boolean writes = start.writes();
    for (int known = -1; known < reached.size(); ) {
      known = reached.size();
      for (String database : List.copyOf(databases)) {
        if (!listed.containsKey(database)) {
          listed.put(database, bodies(database, view, state));
        }
        for (Body body : listed.get(database)) {
          boolean runs =
              switch (body.kind()) {
                case TRIGGER -> writes && (body.name().isEmpty() || named.contains(body.name()));
                case FUNCTION -> start.anyRoutine() || named.contains(body.name());
                case PROCEDURE, VIEW -> named.contains(body.name());
              };
          if (runs && reached.add(body)) {
            named.addAll(body.words());
            databases.addAll(body.databases());
            writes |= body.kind() != SessionDialect.Program.Kind.VIEW;
          }
        }
      }
    }
    return new Reach(
        reached.stream().flatMap(body -> body.variables().stream()).collect(Collectors.toSet()),
        reached.stream().flatMap(body -> body.words().stream()).collect(Collectors.toSet()),
        reached.stream().anyMatch(Body::hidden));
  }

  private static List<Body> bodies(String database, SessionState.View view, SessionState state)
      throws SQLException {
    Listing known = view.cache.programs.get(database);
    if (known == null || System.nanoTime() - known.nanoTime() > CatalogStore.LEASE.toNanos()) {
      state.diagnostics.saveFromProbe();
      List<Body> bodies = new ArrayList<>();
      for (SessionDialect.Program program :
          view.dialect().sessions().programs(state.raw(), database)) {
        bodies.add(read(program, view.dialect().syntax()));
      }
      known = new Listing(bodies, System.nanoTime());
      view.cache.programs.put(database, known);
    }
    return known.bodies();
  }

  private static Body read(SessionDialect.Program program, Syntax syntax) {
    Set<String> words = new HashSet<>();
    Set<String> variables = new HashSet<>();
    Set<String> databases = new HashSet<>();
    boolean hidden = program.body().isEmpty() && program.kind() != SessionDialect.Program.Kind.VIEW;
    try {
      for (Shape shape : Shape.split(program.body(), syntax)) {
        words.addAll(shape.words());
        variables.addAll(VariableName.in(shape.tokens()));
        databases.addAll(qualifiers(shape));
        hidden |= EmbeddedSql.isDynamic(shape);
      }
    } catch (SQLException listedWithoutItsEscapes) {
      hidden = true;
    }
    return new Body(
        program.name().toLowerCase(Locale.ROOT),
        program.kind(),
        hidden,
        words,
        variables,
        databases);
  }

  /** The databases before the names of tables and routines. */
  private static Set<String> qualifiers(Shape shape) {
    Set<String> found = new HashSet<>();
    TableName.in(shape).forEach(name -> Optional.ofNullable(name.database()).ifPresent(found::add));
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      if (in.peek().isName() && in.peek(1).is(".") && in.peek(3).is("(")) {
        found.add(in.peek().text());
      }
    }
    found.removeIf(SystemView.DATABASE::equalsIgnoreCase);
    return found;
  }
}

package dev.cipolla.engine;

import dev.cipolla.catalog.TableName;
import dev.cipolla.sql.Shape;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A string of SQL with the route of each of its statements. */
record Routed(
    String sql,
    PlanCache cache,
    List<Part> parts,
    boolean passesThrough,
    int placeholders,
    Set<Effect> effects)
    implements Prepared {
  /** {@code parsed} is set for {@link Route#PLANNED} alone. */
  record Part(
      Shape shape,
      Route route,
      @Nullable Parsed parsed,
      Set<Effect> effects,
      List<TableName> tables) {
    private static final Set<String> ROW_VERBS =
        Set.of("SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE");

    Part(Shape shape, Route route, @Nullable Parsed parsed, Set<Effect> effects) {
      this(shape, route, parsed, effects, TableName.in(shape));
    }

    /** Such a statement cannot begin or end a transaction, not even through a trigger. */
    boolean readsOrWritesRows() {
      return ROW_VERBS.contains(shape.verb());
    }

    boolean beginsWithoutSnapshot() {
      return (shape.verb().equals("START") && shape.words().equals(Set.of("start", "transaction")))
          || (shape.verb().equals("BEGIN") && shape.words().size() == 1);
    }
  }

  enum Route {
    UNCHANGED,
    PLANNED,
    DEFINITION,
    PROCEDURE
  }

  /** The same statements, for the engine to run even if the server gets them unchanged. */
  Routed throughEngine() {
    return new Routed(sql, cache, parts, false, placeholders, effects);
  }

  /** What a statement needs from the session, or does to it. */
  enum Effect {
    NAMES_TABLES,
    READS_COUNTERS,
    /** It may change how SQL is read. */
    CHANGES_SETTINGS,
    /** It may change a setting that only plans depend on. */
    MAY_CHANGE_SETTINGS,
    CHANGES_TABLES,
    MAKES_TEMPORARY
  }

  @Override
  public boolean isUpsert() {
    Shape shape = parts.get(0).shape();
    return shape.words().contains("duplicate") && InsertForm.of(shape).upsert();
  }

  @Override
  public String verb() {
    return parts.get(0).shape().verb();
  }

  @Override
  public String toString() {
    return "Routed[" + verb() + "]";
  }
}

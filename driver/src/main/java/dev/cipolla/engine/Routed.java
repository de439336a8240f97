package dev.cipolla.engine;

import dev.cipolla.catalog.TableName;
import dev.cipolla.sql.SessionStatement;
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

  /**
   * One statement.
   *
   * @param parsed set for {@link Route#PLANNED} alone
   * @param tree set for a statement about the session, whatever its route
   * @param variables the user variables that it reads or sets when it runs
   */
  record Part(
      Shape shape,
      Route route,
      @Nullable Parsed parsed,
      @Nullable SessionStatement tree,
      Set<Effect> effects,
      List<TableName> tables,
      Set<String> variables) {
    Part via(Route other, @Nullable Parsed statement) {
      return new Part(shape, other, statement, tree, effects, tables, variables);
    }

    boolean has(Effect effect) {
      return effects.contains(effect);
    }

    boolean readsOrWritesRows() {
      return shape.kind().readsOrWritesRows();
    }

    boolean beginsWithoutSnapshot() {
      return has(Effect.BEGINS) && shape.words().size() == (shape.tokens().at("START") ? 2 : 1);
    }
  }

  enum Route {
    UNCHANGED,
    PLANNED,
    DEFINITION,
    PROCEDURE,
    SESSION
  }

  /** What a statement needs from the session, or does to it. */
  enum Effect {
    NAMES_TABLES,
    /** It calls ROW_COUNT() or FOUND_ROWS(). */
    READS_COUNTERS,
    /** It reads the warnings of the statement before it, or their number. */
    READS_WARNINGS,
    /** It may change how SQL is read. */
    CHANGES_SETTINGS,
    /** It may change a setting that only plans depend on. */
    MAY_CHANGE_SETTINGS,
    CHANGES_TABLES,
    MAKES_TEMPORARY,
    /** It is a query that sets user variables. */
    SETS_VARIABLES,
    /** It begins a transaction. */
    BEGINS
  }

  @Override
  public boolean isPlain() {
    if (!passesThrough) {
      for (Part part : parts) {
        if (part.route() != Route.UNCHANGED) {
          return false;
        }
      }
    }
    return true;
  }

  /** The same statements, for the engine to run even if the server gets them unchanged. */
  Routed throughEngine() {
    return new Routed(sql, cache, parts, false, placeholders, effects);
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

  @Override
  public @Nullable String withReturning(String columns) {
    Shape shape = parts.get(0).shape();
    return parts.size() > 1
        ? null
        : shape.words().contains("returning") ? sql : shape.text() + "\nRETURNING " + columns;
  }
}

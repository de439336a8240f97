package dev.cipolla.plan.bind;

import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.tree.Term;
import org.jspecify.annotations.Nullable;

/**
 * A name by which a query can read a value.
 *
 * @param table the name that may qualify it
 * @param reach how it can be found
 */
public record Field(
    @Nullable String table,
    String name,
    Term term,
    boolean nullable,
    ResultColumn.@Nullable Origin origin,
    Reach reach) {
  /** How a field can be found. */
  public enum Reach {
    ANY,
    /** An invisible column, which {@code *} leaves out. */
    BY_NAME,
    /** A column that USING has merged with another. */
    QUALIFIED,
    /** The result of that merge. */
    UNQUALIFIED
  }

  /** A computed value. */
  static Field of(String name, Term term) {
    boolean nullable =
        !(term instanceof Term.Constant constant) || constant.value().content() == null;
    return new Field(null, name, term, nullable, null, Reach.ANY);
  }

  Field with(Reach newReach) {
    return new Field(table, name, term, nullable, origin, newReach);
  }

  public Field with(Term newTerm) {
    return new Field(table, name, newTerm, nullable, origin, reach);
  }

  Field named(String newName) {
    return new Field(table, newName, term, nullable, origin, Reach.ANY);
  }

  /** As an item of the select list, whose name no table qualifies. */
  Field unqualified() {
    return new Field(null, name, term, nullable, origin, Reach.ANY);
  }

  Field orNull() {
    return new Field(table, name, term, true, origin, reach);
  }
}

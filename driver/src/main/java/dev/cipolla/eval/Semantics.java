package dev.cipolla.eval;

import dev.cipolla.sql.JsonRows;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One database's rules for computing, under one {@link Environment}. It never guesses. */
public interface Semantics {
  /** A constant's type on this connection: text gets the connection's collation. */
  SqlType constantType(SqlType type);

  /**
   * Resolves an {@link Expr.Call}, or gives nothing if the driver does not know the function for
   * these types (OPAQUE among them). Truth values are {@code Long} 0 or 1, or NULL.
   */
  Optional<Scalar> scalar(String name, @Nullable String option, List<Operand> arguments)
      throws SQLException;

  /**
   * Whether {@link #locate} and {@link #comparisonKeys}, which know only types, give this test's
   * outcome.
   */
  default boolean followsTypes(String name, List<Operand> arguments) {
    return true;
  }

  /**
   * Checks on the arguments of a test, by index. They refuse the values for which the database's
   * answer depends on its plan.
   *
   * @param writes whether the test picks rows for a write
   */
  default Map<Integer, Conversion> guards(String name, List<Operand> arguments, boolean writes)
      throws SQLException {
    return Map.of();
  }

  /** As {@link #guards}, for two values that meet in an IN list of several rows. */
  default Map<Integer, Conversion> rowListGuards(SqlType left, SqlType right) {
    return Map.of();
  }

  /** The type of an item of a select list, for what refers to it by name. */
  default SqlType ofAlias(SqlType item) {
    return item;
  }

  /**
   * As {@link #guards}, for a value that the driver sends to a plain column; null if none is
   * needed.
   */
  default @Nullable Conversion plainGuard(SqlType value, SqlType column) {
    return null;
  }

  /** As {@link #guards}, for a parameter that is stored in a column; null if none is needed. */
  default @Nullable Conversion parameterGuard(SqlType parameter, SqlType column) {
    return null;
  }

  /**
   * Whether the database applies this condition of a WHERE only after those written before it, so
   * that it does not save a row from their errors.
   */
  default boolean testsInWrittenOrder(String name, List<Operand> arguments) {
    return false;
  }

  /** The check on the values of a column of EXCEPT or INTERSECT in a write. */
  default @Nullable Conversion setGuard(List<SqlType> branches) throws SQLException {
    return null;
  }

  /** Whether the database can lose or keep a row when it reads EXCEPT or INTERSECT as a table. */
  default boolean misreadsDerivedSets() {
    return false;
  }

  /**
   * Whether an upsert counts NULL assigned over NULL as a change, in a column with this default.
   */
  default boolean countsNullOverNull(SqlType column, Object defaultValue) {
    return false;
  }

  /** The type of an expression that sets a user variable to a value of this type. */
  default SqlType ofAssignment(SqlType value) {
    return value;
  }

  /** Whether a cast between these types leaves every value, and how it compares, as it is. */
  default boolean onlyRelabels(SqlType from, SqlType to) {
    return false;
  }

  /**
   * The elements of a constant that is read as an array of the {@code declared} type, if they are
   * known.
   */
  default Optional<List<Value>> elements(Value array, SqlType declared) throws SQLException {
    return Optional.empty();
  }

  /**
   * Resolves a function in FROM. Its rows take all arguments as one array, in which none is NULL.
   */
  default Optional<Expansion> expand(String function, List<SqlType> arguments) throws SQLException {
    return Optional.empty();
  }

  /** Refuses a type whose {@link #keys} tell which values are equal, but not how they sort. */
  default void requireOrder(SqlType type) throws SQLException {}

  /**
   * Refuses the values that a plain column of this type holds and a protected one cannot; null if
   * there are none.
   */
  default @Nullable Conversion protectedGuard(SqlType column) {
    return null;
  }

  /** The type of a subquery that is used as a value. */
  default SqlType ofSubquery(SqlType output) {
    return output;
  }

  /** The type of a window function that gives another row's value, such as LAG. */
  default SqlType ofOtherRow(SqlType value) {
    return value;
  }

  Optional<Aggregator> aggregate(String name, List<SqlType> arguments, @Nullable String separator)
      throws SQLException;

  /** Resolves JSON_TABLE, or gives nothing if the driver does not know it for these types. */
  default Optional<Expansion> expand(JsonRows shape, SqlType document) throws SQLException {
    return Optional.empty();
  }

  /** Resolves MATCH ... AGAINST as a condition, for the columns' types and then the search's. */
  default Optional<TextSearch> textSearch(@Nullable String mode, List<SqlType> types)
      throws SQLException {
    return Optional.empty();
  }

  /** AVG from a SUM and a COUNT of a column of this type, as a function of those two. */
  Scalar average(SqlType argument) throws SQLException;

  /** The type of a set operation's column. */
  SqlType unify(List<SqlType> types) throws SQLException;

  /**
   * Converts to a type that {@link #unify} gave. With equal types it brings a computed value to
   * what the database keeps in a temporary table, dropping digits that division carries along.
   */
  Conversion convert(SqlType from, SqlType to) throws SQLException;

  /** The type that a computed value, other than a bare column, has after a temporary table. */
  default SqlType materialised(SqlType computed) {
    return computed;
  }

  /** The type that a GROUP BY key has under ROLLUP. */
  default SqlType rolledUp(SqlType key) {
    return key;
  }

  /**
   * Brings a computed value to what the caller is sent. Unlike {@link #convert} it leaves the
   * result of CASE with the decimals of the branch that was taken, as MySQL does without a
   * temporary table.
   */
  default Conversion show(SqlType type) throws SQLException {
    return convert(type, type);
  }

  /** The keys that ORDER BY, GROUP BY and DISTINCT use. */
  Keys keys(SqlType type) throws SQLException;

  /** The keys of an ORDER BY item that is not the last, whose ties decide the order. */
  default Keys leadingKeys(SqlType type) throws SQLException {
    return keys(type);
  }

  /** As {@link #comparisonKeys}, for the two sides of IN or ANY with a subquery. */
  default Keys subqueryKeys(SqlType own, SqlType other) throws SQLException {
    return comparisonKeys(own, other);
  }

  /** The keys of the {@code own} side when it is compared with the {@code other} by = or <. */
  Keys comparisonKeys(SqlType own, SqlType other) throws SQLException;

  /**
   * Places constants among the values of a column's encoding, for comparing on ciphertext. Gives
   * nothing where that would change the outcome: text against a number, or another collation.
   *
   * @param ordered whether the comparison is one of order, and not of equality
   */
  Optional<Locator> locate(SqlType column, SqlType encoding, SqlType constant, boolean ordered)
      throws SQLException;

  /**
   * What the database would store in a column, converted, rounded and checked, or its error. NULL
   * stays NULL.
   *
   * @param column the name for error messages
   */
  Conversion assign(SqlType from, SqlType to, String column) throws SQLException;

  /** As {@link #assign}, for a value that comes from no column. */
  default Conversion assignConstant(SqlType from, SqlType to, String column) throws SQLException {
    return assign(from, to, column);
  }

  /** What a NOT NULL column gets for a missing value when the write is not strict. */
  Object implicitDefault(SqlType type) throws SQLException;

  /** As {@link #implicitDefault}, for a NULL. */
  default Object inPlaceOfNull(SqlType type) throws SQLException {
    return implicitDefault(type);
  }

  /** See {@link #locate}. */
  @FunctionalInterface
  interface Locator {
    Position locate(@Nullable Object constant, Context context) throws SQLException;

    /**
     * For a constant of BETWEEN or of a longer IN list, which a database may read more leniently.
     */
    default Locator listed() {
      return this;
    }
  }

  /** Fails if WHERE, ON and HAVING take no value of this type. */
  default void requireCondition(SqlType type) throws SQLException {}

  /**
   * Whether the column that USING makes of two has the type that they have in common, and not the
   * first one's.
   */
  default boolean mergesToCommonType(SqlType one, SqlType other) {
    return false;
  }
}

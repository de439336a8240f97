package dev.cipolla.dialect;

import dev.cipolla.eval.Environment;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.RowKey;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How a database spells the parts of rewritten statements, and the rules that its queries follow.
 */
public interface QueryDialect {
  /** An aggregate that gives one of the group's values. */
  String anyValue(String sql);

  /**
   * Of the rows with the least or greatest key, which has this many bytes, one row's {@code value}.
   */
  String valueAt(String minOrMax, String key, int keyWidth, String value);

  /**
   * As {@link #valueAt} for a date's order cell, which a {@link PartialDate} makes a byte longer.
   */
  default String valueAtDate(String minOrMax, String key, int keyWidth, String value) {
    return valueAt(minOrMax, key, keyWidth, value);
  }

  /** A condition: the Bloom filter has every bit of the mask. */
  String hasBits(String filter, String mask);

  /** Equality under which NULL equals NULL. */
  String same(String left, String right);

  /** The expression to select, so that {@link Dialect#read} loses nothing of its value. */
  default String fetchable(String sql, SqlType type) {
    return sql;
  }

  /** A constant as SQL, or null if it is safer to bind it. */
  @Nullable String literal(Value value);

  /** The clause for a count of rows and an offset, at least one of which is given. */
  String limit(@Nullable String count, @Nullable String offset);

  /**
   * The clause that makes a write's read of tables that it does not change see their newest rows.
   */
  @Nullable String shareLock();

  /** Whether grouped queries and subqueries take a locking clause. */
  boolean locksEveryBlock();

  /** Whether a query with a row limit, or a part of a UNION ALL, takes a locking clause. */
  default boolean locksAnyQuery() {
    return true;
  }

  /** A condition that lets only so many rows pass, and that goes with a locking clause; or null. */
  default @Nullable String firstRows(String count) {
    return null;
  }

  /** Whether one INSERT takes several rows, and a batch of them gives its generated keys. */
  default boolean insertsSeveralRows() {
    return true;
  }

  /** A placeholder that the server takes as a value of this type. That of NULL may be a literal. */
  default String placeholder(SqlType type) {
    return "?";
  }

  /** The NULL that a part of a UNION ALL selects where another has a value of this type. */
  default String absent(SqlType type) {
    return "NULL";
  }

  /** The server's type for a cell of so many bytes. A BLOB can be neither grouped nor counted. */
  default SqlType cellType(long width) {
    return SqlType.BYTES;
  }

  /** The outermost select list, with aliases if the server needs them. */
  default List<String> named(List<String> items) {
    return items;
  }

  /** A query as one part of a UNION ALL. */
  default String branch(String select) {
    return "(" + select + ")";
  }

  /** What follows the select list of a query without a table. */
  default String fromNothing() {
    return "";
  }

  /** Whether it can be given windows; {@code simple} if they are all one, over one table. */
  default boolean runsWindows(boolean simple) {
    return false;
  }

  boolean nullsSortLow();

  boolean requiresFullGrouping(Environment environment);

  boolean havingSeesSelectedOnly();

  /** The type of ROW_NUMBER and RANK. */
  SqlType rankType();

  /** The type of PERCENT_RANK and CUME_DIST. */
  default SqlType shareType() {
    return SqlType.of(Kind.DOUBLE);
  }

  /** Whether a subquery of a write may read the table being written. */
  default boolean writesMayReadTarget() {
    return true;
  }

  /** Whether UPDATE IGNORE counts a row that it leaves alone because of a CHECK as found. */
  default boolean countsRejectedRows() {
    return true;
  }

  default boolean has(QueryTrait trait) {
    return false;
  }

  /** A part of a {@link RowKey} as text, from a cell or from a plain column of this kind. */
  default String keyText(String sql, Kind kind) {
    throw new IllegalStateException("This database binds no rows");
  }

  /** The bytes of the texts in ASCII, and then those of the cell. */
  default String textsBefore(List<String> texts, String cell) {
    throw new IllegalStateException("This database binds no rows");
  }

  /** What follows a table in an UPDATE by its primary key, so that no other rows are locked. */
  default String byPrimaryKey() {
    return "";
  }

  /** SQL that draws the next value of a counting column before its row is written, if any can. */
  default Optional<String> nextKey(Table table, Column counter) {
    return Optional.empty();
  }

  /** What to select for one of a column's cells. A bound cell comes after its row's key. */
  default String readable(Table table, Column column, Cell cell, UnaryOperator<String> qualify) {
    String sql = table.cellSql(column, cell, qualify);
    // A table that is only planned against may lack its keys.
    if (!cell.bound() || table.primaryKey().isEmpty()) {
      return sql;
    }
    List<String> texts = new ArrayList<>();
    for (Column key : table.keyColumns()) {
      texts.add(
          key.storage() instanceof Storage.Encrypted stored
              ? keyText(qualify.apply(stored.open(Form.DET).orElseThrow().name()), Kind.VARBINARY)
              : keyText(qualify.apply(key.storage().names().get(0)), key.type().kind()));
      texts.add("','");
    }
    texts.set(texts.size() - 1, "'" + RowKey.END + "'");
    return textsBefore(texts, sql);
  }

  /** The aggregate that multiplies Paillier ciphertexts. */
  default String sum(String cell, String modulus) {
    return "CIPOLLA_SUM(" + cell + ", " + modulus + ")";
  }

  /** The product of two Paillier ciphertexts. */
  default String add(String left, String right, String modulus) {
    return "CIPOLLA_ADD(" + left + ", " + right + ", " + modulus + ")";
  }

  /** As {@link #anyValue(String)}, where it depends on the type. */
  default String anyValue(String sql, SqlType type) {
    return anyValue(sql);
  }

  /** The least or greatest of some cells. */
  default String extreme(String minOrMax, String cell) {
    return minOrMax + "(" + cell + ")";
  }

  /** A column as the left side of an assignment. */
  default String assigned(String alias, String column) {
    return alias + "." + column;
  }

  /** A block's locking clause, which is meant for the tables with these aliases. */
  default String lock(String clause, List<String> tables, boolean writes) {
    return clause;
  }

  /** Whether the server has a value under a name that no column has, such as a whole row. */
  default boolean isImplicitColumn(String name, boolean namesTable) {
    return false;
  }
}

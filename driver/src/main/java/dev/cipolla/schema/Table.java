package dev.cipolla.schema;

import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A table, or a view that lives on the server, in logical names.
 *
 * @param constraints all CHECKs, whoever applies them
 * @param marker the physical column that every rewritten statement names, so that it fails once the
 *     layout has changed. It is a NOT NULL integer without a default, and rows hold 0. Null for a
 *     plain table.
 * @param hiddenKey the physical primary key of a protected table that declares none: 16 bytes from
 *     {@link HiddenKeys}
 * @param options the SQL after the closing parenthesis of its definition
 * @param collation what its text columns have unless they say otherwise
 */
public record Table(
    String name,
    List<Column> columns,
    List<Index> indexes,
    List<ForeignKey> foreignKeys,
    List<Check> constraints,
    @Nullable String marker,
    @Nullable String hiddenKey,
    String options,
    @Nullable String collation) {

  public enum IndexKind {
    PRIMARY,
    UNIQUE,
    ORDINARY,
    FULLTEXT,
    SPATIAL
  }

  /**
   * One column or expression of an index.
   *
   * @param text a column's name, or an expression's SQL
   * @param prefix the length of the indexed start of a string, or 0
   * @param cell the physical column in the index; null if the server can index none
   * @param rangeCell an OPE cell that ends a second index, after the cells of the earlier parts
   */
  public record Part(
      String text,
      boolean expression,
      int prefix,
      boolean descending,
      @Nullable String cell,
      @Nullable String rangeCell) {
    public static Part of(String column) {
      return new Part(column, false, 0, false, column, null);
    }

    public Part on(String column, @Nullable String newCell, @Nullable String newRangeCell) {
      return new Part(column, expression, prefix, descending, newCell, newRangeCell);
    }
  }

  /**
   * An index or key.
   *
   * @param options the SQL after its columns
   * @param implicit made for a foreign key, and given up when another index serves that
   */
  public record Index(
      String name, IndexKind kind, List<Part> parts, String options, boolean implicit) {
    public static Index of(String name, IndexKind kind, List<String> columns) {
      return new Index(name, kind, columns.stream().map(Part::of).toList(), "", false);
    }

    /** Its columns, without its expressions. */
    public List<String> columns() {
      return parts.stream().filter(part -> !part.expression()).map(Part::text).toList();
    }

    /** The physical columns of the index on the server. */
    public List<String> cells() {
      return parts.stream().map(Part::cell).filter(Objects::nonNull).toList();
    }

    public boolean primary() {
      return kind == IndexKind.PRIMARY;
    }

    public boolean isKey() {
      return primary() || kind == IndexKind.UNIQUE;
    }

    /** True if no two rows agree in {@link #columns}, NULLs aside. */
    public boolean unique() {
      return primary() || (kind == IndexKind.UNIQUE && parts.stream().noneMatch(Part::expression));
    }

    /** True if it starts with the whole of these columns, as a foreign key needs. */
    public boolean startsWith(List<String> names) {
      return kind.compareTo(IndexKind.ORDINARY) <= 0
          && parts.size() >= names.size()
          && IntStream.range(0, names.size())
              .allMatch(
                  i ->
                      parts.get(i).prefix() == 0
                          && parts.get(i).text().equalsIgnoreCase(names.get(i)));
    }

    public Index withName(String newName) {
      return new Index(newName, kind, parts, options, implicit);
    }

    public Index withParts(List<Part> newParts) {
      return new Index(name, kind, List.copyOf(newParts), options, implicit);
    }
  }

  /** Which physical columns the server holds a foreign key on. */
  public enum Link {
    /** Those that readers use. */
    STORED,
    /** The shadows, for columns that have one. */
    NEWEST,
    /** Both, so that a cascade reaches both. */
    BOTH,
    /** None: it waits for its parent to be created, and until then no parent row exists. */
    WAITING,
    /** None, while a database that cannot move a key under its children changes the key. */
    DETACHED
  }

  /** {@code onUpdate} and {@code onDelete} are actions in upper case, NO ACTION by default. */
  public record ForeignKey(
      String name,
      List<String> columns,
      String parent,
      List<String> parentColumns,
      String onUpdate,
      String onDelete,
      Link link) {
    public static final String NO_ACTION = "NO ACTION";

    /** True if the server changes the child's columns when the parent changes. */
    public boolean writesChild() {
      return onUpdate.equals("CASCADE") || onUpdate.startsWith("SET") || onDelete.startsWith("SET");
    }

    public ForeignKey withName(String newName) {
      return new ForeignKey(newName, columns, parent, parentColumns, onUpdate, onDelete, link);
    }

    public ForeignKey withColumns(List<String> names) {
      return new ForeignKey(name, names, parent, parentColumns, onUpdate, onDelete, link);
    }

    public ForeignKey withParent(String table, List<String> names) {
      return new ForeignKey(name, columns, table, names, onUpdate, onDelete, link);
    }

    public ForeignKey withLink(Link newLink) {
      return new ForeignKey(name, columns, parent, parentColumns, onUpdate, onDelete, newLink);
    }
  }

  /** A CHECK; it is {@code local} if it names a protected column, and so stays off the server. */
  public record Check(String name, String sql, boolean enforced, boolean local) {
    public Check withName(String newName) {
      return new Check(newName, sql, enforced, local);
    }

    /** Leaves out the constants, which may be protected values. */
    @Override
    public String toString() {
      return "Check[" + name + "]";
    }
  }

  /** A table with nothing but columns. */
  public static Table of(String name, List<Column> columns) {
    return new Table(
        name, List.copyOf(columns), List.of(), List.of(), List.of(), null, null, "", null);
  }

  /** The CHECKs that the driver applies; the server has the others. */
  public List<Check> checks() {
    return constraints.stream().filter(check -> check.local() && check.enforced()).toList();
  }

  /** The FULLTEXT indexes that have a protected column, and so are not on the server. */
  public List<Index> searchedByDriver() {
    return indexes.stream()
        .filter(
            index ->
                index.kind() == IndexKind.FULLTEXT
                    && index.columns().stream()
                        .anyMatch(part -> column(part).filter(Column::isProtected).isPresent()))
        .toList();
  }

  public boolean isProtected() {
    return marker != null;
  }

  public boolean hasProtectedColumns() {
    return columns.stream().anyMatch(Column::isProtected);
  }

  public Optional<Column> column(String name) {
    return columns.stream().filter(column -> column.isNamed(name)).findFirst();
  }

  /** The hidden column in which the driver keeps that part of the index, if it does. */
  public Optional<Column> keyPart(Index index, int position) {
    Part part = index.parts().get(position);
    return part.expression() || part.prefix() > 0
        ? column(Names.keyPart(index.name(), position))
        : Optional.empty();
  }

  /**
   * Whether a foreign key changes the column, and the server would leave some of its stored forms
   * as they were. It cascades on the {@code eq} cell alone.
   */
  public boolean cascadesInPart(Column column) {
    return (column.storage().names().size() > 1 || column.shadow() != null)
        && foreignKeys.stream()
            .anyMatch(key -> key.writesChild() && key.columns().stream().anyMatch(column::isNamed));
  }

  /**
   * The SQL that reads one of a protected column's cells. Where a foreign key can set the {@code
   * eq} cell to NULL, for any client, the others count only while that one has a value.
   */
  public String cellSql(Column column, Cell cell, UnaryOperator<String> qualify) {
    String own = qualify.apply(cell.name());
    Optional<Cell> key =
        column.nullable()
                && column.storage() instanceof Storage.Encrypted stored
                && cascadesInPart(column)
            ? stored.open(Form.DET).filter(equality -> !equality.equals(cell))
            : Optional.empty();
    return key.map(
            equality ->
                "(CASE WHEN "
                    + qualify.apply(equality.name())
                    + " IS NOT NULL THEN "
                    + own
                    + " END)")
        .orElse(own);
  }

  /** The table as applications see it, without the driver's hidden columns. */
  public Table declared() {
    return withColumns(
        columns.stream().filter(column -> !Names.isReserved(column.name())).toList());
  }

  /** Whether any of its cells is bound to its primary key. */
  public boolean isBound() {
    return columns.stream().anyMatch(Column::isBound);
  }

  /**
   * The AUTO_INCREMENT column of a key that cells are bound to. Its values come from the server.
   */
  public Optional<Column> boundCounter() {
    return isBound()
        ? keyColumns().stream().filter(Column::autoIncrement).findAny()
        : Optional.empty();
  }

  /** The columns of its primary key. */
  public List<Column> keyColumns() {
    return primaryKey().map(Index::columns).orElse(List.of()).stream()
        .map(part -> column(part).orElseThrow())
        .toList();
  }

  public Optional<Index> primaryKey() {
    return indexes.stream().filter(Index::primary).findFirst();
  }

  /** Takes what the server alone decides from its description of the physical table. */
  public Table withPlainPartsOf(Table physical) {
    List<Column> merged =
        columns.stream()
            .map(
                column ->
                    column.isProtected() ? column : physical.column(column.name()).orElse(column))
            .toList();
    List<Check> checks = new ArrayList<>(constraints);
    for (Check shown : physical.constraints) {
      checks.replaceAll(
          check -> !check.local() && check.name().equals(shown.name()) ? shown : check);
    }
    List<ForeignKey> keys = new ArrayList<>(foreignKeys);
    for (ForeignKey shown : physical.foreignKeys) {
      keys.replaceAll(
          key ->
              key.link() == Link.STORED
                      && key.name().equals(shown.name())
                      && key.columns().equals(shown.columns())
                      && shown.parentColumns().stream().noneMatch(Names::isCell)
                  ? shown
                  : key);
    }
    Table table = withColumns(merged).withConstraints(checks).withForeignKeys(keys);
    return physical.options.isEmpty()
        ? table
        : table.withOptions(physical.options, physical.collation);
  }

  public Table withName(String newName) {
    return new Table(
        newName, columns, indexes, foreignKeys, constraints, marker, hiddenKey, options, collation);
  }

  public Table withColumns(List<Column> list) {
    return new Table(
        name,
        List.copyOf(list),
        indexes,
        foreignKeys,
        constraints,
        marker,
        hiddenKey,
        options,
        collation);
  }

  /** Replaces the column of the same name. */
  public Table withColumn(Column changed) {
    return withColumns(
        columns.stream().map(old -> old.isNamed(changed.name()) ? changed : old).toList());
  }

  public Table withIndexes(List<Index> list) {
    return new Table(
        name,
        columns,
        List.copyOf(list),
        foreignKeys,
        constraints,
        marker,
        hiddenKey,
        options,
        collation);
  }

  public Table withForeignKeys(List<ForeignKey> list) {
    return new Table(
        name,
        columns,
        indexes,
        List.copyOf(list),
        constraints,
        marker,
        hiddenKey,
        options,
        collation);
  }

  public Table withConstraints(List<Check> list) {
    return new Table(
        name,
        columns,
        indexes,
        foreignKeys,
        List.copyOf(list),
        marker,
        hiddenKey,
        options,
        collation);
  }

  public Table withMarker(@Nullable String newMarker, @Nullable String newHiddenKey) {
    return new Table(
        name,
        columns,
        indexes,
        foreignKeys,
        constraints,
        newMarker,
        newHiddenKey,
        options,
        collation);
  }

  public Table withOptions(String sql, @Nullable String newCollation) {
    return new Table(
        name, columns, indexes, foreignKeys, constraints, marker, hiddenKey, sql, newCollation);
  }
}

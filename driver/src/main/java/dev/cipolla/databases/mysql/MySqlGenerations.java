package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.GenerationRules;
import dev.cipolla.error.Fault;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Generation;
import dev.cipolla.schema.RowExpressions;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** MySQL's rules for generated columns and functional key parts. */
class MySqlGenerations implements GenerationRules {
  /** The functions whose value does not follow from their arguments. */
  private static final Set<String> VARYING =
      Set.of(
          ("BENCHMARK CONNECTION_ID CURDATE CURRENT_DATE CURRENT_ROLE CURRENT_TIME"
                  + " CURRENT_TIMESTAMP CURRENT_USER CURTIME DATABASE FOUND_ROWS GET_LOCK"
                  + " IS_FREE_LOCK IS_USED_LOCK LAST_INSERT_ID LOAD_FILE LOCALTIME LOCALTIMESTAMP"
                  + " NOW RAND RANDOM_BYTES RELEASE_LOCK ROW_COUNT SCHEMA SESSION_USER SLEEP SYSDATE"
                  + " SYSTEM_USER UNIX_TIMESTAMP USER UTC_DATE UTC_TIME UTC_TIMESTAMP UUID"
                  + " UUID_SHORT VERSION")
              .split(" "));

  final Syntax syntax;

  MySqlGenerations(Syntax syntax) {
    this.syntax = syntax;
  }

  /** The first part of an expression that is no function of the row. */
  static Optional<Expr> varying(Expr expr) {
    if (expr instanceof Expr.Call call && !VARYING.contains(call.name())) {
      return call.arguments().stream().flatMap(argument -> varying(argument).stream()).findFirst();
    } else if (expr instanceof Expr.Row row) {
      return row.values().stream().flatMap(value -> varying(value).stream()).findFirst();
    }
    return expr instanceof Expr.Name || expr instanceof Expr.Literal
        ? Optional.empty()
        : Optional.of(expr);
  }

  @Override
  public void check(Table table, Column column, Generation generation) throws SQLException {
    String name = "'" + column.name() + "'";
    if (column.defaultSql() != null || column.autoIncrement() || column.stampsUpdates()) {
      throw Fault.error(
          "HY000", 1221, "The generated column " + name + " can have no other source of values");
    }
    Expr varying = varying(Parser.expression(generation.sql(), syntax)).orElse(null);
    if (varying instanceof Expr.Aggregate) {
      throw Fault.MISPLACED_AGGREGATE.error("Invalid use of group function");
    } else if (varying != null) {
      int code =
          varying instanceof Expr.Call ? 3763 : varying instanceof Expr.Variable ? 3772 : 3102;
      throw Fault.error(
          "HY000", code, "The generated column " + name + " must depend on its row alone.");
    }
    for (Column source : RowExpressions.columns(generation.sql(), table, syntax)) {
      if (source.autoIncrement()) {
        throw Fault.error(
            "HY000", 3109, "Generated column " + name + " cannot refer to auto-increment column.");
      } else if (isLater(table, source, column)) {
        throw Fault.error(
            "HY000",
            3107,
            "Generated column can refer only to generated columns defined prior to it.");
      }
    }
    if (!generation.stored()
        && table.primaryKey().filter(key -> key.columns().contains(column.name())).isPresent()) {
      throw unsupported("Defining a virtual generated column as primary key");
    }
  }

  static boolean isLater(Table table, Column source, Column column) {
    return source.generated() && table.columns().indexOf(source) >= table.columns().indexOf(column);
  }

  @Override
  public void check(Table table, Table.Index index, String expression) throws SQLException {
    Expr expr = Parser.expression(expression, syntax);
    String name = "'" + index.name() + "'";
    if (index.primary()) {
      throw Fault.error("HY000", 3756, "The primary key cannot be a functional index");
    } else if (index.kind() == Table.IndexKind.FULLTEXT) {
      throw Fault.error("HY000", 3759, "Fulltext functional index is not supported.");
    } else if (index.kind() == Table.IndexKind.SPATIAL) {
      throw Fault.error("HY000", 3760, "Spatial functional index is not supported.");
    } else if (expr instanceof Expr.Name) {
      throw Fault.error("HY000", 3762, "Functional index on a column is not supported.");
    } else if (varying(expr).isPresent()) {
      throw Fault.error(
          "HY000",
          3758,
          "Expression of functional index " + name + " contains a disallowed function.");
    } else if (RowExpressions.columns(expression, table, syntax).stream()
        .anyMatch(Column::autoIncrement)) {
      throw Fault.error(
          "HY000", 3754, "Functional index " + name + " cannot refer to an auto-increment column.");
    }
  }

  @Override
  public void checkTypeOfKeyPart(SqlType type) throws SQLException {
    if (type.kind() == Kind.JSON) {
      throw Fault.error(
          "42000",
          3753,
          "Cannot create a functional index on a function that returns a JSON value.");
    } else if (type.kind() == Kind.TEXT || type.kind() == Kind.BLOB) {
      throw Fault.error(
          "HY000",
          3757,
          "Cannot create a functional index on an expression that returns a BLOB or TEXT. Use CAST.");
    }
  }

  @Override
  public void checkChange(@Nullable Generation before, @Nullable Generation after)
      throws SQLException {
    if (isVirtual(before) != isVirtual(after)) {
      throw unsupported("Changing the STORED status");
    }
  }

  static boolean isVirtual(@Nullable Generation generation) {
    return generation != null && !generation.stored();
  }

  private static SQLException unsupported(String what) {
    return Fault.error("HY000", 3106, "'" + what + "' is not supported for generated columns.");
  }

  @Override
  public void checkLoss(String column, boolean dropped, boolean inKey) throws SQLException {
    throw inKey
        ? Fault.error(
            "HY000",
            3837,
            "Column '"
                + column
                + "' has a functional index dependency and cannot be dropped or renamed.")
        : Fault.error("HY000", 3108, "Column '" + column + "' has a generated column dependency.");
  }

  @Override
  public void checkForeignKey(Table.ForeignKey key, Generation generation, boolean ofSource)
      throws SQLException {
    if (ofSource
        && generation.stored()
        && (key.writesChild() || key.onDelete().equals("CASCADE"))) {
      throw Fault.error("HY000", 1215, "Cannot add foreign key constraint");
    } else if (!ofSource && !generation.stored()) {
      throw Fault.error(
          "HY000",
          3733,
          "Foreign key '" + key.name() + "' uses a virtual column, which is not supported.");
    } else if (!ofSource && key.writesChild()) {
      throw Fault.error(
          "HY000", 3104, "Foreign key '" + key.name() + "' cannot change a generated column.");
    }
  }
}

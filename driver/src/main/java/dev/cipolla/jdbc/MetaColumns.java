package dev.cipolla.jdbc;

import dev.cipolla.ddl.Inventory;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Token;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The lines that describe logical columns. */
final class MetaColumns {
  private static final int BUFFER_LENGTH = 65_535;
  private static final Pattern LITERAL =
      Pattern.compile("-?[\\d.]+(e[-+]?\\d+)?|[bx]'\\w*'|0x\\w*", Pattern.CASE_INSENSITIVE);

  private final MetaScope scope;
  private final boolean asDeclared;

  MetaColumns(MetaScope scope) {
    this.scope = scope;
    this.asDeclared = scope.connection.options.has(Habit.DESCRIBES_DECLARED_COLUMNS);
  }

  /** Replaces the physical columns of protected tables, and adds those of the catalog's views. */
  void correct(MetaTable meta, @Nullable String tablePattern, @Nullable String columnPattern)
      throws SQLException {
    Map<List<String>, MetaTable.Line> physical = new HashMap<>();
    for (MetaTable.Line line : meta.lines) {
      scope
          .table(line, "TABLE")
          .ifPresent(table -> physical.put(List.of(table.name(), line.text("COLUMN_NAME")), line));
    }
    meta.lines.removeIf(line -> scope.table(line, "TABLE").isPresent());
    for (Table stored : scope.catalog.tables()) {
      Table table = stored.declared();
      for (int i = 0;
          scope.matchesTable(tablePattern, table.name()) && i < table.columns().size();
          i++) {
        Column column = table.columns().get(i);
        if (scope.matches(columnPattern, column.name())) {
          // The server knows best what it says about a plain column.
          MetaTable.Line line =
              column.isProtected() ? null : physical.get(List.of(table.name(), column.name()));
          meta.lines.add(
              (line != null ? line : describe(table.name(), column))
                  .set("ORDINAL_POSITION", i + 1));
        }
      }
    }
    for (View view : scope.catalog.views()) {
      int position = 0;
      for (Column column :
          scope.matchesTable(tablePattern, view.name())
              ? Inventory.columnsOf(scope.connection.session(), view)
              : List.<Column>of()) {
        position++;
        if (scope.matches(columnPattern, column.name())) {
          MetaTable.Line line =
              asDeclared
                  ? describe(view.name(), column).set("IS_AUTOINCREMENT", word(false))
                  : describe(view.name(), column.name(), column.type(), true);
          meta.lines.add(line.set("ORDINAL_POSITION", position));
        }
      }
    }
  }

  /** Fills in a line's DATA_TYPE, TYPE_NAME, sizes and radix. */
  MetaTable.Line typed(MetaTable.Line line, SqlType type) {
    ColumnType described = scope.connection.getters.describe(type);
    Kind kind = type.kind();
    line.set("DATA_TYPE", described.jdbcType())
        .set("TYPE_NAME", described.name())
        .set("COLUMN_SIZE", described.precision());
    boolean fractional = kind == Kind.DECIMAL || kind == Kind.FLOAT || kind == Kind.DOUBLE;
    if (scope.connection.options.has(Habit.DECIMAL_RADIX)) {
      boolean unsized = kind == Kind.DECIMAL && type.scale() < 0;
      int size =
          described.precision() == 0 && !unsized
              ? scope.connection.getters.displaySize(type)
              : described.precision();
      return line.set("COLUMN_SIZE", size)
          .set("DECIMAL_DIGITS", unsized ? null : described.scale())
          .set("NUM_PREC_RADIX", 10)
          .set("CHAR_OCTET_LENGTH", size);
    } else if (!asDeclared) {
      Integer radix =
          kind == Kind.DECIMAL
              ? Integer.valueOf(10)
              : fractional || kind.isInteger() ? Integer.valueOf(2) : null;
      return line.set("DECIMAL_DIGITS", described.scale())
          .set("NUM_PREC_RADIX", radix)
          .set("CHAR_OCTET_LENGTH", described.precision());
    }
    switch (kind) {
      case ENUM, SET -> line.set("TYPE_NAME", kind.name());
      case TIME -> line.set("COLUMN_SIZE", described.precision() - 2);
      case TEXT -> line.set("COLUMN_SIZE", ColumnType.clamp(type.length()));
      case JSON -> line.set("COLUMN_SIZE", 1 << 30);
      default -> {}
    }
    CharacterSet characters = CharacterSet.of(type.collation());
    int unit =
        kind == Kind.TEXT || kind.isBinary() ? 1 : characters == null ? 4 : characters.maxBytes();
    if (kind.isBinary() || (kind.isText() && kind != Kind.JSON)) {
      line.set("CHAR_OCTET_LENGTH", ColumnType.clamp(type.length() * unit));
    }
    return line.set("DECIMAL_DIGITS", fractional ? described.scale() : null)
        .set("NUM_PREC_RADIX", 10)
        .set("BUFFER_LENGTH", BUFFER_LENGTH);
  }

  /** Fills in a line of {@link DatabaseMetaData#getProcedureColumns}. */
  MetaTable.Line parameter(MetaTable.Line line, CallSignature.Parameter parameter) {
    ColumnType type = CallSignature.describe(parameter.type(), scope.connection);
    Kind kind = parameter.type().kind();
    return typed(line, parameter.type())
        .set("COLUMN_NAME", parameter.name())
        .set("COLUMN_TYPE", parameter.mode())
        .set("PRECISION", kind.isText() || kind.isBinary() ? null : type.precision())
        .set("LENGTH", line.get("COLUMN_SIZE"))
        .set("SCALE", kind.isInteger() ? (Object) 0 : line.get("DECIMAL_DIGITS"))
        .set("RADIX", 10)
        .set("NULLABLE", DatabaseMetaData.procedureNullable)
        .set("IS_NULLABLE", word(true));
  }

  private MetaTable.Line describe(String table, Column column) throws SQLException {
    MetaTable.Line line = describe(table, column.name(), column.type(), column.nullable());
    String sql = column.defaultSql();
    boolean computed = false;
    if (sql != null && !sql.equalsIgnoreCase("NULL")) {
      List<Token> tokens = Lexer.tokenize(sql, scope.connection.session().dialect().syntax());
      boolean quoted =
          asDeclared
              && tokens.get(0).kind() == Token.Kind.STRING
              && tokens.get(0).end() == sql.length();
      computed = asDeclared && !quoted && !LITERAL.matcher(sql).matches();
      line.set("COLUMN_DEF", quoted ? tokens.get(0).text() : sql);
    }
    if (!column.comment().isEmpty()) {
      line.set("REMARKS", column.comment());
    }
    return line.set("IS_AUTOINCREMENT", word(column.autoIncrement()))
        .set("IS_GENERATEDCOLUMN", word(column.generated() || computed));
  }

  private MetaTable.Line describe(String table, String name, SqlType type, boolean nullable) {
    MetaTable.Line line =
        typed(scope.name(new MetaTable.Line(), "TABLE", table), type).set("COLUMN_NAME", name);
    if (asDeclared) {
      line.set("REMARKS", "").set("SQL_DATA_TYPE", 0).set("SQL_DATETIME_SUB", 0);
    }
    return line.set(
            "NULLABLE", nullable ? DatabaseMetaData.columnNullable : DatabaseMetaData.columnNoNulls)
        .set("IS_NULLABLE", word(nullable))
        .set("IS_AUTOINCREMENT", word(false))
        .set("IS_GENERATEDCOLUMN", word(false));
  }

  private static String word(boolean truth) {
    return truth ? "YES" : "NO";
  }
}

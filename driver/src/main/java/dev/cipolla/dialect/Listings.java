package dev.cipolla.dialect;

import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.MySqlTypes;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The results of MySQL's SHOW statements, for what the server does not know in logical terms. */
public class Listings {
  /** Cells are text, or {@code Long} under the labels in {@code numbers}. */
  public record Listing(
      List<String> labels, Map<String, SqlType> numbers, List<List<@Nullable Object>> rows) {}

  private static final String COLLATION = "utf8mb4_0900_ai_ci";
  private static final List<Integer> SHORT_COLUMNS = List.of(0, 1, 3, 4, 5, 6);

  private final DdlWriter writer;

  Listings(DdlWriter writer) {
    this.writer = writer;
  }

  private static List<@Nullable Object> row(@Nullable Object... cells) {
    return Arrays.asList(cells);
  }

  private static Listing single(String labels, @Nullable Object... cells) {
    return new Listing(List.of(labels.split(",")), Map.of(), List.of(row(cells)));
  }

  public Listing createTable(Table table) {
    return single("Table,Create Table", table.name(), writer.show(table).get(0));
  }

  public Listing createView(String name, String sql) {
    return single(
        "View,Create View,character_set_client,collation_connection",
        name,
        sql,
        "utf8mb4",
        COLLATION);
  }

  public Listing createProcedure(Procedure procedure, String modes) {
    return single(
        "Procedure,sql_mode,Create Procedure,character_set_client,collation_connection,Database Collation",
        procedure.name(),
        modes,
        procedure.sql(),
        "utf8mb4",
        COLLATION,
        COLLATION);
  }

  /** {@code pattern} is what the statement's LIKE has, which shows in the label. */
  public Listing tables(
      Connection raw, String database, Schema schema, boolean full, @Nullable String pattern)
      throws SQLException {
    Map<String, String> kinds = new TreeMap<>();
    Sql.rows(raw, "SHOW FULL TABLES").forEach(row -> kinds.put(row.get(0), row.get(1)));
    kinds.keySet().removeIf(Names::isCatalogTable);
    schema.views().forEach(view -> kinds.put(view.name(), "VIEW"));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    kinds.forEach(
        (name, kind) -> {
          if (matches(pattern, name, 0)) {
            rows.add(full ? row(name, kind) : row(name));
          }
        });
    String label = "Tables_in_" + database + (pattern == null ? "" : " (" + pattern + ")");
    return new Listing(full ? List.of(label, "Table_type") : List.of(label), Map.of(), rows);
  }

  /** Plain columns of a table are as the server shows them; a view is not {@code onServer}. */
  public Listing columns(
      Connection raw, Table table, boolean onServer, boolean full, @Nullable String pattern)
      throws SQLException {
    List<List<String>> shown =
        onServer
            ? Sql.rows(raw, "SHOW FULL COLUMNS FROM " + MySqlSchemas.quote(table.name()))
            : List.of();
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Column column : table.columns()) {
      List<String> own =
          shown.stream().filter(row -> row.get(0).equals(column.name())).findFirst().orElse(null);
      boolean hasDefault = column.defaultSql() != null;
      List<@Nullable Object> row =
          row(
              column.name(),
              own != null
                  ? own.get(1)
                  : typeText(column.type().kind() == Kind.OPAQUE ? SqlType.NULL : column.type()),
              own != null && !own.get(2).isEmpty() ? own.get(2) : collation(column.type()),
              column.nullable() ? "YES" : "NO",
              key(table, column),
              !hasDefault ? null : own != null ? own.get(5) : shownDefault(column),
              own != null ? own.get(6) : extra(column),
              shown.isEmpty() ? "select,insert,update,references" : shown.get(0).get(7),
              column.comment());
      if (matches(pattern, column.name(), Pattern.CASE_INSENSITIVE)) {
        rows.add(full ? row : row(SHORT_COLUMNS.stream().map(row::get).toArray()));
      }
    }
    List<String> labels =
        List.of(
            "Field",
            "Type",
            "Collation",
            "Null",
            "Key",
            "Default",
            "Extra",
            "Privileges",
            "Comment");
    return new Listing(
        full ? labels : SHORT_COLUMNS.stream().map(labels::get).toList(), Map.of(), rows);
  }

  private static String key(Table table, Column column) {
    Optional<Table.Index> primary =
        table.indexes().stream()
            .filter(
                index ->
                    index.unique()
                        && index.columns().stream()
                            .noneMatch(name -> table.column(name).orElseThrow().nullable()))
            .findFirst();
    List<Table.Index> led =
        table.indexes().stream()
            .filter(index -> column.isNamed(index.parts().get(0).text()))
            .toList();
    if (primary.isPresent() && primary.get().columns().stream().anyMatch(column::isNamed)) {
      return "PRI";
    }
    return led.stream().anyMatch(index -> index.unique() && index.parts().size() == 1)
        ? "UNI"
        : led.isEmpty() ? "" : "MUL";
  }

  String typeText(SqlType type) {
    return MySqlTypes.write(type);
  }

  @Nullable String collation(SqlType type) {
    return type.collation();
  }

  String usualVisibility() {
    return "YES";
  }

  String shownDefault(Column column) throws SQLException {
    String sql = Objects.requireNonNull(column.defaultSql());
    if (sql.startsWith("'")) {
      String text = Tokens.of(sql, MySqlSchemas.SHOWN).string();
      return column.type().kind().isBinary()
          ? "0x" + HexFormat.of().withUpperCase().formatHex(text.getBytes(StandardCharsets.UTF_8))
          : text;
    }
    return sql.startsWith("(") ? sql.substring(1, sql.length() - 1) : sql;
  }

  String extra(Column column) {
    String sql = Objects.requireNonNullElse(column.defaultSql(), "");
    int scale = column.type().scale();
    String extra =
        (sql.startsWith("(") || sql.startsWith("CURRENT_TIMESTAMP") ? "DEFAULT_GENERATED" : "")
            + (column.stampsUpdates()
                ? " on update CURRENT_TIMESTAMP" + (scale > 0 ? "(" + scale + ")" : "")
                : "")
            + (column.invisible() ? " INVISIBLE" : "");
    return extra.strip();
  }

  public Listing indexes(Connection raw, Table table) throws SQLException {
    List<List<String>> shown = Sql.rows(raw, "SHOW INDEX FROM " + MySqlSchemas.quote(table.name()));
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (Table.Index index : table.indexes()) {
      long position = 0;
      for (Table.Part part : index.parts()) {
        String cell = Objects.requireNonNullElse(part.cell(), "");
        List<String> own =
            shown.stream()
                .filter(row -> row.get(2).equals(index.name()) && row.get(4).equals(cell))
                .findFirst()
                .orElse(
                    List.of(
                        "",
                        "",
                        "",
                        "",
                        "",
                        "A",
                        "0",
                        "",
                        "",
                        "",
                        "BTREE",
                        "",
                        "",
                        usualVisibility(),
                        ""));
        boolean nullable = part.expression() || table.column(part.text()).orElseThrow().nullable();
        rows.add(
            row(
                table.name(),
                index.kind().compareTo(Table.IndexKind.UNIQUE) <= 0 ? 0L : 1L,
                index.name(),
                ++position,
                part.expression() ? null : part.text(),
                own.get(5).isEmpty() ? null : own.get(5),
                own.get(6).isEmpty() ? null : Long.valueOf(own.get(6)),
                part.prefix() == 0 ? null : Long.valueOf(part.prefix()),
                null,
                nullable ? "YES" : "",
                own.get(10),
                own.get(11),
                own.get(12),
                own.get(13),
                part.expression() ? own.get(14) : null));
      }
    }
    SqlType integer = SqlType.of(Kind.INT);
    return new Listing(
        List.of(
            "Table,Non_unique,Key_name,Seq_in_index,Column_name,Collation,Cardinality,Sub_part,Packed,Null,Index_type,Comment,Index_comment,Visible,Expression"
                .split(",")),
        Map.of(
            "Non_unique",
            integer,
            "Seq_in_index",
            integer.withUnsigned(true),
            "Cardinality",
            SqlType.BIGINT,
            "Sub_part",
            SqlType.BIGINT),
        rows);
  }

  private static boolean matches(@Nullable String like, String name, int flags) {
    if (like == null) {
      return true;
    }
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < like.length(); i++) {
      char c = like.charAt(i);
      boolean escaped = c == '\\' && i + 1 < like.length();
      regex.append(
          c == '%'
              ? ".*"
              : c == '_' ? "." : Pattern.quote(String.valueOf(escaped ? like.charAt(++i) : c)));
    }
    return Pattern.compile(regex.toString(), flags).matcher(name).matches();
  }
}

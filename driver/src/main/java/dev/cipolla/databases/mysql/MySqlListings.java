package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.dialect.Listings;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.dialect.SystemViewSql;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** How MySQL words a definition in its SHOW statements and system views. */
class MySqlListings implements Listings {

  private static final String COLLATION = "utf8mb4_0900_ai_ci";
  static final String ALL_PRIVILEGES = "select,insert,update,references";

  private final DdlWriter writer;

  MySqlListings(DdlWriter writer) {
    this.writer = writer;
  }

  private static List<@Nullable Object> row(@Nullable Object... cells) {
    return Arrays.asList(cells);
  }

  private static Listing single(String labels, @Nullable Object... cells) {
    return new Listing(List.of(labels.split(",")), Map.of(), List.of(row(cells)));
  }

  @Override
  public Listing createTable(Table table) {
    return single("Table,Create Table", table.name(), writer.show(table.declared()).get(0));
  }

  @Override
  public Listing createView(String name, String sql) {
    return single(
        "View,Create View,character_set_client,collation_connection",
        name,
        sql,
        "utf8mb4",
        COLLATION);
  }

  @Override
  public Listing createProcedure(
      String name, String sql, Procedure.Settings settings, String databaseCollation) {
    return single(
        "Procedure,sql_mode,Create Procedure,character_set_client,collation_connection,Database Collation",
        name,
        settings.sqlMode(),
        sql,
        "utf8mb4",
        settings.collation(),
        databaseCollation);
  }

  /**
   * A SHOW statement as a query on a system view.
   *
   * @param sources the expressions behind the labels
   * @param matched the label that LIKE tests
   */
  private record ViewQuery(
      SystemView.Part part, Map<String, String> sources, String matched, String order)
      implements Show {
    @Override
    public String sql(List<String> labels, String condition) {
      StringJoiner inner = new StringJoiner(", ");
      StringJoiner outer = new StringJoiner(", ");
      int position = 0;
      for (Map.Entry<String, String> source : sources.entrySet()) {
        String name = MySqlSchemas.quote(source.getKey());
        inner.add(source.getValue() + " AS " + name);
        outer.add(name + " AS " + MySqlSchemas.quote(labels.get(position++)));
      }
      return "SELECT %s FROM (SELECT %s, %s AS cipolla_order FROM %s listed) shown WHERE (%s) ORDER BY cipolla_order"
          .formatted(outer, inner, order, MySqlSystemViews.nameOf(part), condition);
    }

    @Override
    public String like(String literal) {
      return MySqlSchemas.quote(matched) + " LIKE " + literal;
    }
  }

  /** Reads pairs such as {@code Field=COLUMN_NAME}, between commas. */
  static Map<String, String> sources(String pairs) {
    Map<String, String> sources = new LinkedHashMap<>();
    for (String pair : pairs.split(",")) {
      String[] sides = pair.split("=", 2);
      sources.put(sides[0], sides.length > 1 ? sides[1] : MySqlSchemas.quote(sides[0]));
    }
    return sources;
  }

  @Override
  public Show tables(String database, boolean full, boolean foldsNames) {
    String label = "Tables_in_" + database;
    Map<String, String> sources = new LinkedHashMap<>();
    sources.put(label, tableName(foldsNames));
    if (full) {
      sources.put("Table_type", "TABLE_TYPE");
    }
    return new ViewQuery(
        new SystemView.Part(SystemView.TABLES, ""), sources, label, tableName(false));
  }

  @Override
  public Show tableStatus(boolean foldsNames) {
    String pairs =
        "Name="
            + tableName(foldsNames)
            + ",Engine,Version,Row_format,Rows=TABLE_ROWS,Avg_row_length,Data_length,"
            + "Max_data_length,Index_length,Data_free,Auto_increment,Create_time,Update_time,"
            + "Check_time,Collation=TABLE_COLLATION,Checksum,Create_options,Comment=TABLE_COMMENT";
    return new ViewQuery(
        new SystemView.Part(SystemView.TABLES, ""),
        sources(pairs + moreTableStatus()),
        "Name",
        tableName(false));
  }

  String moreTableStatus() {
    return "";
  }

  private static String tableName(boolean foldsNames) {
    return foldsNames ? "TABLE_NAME" : "TABLE_NAME COLLATE utf8mb3_bin";
  }

  @Override
  public Show columns(String table, boolean full) {
    Map<String, String> sources =
        sources(
            "Field=COLUMN_NAME,Type=COLUMN_TYPE,Collation=COLLATION_NAME,Null=IS_NULLABLE,"
                + "Key=COLUMN_KEY,Default="
                + SystemView.SHOWN_DEFAULT
                + ",Extra,Privileges,Comment=COLUMN_COMMENT");
    if (!full) {
      sources.keySet().removeAll(Set.of("Collation", "Privileges", "Comment"));
    }
    return new ViewQuery(
        new SystemView.Part(SystemView.COLUMNS, table), sources, "Field", "ORDINAL_POSITION");
  }

  @Override
  public Show indexes(String table) {
    String pairs =
        "Table=TABLE_NAME,Non_unique,Key_name=INDEX_NAME,Seq_in_index,Column_name,Collation,"
            + "Cardinality,Sub_part,Packed,Null=NULLABLE,Index_type,Comment,Index_comment,";
    return new ViewQuery(
        new SystemView.Part(SystemView.STATISTICS, table),
        sources(pairs + indexVisibility()),
        "Key_name",
        SystemView.ROW);
  }

  String indexVisibility() {
    return "Visible=IS_VISIBLE,Expression";
  }

  @Override
  public String systemLabel(String written) {
    return written.toUpperCase(Locale.ROOT);
  }

  @Override
  public List<Table.Check> localChecks(Table table) {
    return table.constraints().stream().filter(Table.Check::local).toList();
  }

  @Override
  public String checkClause(Table.Check check) {
    return "(" + check.sql() + ")";
  }

  @Override
  public Optional<Map<String, Object>> partitionOfView() {
    Map<String, Object> cells = new HashMap<>(Map.of("PARTITION_COMMENT", "", "NODEGROUP", ""));
    sources("TABLE_ROWS,AVG_ROW_LENGTH,DATA_LENGTH,MAX_DATA_LENGTH,INDEX_LENGTH,DATA_FREE")
        .keySet()
        .forEach(column -> cells.put(column, 0));
    return Optional.of(cells);
  }

  @Override
  public Map<String, Object> columnOfView() {
    return Map.of("COLUMN_KEY", "", "PRIVILEGES", ALL_PRIVILEGES, "GENERATION_EXPRESSION", "");
  }

  @Override
  public Map<String, Object> indexCells(Table.Index index) throws SQLException {
    Map<String, Object> cells = new HashMap<>();
    cells.putAll(
        Map.of(
            "CARDINALITY",
            0,
            "INDEX_TYPE",
            index.kind() == Table.IndexKind.FULLTEXT ? "FULLTEXT" : "BTREE",
            "COMMENT",
            ""));
    cells.putAll(Map.of("INDEX_COMMENT", "", "IS_VISIBLE", "YES", "IGNORED", "NO"));
    for (Tokens options = Tokens.of(index.options(), MySqlSchemas.SHOWN); !options.atEnd(); ) {
      Token word = options.next();
      if (word.is("COMMENT")) {
        cells.put("INDEX_COMMENT", options.string());
      } else if (word.is("INVISIBLE") || (word.is("IGNORED") && !options.peek(-2).is("NOT"))) {
        cells.putAll(Map.of("IS_VISIBLE", "NO", "IGNORED", "YES"));
      }
    }
    return cells;
  }

  @Override
  public Map<String, @Nullable Object> typeCells(SqlType declared) {
    String text = typeText(declared);
    String collation = collation(declared);
    SqlType type = MySqlTypes.parse(text, collation);
    Kind kind = type.kind();
    boolean sized = kind.isBinary() || (kind.isText() && kind != Kind.JSON);
    CharacterSet characters = CharacterSet.of(collation);
    long unit = kind == Kind.TEXT || characters == null ? 1 : characters.maxBytes();
    boolean timed = kind == Kind.TIME || kind == Kind.DATETIME || kind == Kind.TIMESTAMP;
    Long precision = precision(type);
    Map<String, @Nullable Object> cells = new HashMap<>();
    cells.put("DATA_TYPE", text.split("[( ]", 2)[0]);
    cells.put("CHARACTER_MAXIMUM_LENGTH", sized ? type.length() : null);
    cells.put("CHARACTER_OCTET_LENGTH", sized ? type.length() * unit : null);
    cells.put("NUMERIC_PRECISION", precision);
    cells.put(
        "NUMERIC_SCALE",
        precision == null || kind == Kind.BIT || type.scale() < 0 ? null : type.scale());
    cells.put("DATETIME_PRECISION", timed ? type.scale() : null);
    cells.put("CHARACTER_SET_NAME", collation == null ? null : MySqlSchemas.charset(collation));
    cells.put("COLLATION_NAME", collation);
    return cells;
  }

  private static @Nullable Long precision(SqlType type) {
    return switch (type.kind()) {
      case TINYINT -> 3L;
      case SMALLINT -> 5L;
      case MEDIUMINT -> 7L;
      case INT -> 10L;
      case BIGINT -> type.unsigned() ? 20L : 19L;
      case DECIMAL, BIT -> type.length();
      case FLOAT -> type.scale() < 0 ? 12L : type.length();
      case DOUBLE -> type.scale() < 0 ? 22L : type.length();
      default -> null;
    };
  }

  @Override
  public @Nullable String listedDefault(Column column) throws SQLException {
    return column.defaultSql() == null ? null : shownDefault(column);
  }

  @Override
  public String key(Table table, Column column) {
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

  @Override
  public String typeText(SqlType type) {
    return MySqlTypes.write(type.kind() == Kind.OPAQUE ? SqlType.NULL : type);
  }

  @Nullable String collation(SqlType type) {
    return type.collation();
  }

  @Override
  public @Nullable Object shownDefault(Map<String, Object> listed) throws SQLException {
    return listed.get("COLUMN_DEFAULT");
  }

  @Override
  public String shownDefault(Column column) throws SQLException {
    String sql = Objects.requireNonNull(column.defaultSql());
    if (sql.startsWith("'")) {
      String text = Tokens.of(sql, MySqlSchemas.SHOWN).string();
      return column.type().kind().isBinary()
          ? "0x" + HexFormat.of().withUpperCase().formatHex(text.getBytes(StandardCharsets.UTF_8))
          : text;
    }
    return sql.startsWith("(") ? sql.substring(1, sql.length() - 1) : sql;
  }

  @Override
  public String extra(Column column) {
    String sql = Objects.requireNonNullElse(column.defaultSql(), "");
    int scale = column.type().scale();
    String extra =
        (sql.startsWith("(") || sql.startsWith("CURRENT_TIMESTAMP") ? "DEFAULT_GENERATED" : "")
            + (column.stampsUpdates()
                ? " on update CURRENT_TIMESTAMP" + (scale > 0 ? "(" + scale + ")" : "")
                : "")
            + generated(column)
            + (column.invisible() ? " INVISIBLE" : "");
    return extra.strip();
  }

  static String generated(Column column) {
    return !column.generated()
        ? ""
        : column.definition().endsWith("STORED") ? "STORED GENERATED" : "VIRTUAL GENERATED";
  }

  @Override
  public SystemViewSql systemViews() {
    return new MySqlSystemViews();
  }
}

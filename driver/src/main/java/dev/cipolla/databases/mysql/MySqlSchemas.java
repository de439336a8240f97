package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.dialect.GenerationRules;
import dev.cipolla.dialect.Listings;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Fault;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.ColumnSpec;
import dev.cipolla.schema.Elements;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.TableOptions;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** How MySQL describes and defines tables. */
class MySqlSchemas implements SchemaDialect {
  /** What SHOW CREATE writes; the version lets all its executable comments count. */
  static final Syntax SHOWN = new Syntax(new MySqlLanguage(), 99999, false, true, false);

  static final int NO_SUCH_TABLE = 1146;
  static final int NO_SUCH_DATABASE = 1049;
  private static final int DENIED = 1142;
  private static final Map<String, String> USUAL_COLLATIONS =
      Map.of(
          "utf8mb4", "utf8mb4_0900_ai_ci",
          "utf8mb3", "utf8mb3_general_ci",
          "latin1", "latin1_swedish_ci",
          "ascii", "ascii_general_ci",
          "binary", "binary");

  private final MySqlDdl writer = new MySqlDdl(SHOWN);

  static String quote(String name) {
    return SqlText.name(name, SHOWN);
  }

  static String qualified(@Nullable String database, String name) {
    return (database == null ? "" : quote(database) + ".") + quote(name);
  }

  static String charset(String collation) {
    return collation.split("_", 2)[0];
  }

  static boolean isUsual(String collation) {
    return USUAL_COLLATIONS.containsValue(collation);
  }

  @Override
  public Optional<Table> describe(Connection raw, @Nullable String database, String name)
      throws SQLException {
    List<List<String>> shown;
    try {
      shown = Sql.rows(raw, "SHOW FULL COLUMNS FROM " + qualified(database, name));
    } catch (SQLException e) {
      if (e.getErrorCode() == NO_SUCH_TABLE || e.getErrorCode() == NO_SUCH_DATABASE) {
        return Optional.empty();
      }
      throw e;
    }
    List<Column> columns = new ArrayList<>();
    for (List<String> row : shown) {
      SqlType type = type(row.get(1), row.get(2).isEmpty() ? null : row.get(2));
      columns.add(Column.plain(row.get(0), type, row.get(3).equals("YES"), row.get(1)));
    }
    Table table = Table.of(name, columns);
    try {
      return Optional.of(
          withDefinition(
              raw,
              table,
              Sql.rows(raw, "SHOW CREATE TABLE " + qualified(database, name)).get(0).get(1)));
    } catch (SQLException e) {
      // Users may read a view, or some columns of a table, without the right to see its definition.
      if (e.getErrorCode() == DENIED) {
        return Optional.of(table);
      }
      throw e;
    }
  }

  private Table withDefinition(Connection raw, Table table, String sql) throws SQLException {
    Tokens tokens = tokens(sql, shownSyntax());
    tokens.expect("CREATE");
    tokens.accept("TEMPORARY");
    if (!tokens.accept("TABLE")) {
      return table;
    }
    tokens.qualifiedName();
    Elements elements = new Elements();
    elements.readList(tokens);
    TableOptions options = TableOptions.read(tokens);
    List<Column> columns = new ArrayList<>();
    for (ColumnSpec spec : elements.columns()) {
      Column column =
          spec.typed(table.column(spec.column().name()).map(Column::type).orElse(SqlType.OPAQUE));
      columns.add("NULL".equals(column.defaultSql()) ? column.withDefault(null) : column);
    }
    List<Table.Index> indexes =
        elements.indexes().stream()
            .filter(index -> !index.implicit())
            .map(index -> index.primary() ? index.withName("PRIMARY") : index)
            .toList();
    String collation =
        options.namesCollation()
            ? collation(raw, options.charset(), options.collation(), null)
            : null;
    return new Table(
        table.name(),
        List.copyOf(columns),
        indexes,
        List.copyOf(elements.foreignKeys()),
        List.copyOf(elements.checks()),
        null,
        null,
        options.sql(),
        collation);
  }

  Syntax shownSyntax() {
    return SHOWN;
  }

  /** Reads what SHOW CREATE gave, whose quotes follow the session's mode. */
  static Tokens tokens(String shown, Syntax syntax) throws SQLException {
    int backtick = shown.indexOf('`');
    int doubleQuote = shown.indexOf('"');
    boolean ansi = doubleQuote >= 0 && (backtick < 0 || doubleQuote < backtick);
    return Tokens.of(shown, new Syntax(syntax.language(), syntax.version(), ansi, true, false));
  }

  @Override
  public List<SchemaObject> objects(Connection raw) throws SQLException {
    return new MySqlObjects(raw, this).list();
  }

  @Override
  public List<SchemaObject> programs(Connection raw) throws SQLException {
    return MySqlObjects.bodies(raw);
  }

  @Override
  public List<String> names(Connection raw, boolean views) throws SQLException {
    return Sql.rows(raw, "SHOW FULL TABLES").stream()
        .filter(row -> row.get(1).equals("VIEW") == views)
        .map(row -> row.get(0))
        .toList();
  }

  @Override
  public List<String> children(Connection raw, String table) throws SQLException {
    return Sql.column(
        raw,
        "SELECT DISTINCT table_name FROM information_schema.referential_constraints"
            + " WHERE constraint_schema = DATABASE() AND unique_constraint_schema = DATABASE() AND referenced_table_name = ?",
        table);
  }

  @Override
  public @Nullable String database(Connection raw) throws SQLException {
    String catalog = raw.getCatalog();
    String name =
        catalog == null || catalog.isEmpty() || catalog.equals("def")
            ? Sql.column(raw, "SELECT DATABASE()").get(0)
            : catalog;
    return name.isEmpty() ? null : name;
  }

  @Override
  public String collation(
      Connection raw,
      @Nullable String charset,
      @Nullable String collation,
      @Nullable String inherited)
      throws SQLException {
    String set = "utf8".equals(charset) ? "utf8mb3" : charset;
    if (collation != null) {
      String name = collation.replaceFirst("^utf8_", "utf8mb3_");
      if (set != null && !set.equals(charset(name))) {
        throw Fault.error(
            "42000", 1253, "COLLATION '" + name + "' is not valid for CHARACTER SET '" + set + "'");
      }
      return name;
    } else if (set == null || set.equals("default")) {
      return inherited != null
          ? inherited
          : Sql.column(
                  raw,
                  "SELECT default_collation_name FROM information_schema.schemata WHERE schema_name = DATABASE()")
              .get(0);
    }
    String usual = usualCollation(set);
    if (usual != null) {
      return usual;
    }
    return Sql.column(
            raw,
            "SELECT default_collate_name FROM information_schema.character_sets WHERE character_set_name = ?",
            set)
        .stream()
        .findFirst()
        .orElseThrow(() -> Fault.error("42000", 1115, "Unknown character set: '" + set + "'"));
  }

  /** A character set's default collation, or null if the server must be asked. */
  @Nullable String usualCollation(String charset) {
    return USUAL_COLLATIONS.get(charset);
  }

  @Override
  public SqlType type(String text, @Nullable String collation) {
    SqlType type = MySqlTypes.parse(text, collation);
    boolean flag = type.kind() == Kind.TINYINT && type.length() == 1 && !type.unsigned();
    // The server forgets every display width but those of a boolean and of ZEROFILL.
    return type.kind().isInteger() && !flag && !type.zeroFilled()
        ? SqlType.of(type.kind()).withUnsigned(type.unsigned())
        : type;
  }

  @Override
  public void validate(Column column) throws SQLException {
    MySqlLimits.check(column);
  }

  @Override
  public void validate(Connection raw, Table table, List<Table> others) throws SQLException {
    MySqlLimits.checkPrefixes(table);
    MySqlLimits.checkKeyLengths(table);
    MySqlLimits.checkNamesOfChecks(raw, table, others);
  }

  @Override
  public Optional<SQLException> pastLimits(
      Connection raw, Table table, Function<Table, String> create) throws SQLException {
    return MySqlTrialTable.pastLimits(raw, table, create);
  }

  @Override
  public DdlWriter writer() {
    return writer;
  }

  @Override
  public CatalogTable catalogTable() {
    return new MySqlCatalogTable();
  }

  @Override
  public ChangeSupport changes() {
    return new MySqlChanges();
  }

  @Override
  public boolean canReference(SqlType child, SqlType parent) {
    if (child.kind().isText() || child.kind().isBinary()) {
      return child.kind().isBinary() == parent.kind().isBinary()
          && Objects.equals(child.collation(), parent.collation());
    }
    return child.kind() == parent.kind() && child.unsigned() == parent.unsigned();
  }

  @Override
  public void installSums(Connection raw) {
    // A stock MySQL cannot multiply numbers of this size.
  }

  @Override
  public Optional<Listings> listings() {
    return Optional.of(new MySqlListings(writer));
  }

  @Override
  public Optional<ServerRoutines> routines(Connection raw) {
    return Optional.of(new MySqlServerRoutines(raw, shownSyntax()));
  }

  @Override
  public boolean typesQueries() {
    return true;
  }

  @Override
  public boolean demandsValueWithoutDefault() {
    return true;
  }

  @Override
  public boolean hasProcedure(Connection raw, String name) throws SQLException {
    return !Sql.column(
            raw,
            "SELECT 1 FROM information_schema.routines WHERE routine_schema = DATABASE() AND routine_type = 'PROCEDURE' AND routine_name = ?",
            name)
        .isEmpty();
  }

  @Override
  public String viewsQuery() {
    return "SELECT TABLE_NAME, VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE TABLE_SCHEMA = DATABASE()";
  }

  @Override
  public void commitForDefinition(Connection raw) throws SQLException {
    Sql.execute(raw, "COMMIT AND NO CHAIN NO RELEASE");
  }

  @Override
  public boolean checksDefaults() {
    return true;
  }

  @Override
  public boolean reportsShorteningAsTruncation() {
    return true;
  }

  @Override
  public Optional<GenerationRules> generations() {
    return Optional.of(new MySqlGenerations(shownSyntax()));
  }
}

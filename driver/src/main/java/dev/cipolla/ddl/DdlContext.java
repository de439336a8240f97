package dev.cipolla.ddl;

import dev.cipolla.change.Layouts;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Supplier;

/** The database that definitions are designed for: its catalog, and its plain tables. */
public final class DdlContext {
  final Runner runner;
  final Connection raw;
  final Dialect dialect;
  final SchemaDialect schemas;
  final Layouts layouts;
  private final Supplier<Schema> schema;
  private final boolean dryRun;

  /** In a dry run nothing exists on the server yet, so plain tables are looked up in the schema. */
  DdlContext(Runner runner, Supplier<Schema> schema, boolean dryRun) {
    this.runner = runner;
    this.raw = runner.raw();
    this.dialect = runner.dialect();
    this.schemas = dialect.schemas();
    this.layouts = new Layouts(dialect);
    this.schema = schema;
    this.dryRun = dryRun;
  }

  public Schema schema() {
    return schema.get();
  }

  /** A protected or plain table, or a view on the server. */
  Optional<Table> find(String name) throws SQLException {
    Optional<Table> known = schema().table(name);
    if (known.isPresent() || dryRun) {
      return known;
    }
    int dot = name.indexOf('.');
    return schemas.describe(raw, dot < 0 ? null : name.substring(0, dot), name.substring(dot + 1));
  }

  boolean exists(String name) throws SQLException {
    return schema().view(name).isPresent() || find(name).isPresent();
  }

  /** A table with what the server says about its plain columns now. */
  Table current(Table known) throws SQLException {
    return dryRun
        ? known
        : schemas.describe(raw, null, known.name()).map(known::withPlainPartsOf).orElse(known);
  }

  /** True if the table has protected columns, or if the policy would give it some. */
  boolean guards(String name) {
    return schema().table(name).filter(Table::hasProtectedColumns).isPresent()
        || schema().policy().protects(name);
  }

  /** Reads a table's name. One in another database comes as {@code database.table}. */
  String tableName(Tokens tokens) throws SQLException {
    return local(String.join(".", tokens.qualifiedName()));
  }

  public String local(String qualified) throws SQLException {
    int dot = qualified.indexOf('.');
    String database = dot < 0 ? null : schemas.database(raw);
    boolean own =
        database != null
            && dialect
                .foldTableName(qualified.substring(0, dot))
                .equals(dialect.foldTableName(database));
    return dialect.foldTableName(own ? qualified.substring(dot + 1) : qualified);
  }

  /** A table as the catalog is going to have it. */
  Table imagine(Table table, Policy policy) throws SQLException {
    return layouts
        .arrange(table, policy)
        .withMarker(Names.marker(), table.primaryKey().isPresent() ? null : Names.HIDDEN_KEY);
  }

  /** An engine that plans against a schema to come. */
  Runner planning(Schema future) throws SQLException {
    return runner.withCatalog(runner.store().imagine(raw, future));
  }

  /** The column that holds a query's result. */
  static Column columnFor(ResultColumn result) {
    SqlType type = result.type();
    boolean hasWidth = type.kind().isInteger() && type.kind() != Kind.TINYINT && !type.zeroFilled();
    SqlType declared =
        hasWidth
            ? SqlType.of(type.kind()).withUnsigned(type.unsigned())
            : type.collation() == null ? type : type.withCollation(type.collation(), 2);
    return Column.plain(result.label(), declared, result.nullable(), "");
  }

  SQLException missing(String table) throws SQLException {
    return Fault.UNKNOWN_TABLE.error(
        "Table '" + schemas.database(raw) + "." + table + "' doesn't exist");
  }

  static SQLException taken(String table) {
    return Fault.TABLE_EXISTS.error("Table '" + table + "' already exists");
  }

  /** Each session has rows of its own in such a table, which no change of keys could reach. */
  public void requirePlainGlobalTemporary(String name) throws SQLException {
    if (Rules.covering(schema().policy(), name).protects(name)) {
      throw Errors.refusal(
          "the global temporary table " + name + ", which the policy protects",
          "Leave its columns plain, or make it an ordinary table.");
    }
  }

  static void requireUnreserved(String name) throws SQLException {
    if (Names.isReserved(name)) {
      throw Errors.refusal(
          "the name " + name + ", which starts as its own tables and columns do",
          "Choose another name.");
    }
  }
}

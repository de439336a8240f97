package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.eval.PgErrors;
import dev.cipolla.databases.postgresql.eval.PgSemantics;
import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.dialect.Listings;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.SchemaTrait;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** How PostgreSQL describes and defines the tables of a schema. */
final class PgSchemas implements SchemaDialect {
  /** Stands for a collation that takes different texts as equal. No name has this character. */
  private static final String INEXACT = "\0";

  private static final Set<SchemaTrait> TRAITS =
      EnumSet.of(
          SchemaTrait.DEFINES_IN_TRANSACTIONS,
          SchemaTrait.APPENDS_COLUMNS,
          SchemaTrait.INDEXES_WHOLE_TEXTS,
          SchemaTrait.COPIES_TYPES_ALONE,
          SchemaTrait.DROPS_WITH_COLUMNS,
          SchemaTrait.CASTS_DEFAULTS);

  private final Syntax syntax;
  private final PgDdl writer;

  PgSchemas(Syntax syntax) {
    this.syntax = syntax;
    this.writer = new PgDdl(syntax);
  }

  @Override
  public Optional<Table> describe(Connection raw, @Nullable String database, String name)
      throws SQLException {
    return PgSession.aside(raw, () -> PgTables.describe(raw, database, name));
  }

  @Override
  public List<SchemaObject> objects(Connection raw) throws SQLException {
    List<SchemaObject> objects = PgObjects.definitions(raw);
    for (String name : names(raw, false)) {
      describe(raw, null, name).ifPresent(table -> objects.addAll(writer.objects(table)));
    }
    objects.addAll(programs(raw));
    return SchemaObject.ordered(objects, syntax);
  }

  @Override
  public List<SchemaObject> programs(Connection raw) throws SQLException {
    return PgSession.aside(raw, () -> PgObjects.programs(raw));
  }

  @Override
  public List<String> names(Connection raw, boolean views) throws SQLException {
    return PgObjects.names(raw, views ? "'v'" : "'r', 'p'");
  }

  @Override
  public List<String> children(Connection raw, String table) throws SQLException {
    return PgSession.column(
        raw,
        "SELECT DISTINCT relname FROM pg_constraint JOIN pg_class c ON c.oid = conrelid WHERE confrelid = to_regclass(?) ORDER BY 1",
        PgNames.quote(table));
  }

  @Override
  public @Nullable String database(Connection raw) throws SQLException {
    String schema = PgSession.column(raw, "SELECT current_schema()").get(0);
    return schema.isEmpty() ? null : schema;
  }

  @Override
  public boolean isRelation(Connection raw, String name) throws SQLException {
    return PgSession.holds(
        raw, "to_regclass(format('%I.%I', current_schema(), ?)) IS NOT NULL", name);
  }

  @Override
  public @Nullable String collation(
      Connection raw,
      @Nullable String charset,
      @Nullable String collation,
      @Nullable String inherited)
      throws SQLException {
    if (collation == null) {
      return null;
    }
    List<String> found =
        PgSession.column(
            raw,
            "SELECT collisdeterministic::text FROM pg_collation WHERE oid = to_regcollation(?)",
            PgNames.quote(collation));
    if (found.isEmpty()) {
      throw PgErrors.of("42704", "collation \"" + collation + "\" does not exist");
    }
    return found.get(0).equals("true") ? collation : INEXACT;
  }

  @Override
  public SqlType type(String text, @Nullable String collation) {
    return INEXACT.equals(collation) ? PgTypes.opaque(text) : PgTypes.parse(text, collation);
  }

  @Override
  public void validate(Column column) throws SQLException {
    if (PgTypes.name(column.type()).endsWith("char") && column.type().length() < 1) {
      throw PgErrors.of("22023", "length for a character type must be at least 1");
    }
  }

  @Override
  public boolean canReference(SqlType child, SqlType parent) {
    return PgSemantics.areComparable(child, parent);
  }

  @Override
  public void installSums(Connection raw) {}

  @Override
  public Optional<Listings> listings() {
    return Optional.empty();
  }

  @Override
  public boolean hasProcedure(Connection raw, String name) {
    return false;
  }

  @Override
  public DdlWriter writer() {
    return writer;
  }

  @Override
  public CatalogTable catalogTable() {
    return new PgCatalogTable();
  }

  @Override
  public ChangeSupport changes() {
    return new PgChanges();
  }

  @Override
  public boolean has(SchemaTrait trait) {
    return TRAITS.contains(trait);
  }
}

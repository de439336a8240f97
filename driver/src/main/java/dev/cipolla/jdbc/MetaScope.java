package dev.cipolla.jdbc;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The protected database as one call of {@link java.sql.DatabaseMetaData} sees it. */
final class MetaScope {
  final CipollaConnection connection;
  final Catalog catalog;
  private final @Nullable String database;
  private final @Nullable String schema;
  private final boolean namesKeepCase;

  MetaScope(CipollaConnection connection) throws SQLException {
    this.connection = connection;
    catalog = connection.freshCatalog();
    database = connection.getCatalog();
    schema = connection.getSchema();
    Dialect dialect = connection.session().dialect();
    namesKeepCase = !dialect.foldTableName("a").equals(dialect.foldTableName("A"));
  }

  /** True if a call with these arguments asks about this database. */
  boolean isAsked(@Nullable String askedCatalog, @Nullable String schemaPattern) {
    return (database == null || askedCatalog == null || isSame(database, askedCatalog))
        && (schema == null || matchesTable(schemaPattern, schema));
  }

  /**
   * True if a line is about this database. Its columns start with {@code prefix}, as in TABLE_CAT.
   */
  boolean holds(MetaTable.Line line, String prefix) {
    return (database == null || isSame(database, line.text(prefix + "_CAT")))
        && (schema == null || isSame(schema, line.text(prefix + "_SCHEM")));
  }

  /** True if a line is about one of the driver's own tables or functions. */
  boolean isReserved(MetaTable.Line line, String prefix) {
    String name = line.text(prefix + "_NAME");
    return holds(line, prefix)
        && (prefix.endsWith("TABLE") && !"INDEX".equals(line.get("TABLE_TYPE"))
            ? Names.isCatalogTable(name)
            : Names.isReserved(name));
  }

  /** The protected table that a line is about. */
  Optional<Table> table(MetaTable.Line line, String prefix) {
    return holds(line, prefix) ? catalog.table(line.text(prefix + "_NAME")) : Optional.empty();
  }

  /** The protected table that a call names. */
  Optional<Table> table(
      @Nullable String askedCatalog, @Nullable String askedSchema, @Nullable String name) {
    return name != null && isAsked(askedCatalog, askedSchema)
        ? catalog.table(name)
        : Optional.empty();
  }

  /** Makes a line one about an object of this database. */
  MetaTable.Line name(MetaTable.Line line, String prefix, String name) {
    return line.set(
            prefix + "_CAT",
            database == null && connection.options.has(Habit.DEFAULT_CATALOG_IS_DEF)
                ? "def"
                : database)
        .set(prefix + "_SCHEM", schema)
        .set(prefix + "_NAME", name);
  }

  boolean isSame(String name, String other) {
    return namesKeepCase ? name.equals(other) : name.equalsIgnoreCase(other);
  }

  boolean matchesTable(@Nullable String pattern, String name) {
    return like(pattern, name, !namesKeepCase);
  }

  /** For the names of columns and procedures. */
  boolean matches(@Nullable String pattern, String name) {
    return like(pattern, name, connection.options.has(Habit.CASELESS_PATTERNS));
  }

  private static boolean like(@Nullable String pattern, String name, boolean caseless) {
    if (pattern == null) {
      return true;
    }
    StringBuilder regex = new StringBuilder(caseless ? "(?siu)" : "(?s)");
    for (Matcher part = Pattern.compile("(?s)%+|_|\\\\?(.)").matcher(pattern); part.find(); ) {
      regex.append(
          part.group(1) != null
              ? Pattern.quote(part.group(1))
              : part.group().equals("_") ? "." : ".*");
    }
    return name.matches(regex.toString());
  }
}

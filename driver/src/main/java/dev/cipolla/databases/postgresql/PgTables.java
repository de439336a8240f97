package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's definition from the server's catalogs. An index or constraint with more to it
 * than {@link Table} can say is left out, and stays the server's own business.
 */
final class PgTables {
  private static final String COLUMNS =
      """
      SELECT a.attname, format_type(a.atttypid, a.atttypmod), a.attnotnull::text, pg_get_expr(d.adbin, d.adrelid), a.attidentity, a.attgenerated,
        CASE WHEN a.attcollation <> t.typcollation THEN c.collname END, c.collisdeterministic::text, col_description(a.attrelid, a.attnum),
        (SELECT format(' (START WITH %s INCREMENT BY %s MINVALUE %s MAXVALUE %s CACHE %s %s)', seqstart, seqincrement, seqmin, seqmax, seqcache, CASE WHEN seqcycle THEN 'CYCLE' ELSE 'NO CYCLE' END)
         FROM pg_depend JOIN pg_sequence ON seqrelid = objid AND classid = 'pg_class'::regclass WHERE refobjid = a.attrelid AND refobjsubid = a.attnum AND deptype = 'i'),
        a.attrelid
      FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid LEFT JOIN pg_collation c ON c.oid = a.attcollation
        LEFT JOIN pg_attrdef d ON d.adrelid = a.attrelid AND d.adnum = a.attnum
      WHERE a.attrelid = to_regclass(?) AND a.attnum > 0 AND NOT a.attisdropped ORDER BY a.attnum""";

  /** Whether the index {@code i} is a B-tree of whole columns, and nothing more. */
  static final String SIMPLE_INDEX =
      """
      (i.indisprimary OR (i.indimmediate AND i.indisvalid AND NOT i.indisexclusion AND pg_get_indexdef(i.indexrelid)
        ~ ' USING btree [(](([a-z0-9_]+|"[^"]+")( DESC){0,1}(, ){0,1})+[)]$'))""";

  /** The same for the foreign key or CHECK {@code k}. */
  static final String SIMPLE_CONSTRAINT =
      """
      (k.convalidated AND NOT k.condeferrable AND k.confmatchtype <> 'f' AND k.confdelsetcols IS NULL AND (k.contype = 'f' OR NOT k.connoinherit))""";

  private static final String INDEXES =
      """
      SELECT c.relname, i.indisprimary::text, i.indisunique::text, (k.oid IS NOT NULL)::text, a.attname, i.indoption[p.n] & 1,
        substring(pg_get_constraintdef(k.oid) FROM '[)] ((INCLUDE|DEFERRABLE).*)$')
      FROM pg_index i JOIN pg_class c ON c.oid = i.indexrelid LEFT JOIN pg_constraint k ON k.conindid = c.oid AND k.contype IN ('p', 'u')
        CROSS JOIN generate_series(0, i.indnkeyatts - 1) p(n) JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = i.indkey[p.n]
      WHERE i.indrelid = ?::oid AND %s ORDER BY NOT i.indisprimary, c.relname, p.n"""
          .formatted(SIMPLE_INDEX);

  private static final String CONSTRAINTS =
      """
      SELECT k.conname, k.contype, pg_get_expr(k.conbin, k.conrelid), CASE WHEN r.relnamespace <> k.connamespace THEN n.nspname || '.' ELSE '' END || r.relname,
        k.confupdtype, k.confdeltype, a.attname, b.attname
      FROM pg_constraint k LEFT JOIN pg_class r ON r.oid = k.confrelid LEFT JOIN pg_namespace n ON n.oid = r.relnamespace
        LEFT JOIN generate_subscripts(k.confkey, 1) p(n) ON true
        LEFT JOIN pg_attribute a ON a.attrelid = k.conrelid AND a.attnum = k.conkey[p.n] LEFT JOIN pg_attribute b ON b.attrelid = k.confrelid AND b.attnum = k.confkey[p.n]
      WHERE k.conrelid = ?::oid AND k.contype IN ('c', 'f') AND k.conparentid = 0 AND %s ORDER BY k.conname, p.n"""
          .formatted(SIMPLE_CONSTRAINT);

  private static final Map<String, String> ACTIONS =
      Map.of("c", "CASCADE", "n", "SET NULL", "d", "SET DEFAULT", "r", "RESTRICT");

  private PgTables() {}

  static Optional<Table> describe(Connection raw, @Nullable String schema, String name)
      throws SQLException {
    List<List<String>> columns =
        Sql.rows(
            raw,
            COLUMNS,
            (schema == null ? "" : PgNames.quote(schema) + ".") + PgNames.quote(name));
    if (columns.isEmpty()) {
      return Optional.empty();
    }
    String oid = columns.get(0).get(10);
    List<Table.Index> indexes = groups(Sql.rows(raw, INDEXES, oid)).map(PgTables::index).toList();
    List<List<List<String>>> constraints = groups(Sql.rows(raw, CONSTRAINTS, oid)).toList();
    return Optional.of(
        Table.of(name, columns.stream().map(PgTables::column).toList())
            .withIndexes(indexes)
            .withForeignKeys(
                constraints.stream()
                    .filter(rows -> rows.get(0).get(1).equals("f"))
                    .map(PgTables::foreignKey)
                    .toList())
            .withConstraints(
                constraints.stream()
                    .map(rows -> rows.get(0))
                    .filter(row -> row.get(1).equals("c"))
                    .map(row -> new Table.Check(row.get(0), row.get(2), true, false))
                    .toList()));
  }

  private static Stream<List<List<String>>> groups(List<List<String>> rows) {
    return rows.stream()
        .collect(Collectors.groupingBy(row -> row.get(0), LinkedHashMap::new, Collectors.toList()))
        .values()
        .stream();
  }

  private static Column column(List<String> row) {
    boolean nullable = row.get(2).equals("false");
    boolean generated = !row.get(5).isEmpty();
    boolean identity = !row.get(4).isEmpty();
    String sql = row.get(3);
    String collation = row.get(6).isEmpty() ? null : row.get(6);
    String value =
        generated
            ? " GENERATED ALWAYS AS ("
                + sql
                + ")"
                + (row.get(5).equals("s") ? " STORED" : " VIRTUAL")
            : identity
                ? " GENERATED "
                    + (row.get(4).equals("a") ? "ALWAYS" : "BY DEFAULT")
                    + " AS IDENTITY"
                    + row.get(9)
                : sql.isEmpty() ? "" : " DEFAULT " + sql;
    String definition =
        row.get(1)
            + (collation == null ? "" : " COLLATE " + PgNames.quote(collation))
            + value
            + (nullable ? "" : " NOT NULL");
    SqlType type =
        row.get(7).equals("false")
            ? PgTypes.opaque(row.get(1))
            : PgTypes.parse(row.get(1), collation);
    return new Column(
        row.get(0),
        nullable,
        sql.isEmpty() || generated ? null : sql,
        false,
        identity || sql.contains("nextval("),
        generated,
        false,
        new Storage.Plain(type, row.get(0)),
        null,
        row.get(8),
        definition);
  }

  private static Table.Index index(List<List<String>> rows) {
    List<String> first = rows.get(0);
    Table.IndexKind kind =
        first.get(1).equals("true")
            ? Table.IndexKind.PRIMARY
            : first.get(2).equals("true") ? Table.IndexKind.UNIQUE : Table.IndexKind.ORDINARY;
    List<Table.Part> parts =
        rows.stream()
            .map(
                row ->
                    new Table.Part(row.get(4), false, 0, row.get(5).equals("1"), row.get(4), null))
            .toList();
    String options = first.get(3).equals("true") ? first.get(6) : PgDdl.LOOSE;
    return new Table.Index(first.get(0), kind, parts, options, false);
  }

  private static Table.ForeignKey foreignKey(List<List<String>> rows) {
    List<String> first = rows.get(0);
    return new Table.ForeignKey(
        first.get(0),
        rows.stream().map(row -> row.get(6)).toList(),
        first.get(3),
        rows.stream().map(row -> row.get(7)).toList(),
        ACTIONS.getOrDefault(first.get(4), Table.ForeignKey.NO_ACTION),
        ACTIONS.getOrDefault(first.get(5), Table.ForeignKey.NO_ACTION),
        Table.Link.STORED);
  }
}

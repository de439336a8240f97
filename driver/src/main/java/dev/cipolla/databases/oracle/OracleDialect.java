package dev.cipolla.databases.oracle;

import dev.cipolla.databases.oracle.eval.Nls;
import dev.cipolla.databases.oracle.eval.OracleErrors;
import dev.cipolla.databases.oracle.eval.OracleSemantics;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Oracle 19c and later through ojdbc, and H2 with MODE=Oracle, which stands in for it in tests.
 *
 * @param h2 the dialect of the stand-in, which does what only the server's own tables can tell
 */
public record OracleDialect(@Nullable Dialect h2, SchemaDialect schemas, QueryDialect queries)
    implements Dialect {
  static final Syntax SYNTAX = new Syntax(new OracleLanguage(), 0, true, false, true);

  private static final int OLDEST_VERSION = 19;

  /** An unknown column, table or procedure, a wrong number of values, or a changed definition. */
  private static final Set<Integer> STALE = Set.of(904, 942, 947, 913, 1007, 1466, 6550, 6576);

  private static final Pattern INSERT =
      Pattern.compile("INSERT INTO (?:\"([^\"]+)\"\\.)?\"([^\"]+)\"");

  static Dialect of(Connection raw) throws SQLException {
    if (raw.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
      throw Errors.refusal("a version of Oracle before 19c", "Upgrade the database.");
    }
    List<String> charset =
        Sql.column(
            raw, "SELECT value FROM nls_database_parameters WHERE parameter = 'NLS_CHARACTERSET'");
    if (!charset.equals(List.of("AL32UTF8"))) {
      throw Errors.refusal(
          "an Oracle database in the character set " + charset, "Use one in AL32UTF8.");
    }
    return new OracleDialect(null, new OracleSchemas(), new OracleSql());
  }

  /** The text of a function in the current schema, after CREATE; empty if the user sees none. */
  public static String functionSource(Connection raw, String name) throws SQLException {
    return new OracleObjects(raw, OracleSchemas.schema(raw)).source(name, "FUNCTION");
  }

  /** False for the stand-in. */
  public static boolean isReal(Dialect dialect) {
    return dialect instanceof OracleDialect oracle && oracle.h2 == null;
  }

  public static Dialect on(Dialect h2) {
    return new OracleDialect(h2, new H2OracleSchemas(), new H2OracleSql());
  }

  @Override
  public Syntax syntax() {
    return SYNTAX;
  }

  @Override
  public String quote(String identifier) {
    return SqlText.name(identifier, SYNTAX);
  }

  @Override
  public String foldTableName(String name) {
    return name;
  }

  @Override
  public Environment environment(Connection raw) throws SQLException {
    List<String> modes =
        h2 != null
            ? List.of(Nls.H2)
            : Sql.column(raw, "SELECT parameter || '=' || value FROM nls_session_parameters");
    // Only memory ends a recursion.
    Environment.Limits limits =
        new Environment.Limits(
            Integer.MAX_VALUE, false, Long.MAX_VALUE, Environment.Limits.USUAL.packetBytes());
    return new Environment(
        SYNTAX,
        Set.copyOf(modes),
        Collations.CODE_POINT_ORDER,
        0,
        Integer.MAX_VALUE,
        0,
        limits,
        Map.of());
  }

  /** No type that can be protected depends on it. */
  @Override
  public ZoneId zone(Connection raw) throws SQLException {
    return h2 != null ? h2.zone(raw) : ZoneOffset.UTC;
  }

  @Override
  public Semantics semantics(Environment environment, Collations collations) throws SQLException {
    return new OracleSemantics(environment, collations);
  }

  @Override
  public boolean adds(Connection raw) {
    return false;
  }

  @Override
  public SqlType typeOf(ResultSetMetaData columns, int column) throws SQLException {
    if (h2 != null) {
      return SqlType.OPAQUE;
    }
    String name = columns.getColumnTypeName(column);
    return switch (name) {
      case "CHAR", "VARCHAR2", "RAW" ->
          OracleTypes.parse(name + "(" + columns.getPrecision(column) + ")");
      case "TIMESTAMP" -> OracleTypes.timestamp(9);
      default -> OracleTypes.parse(name);
    };
  }

  /** ojdbc would give the ROWID unless it is told the identity column. */
  @Override
  public PreparedStatement prepareForKeys(Connection raw, String insert) throws SQLException {
    Matcher table = INSERT.matcher(insert);
    if (h2 != null || !table.lookingAt()) {
      return Dialect.super.prepareForKeys(raw, insert);
    }
    String[] identity =
        schemas.describe(raw, table.group(1), table.group(2)).stream()
            .flatMap(described -> described.columns().stream())
            .filter(Column::autoIncrement)
            .map(
                column ->
                    column.name().matches("[A-Z][A-Z0-9_$#]*")
                        ? column.name()
                        : quote(column.name()))
            .toArray(String[]::new);
    return identity.length == 0
        ? Sql.prepare(raw, insert)
        : Sql.prepareForKeys(raw, insert, identity);
  }

  @Override
  public @Nullable Object read(ResultSet rows, int column, SqlType type) throws SQLException {
    return h2 == null && type.kind() == Kind.OPAQUE
        ? OracleValue.read(rows, column)
        : JdbcValues.read(rows, column, type);
  }

  @Override
  public void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value == null && h2 == null) {
      statement.setNull(index, Types.VARCHAR);
    } else if (value instanceof OracleValue own) {
      statement.setObject(index, own.portable());
    } else {
      JdbcValues.bind(statement, index, value);
    }
  }

  @Override
  public boolean mayBeStale(SQLException error) {
    return h2 != null
        ? h2.mayBeStale(error)
        : STALE.contains(OracleErrors.translate(error).getErrorCode());
  }

  /** H2 counts a number with too many digits as too long. */
  @Override
  public SQLException translate(SQLException error) {
    if (h2 == null) {
      return OracleErrors.translate(error);
    }
    return h2.translate(
        Fault.OUT_OF_RANGE.is(error)
            ? Fault.TOO_LONG.error(String.valueOf(error.getMessage()))
            : error);
  }

  /** With ojdbc that depends on a connection property. */
  @Override
  public boolean commitsWhenAutoCommitResumes() {
    return false;
  }
}

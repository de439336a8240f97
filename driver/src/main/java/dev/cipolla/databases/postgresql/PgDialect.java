package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.eval.Interval;
import dev.cipolla.databases.postgresql.eval.PgCollations;
import dev.cipolla.databases.postgresql.eval.PgErrors;
import dev.cipolla.databases.postgresql.eval.PgInput;
import dev.cipolla.databases.postgresql.eval.PgOutput;
import dev.cipolla.databases.postgresql.eval.PgSemantics;
import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.databases.postgresql.eval.PgZones;
import dev.cipolla.databases.postgresql.syntax.PgLanguage;
import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.JdbcValues;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.dialect.SchemaDialect;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Semantics;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collations;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * PostgreSQL 15 and later. One schema takes the place of a database: it has its own catalog and
 * keys.
 */
record PgDialect(
    Syntax syntax, PgCollations collations, SchemaDialect schemas, QueryDialect queries)
    implements Dialect {
  private static final int OLDEST = 150_000;
  private static final String OTHER_INTERVALS = "OTHER_INTERVAL_STYLE";
  private static final SessionDialect SESSIONS = new PgSession();
  private static final Pattern STORED_NAME = Pattern.compile("cipolla_m_|\\$[a-z]+_[0-9a-z]{6}");
  private static final Set<String> MISSING = Set.of("42703", "42P01");

  static Dialect of(Connection raw) throws SQLException {
    List<String> facts =
        PgSession.ask(
                raw,
                "SELECT current_setting('server_version_num'), current_setting('server_encoding'),"
                    + " j->>'datlocprovider', j->>'datcollate', j->>'datctype', COALESCE(j->>'datlocale', j->>'daticulocale')"
                    + " FROM (SELECT to_jsonb(d) AS j FROM pg_database d WHERE datname = current_database()) d")
            .get(0);
    int version = Integer.parseInt(facts.get(0));
    if (version < OLDEST) {
      throw Errors.refusal("PostgreSQL " + version / 10_000, "It works with version 15 and later.");
    } else if (!facts.get(1).equals("UTF8")) {
      throw Errors.refusal(
          "a database in the encoding " + facts.get(1), "Create it with ENCODING 'UTF8'.");
    }
    String provider = facts.get(2);
    PgCollations collations =
        provider.equals("c")
            ? new PgCollations(provider, facts.get(3), facts.get(4))
            : new PgCollations(provider, provider.equals("b") ? "C" : facts.get(5), facts.get(5));
    Syntax syntax = new PgLanguage().standard(version);
    return new PgDialect(syntax, collations, new PgSchemas(syntax), new PgQueries(version));
  }

  @Override
  public String quote(String identifier) {
    return PgNames.quote(identifier);
  }

  @Override
  public String foldTableName(String name) {
    return name;
  }

  @Override
  public Environment environment(Connection raw) throws SQLException {
    boolean backslashes = PgSession.setting(raw, "standard_conforming_strings").equals("off");
    Set<String> modes =
        PgSession.setting(raw, "IntervalStyle").equals("postgres")
            ? Set.of()
            : Set.of(OTHER_INTERVALS);
    return new Environment(
        new Syntax(syntax.language(), syntax.version(), true, backslashes, true),
        modes,
        Objects.requireNonNull(PgTypes.TEXT.collation()),
        0,
        Integer.MAX_VALUE,
        0,
        new Environment.Limits(Integer.MAX_VALUE, false, Long.MAX_VALUE, PgTypes.UNLIMITED),
        Map.of());
  }

  @Override
  public ZoneId zone(Connection raw) throws SQLException {
    return PgZones.named(PgSession.setting(raw, "TimeZone"));
  }

  @Override
  public Semantics semantics(Environment environment, Collations unused) throws SQLException {
    if (environment.modes().contains(OTHER_INTERVALS)) {
      throw Errors.refusal(
          "statements on protected tables under this IntervalStyle",
          "Set it to 'postgres', which is the default.");
    }
    return new PgSemantics(collations, syntax.version());
  }

  @Override
  public boolean adds(Connection raw) {
    return false;
  }

  @Override
  public void installFunctions(Connection raw, boolean install) throws SQLException {
    throw Errors.refusal(
        "to install functions on PostgreSQL", "The driver adds up protected columns itself there.");
  }

  @Override
  public @Nullable Object read(ResultSet rows, int column, SqlType type) throws SQLException {
    return switch (type.kind()) {
      // A NaN arrives as a Double.
      case DECIMAL -> rows.getObject(column);
      case FLOAT ->
          rows.getObject(column) instanceof Number number
              ? (Object) (double) number.floatValue()
              : null;
      case OPAQUE, TIME, INTERVAL -> {
        String text = rows.getString(column);
        yield text == null ? null : PgInput.read(text, type, () -> ZoneOffset.UTC);
      }
      default -> JdbcValues.read(rows, column, type);
    };
  }

  @Override
  public SqlType typeOf(ResultSetMetaData columns, int column) throws SQLException {
    String name = columns.getColumnTypeName(column);
    int precision = columns.getPrecision(column);
    String size =
        name.equals("numeric") && precision > 0
            ? "(" + precision + "," + columns.getScale(column) + ")"
            : (name.equals("varchar") || name.equals("bpchar")) && precision < PgTypes.UNLIMITED
                ? "(" + precision + ")"
                : "";
    return name.equals("char") ? PgTypes.opaque(name) : PgTypes.parse(name + size, null);
  }

  /** Text and integers go without a type, and take that of their column or cast. */
  @Override
  public void bind(PreparedStatement statement, int index, @Nullable Object value)
      throws SQLException {
    if (value instanceof String
        || value instanceof Long
        || value instanceof Duration
        || value instanceof Interval) {
      statement.setObject(
          index, PgOutput.of(value, PgTypes.INT8, () -> ZoneOffset.UTC), Types.OTHER);
    } else {
      JdbcValues.bind(statement, index, value);
    }
  }

  @Override
  public SessionDialect sessions() {
    return SESSIONS;
  }

  @Override
  public boolean mayBeStale(SQLException error) {
    String state = String.valueOf(error.getSQLState());
    String message = String.valueOf(error.getMessage());
    return MISSING.contains(state)
        || Fault.UNKNOWN_TABLE.is(error)
        || Fault.UNKNOWN_COLUMN.is(error)
        || (state.equals("23502") && STORED_NAME.matcher(message).find())
        || (state.equals(Errors.REFUSED) && message.contains("cached plan"));
  }

  @Override
  public SQLException translate(SQLException error) {
    if ("42703".equals(error.getSQLState())
        && STORED_NAME.matcher(String.valueOf(error.getMessage())).find()) {
      return Errors.retry("The stored form of a table has changed during the transaction");
    }
    return PgErrors.translate(error);
  }

  /** A commit that fails would leave auto-commit off. */
  @Override
  public boolean commitsWhenAutoCommitResumes() {
    return false;
  }
}

package dev.cipolla.ddl;

import dev.cipolla.change.Converter;
import dev.cipolla.dialect.SchemaTrait;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Semantics;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Cursor;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Members;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The defaults of protected columns, which the server never sees. */
final class Defaults {
  private static final Pattern NOW =
      Pattern.compile(
          "(?:CURRENT_TIMESTAMP|NOW|LOCALTIME(?:STAMP)?) ?(?:\\((\\d?)\\))?",
          Pattern.CASE_INSENSITIVE);

  private static final String UTC = "+00:00'";

  private static final Set<String> SAME_FOR_ALL =
      Set.of("CAST", Op.NEGATE, "NOW", "CURRENT_TIMESTAMP", "CURRENT_DATE", "LOCALTIMESTAMP");

  private Defaults() {}

  /** Checks the default, and writes a constant as the column would hold it. */
  static Column normalise(DdlContext ddl, Column column) throws SQLException {
    String sql = column.defaultSql();
    if (sql == null) {
      return column;
    }
    Syntax syntax = ddl.dialect.syntax();
    Matcher now = NOW.matcher(sql);
    if (now.matches() && ddl.dialect.schemas().checksDefaults()) {
      int digits =
          now.group(1) == null || now.group(1).isEmpty() ? 0 : Integer.parseInt(now.group(1));
      if ((column.type().kind() != Kind.DATETIME && column.type().kind() != Kind.TIMESTAMP)
          || digits != column.type().scale()) {
        throw invalid(column);
      }
      return column.withDefault("CURRENT_TIMESTAMP" + (digits > 0 ? "(" + digits + ")" : ""));
    }
    Value constant = constant(Parser.expression(sql, syntax));
    if (constant == null || sql.startsWith("(")) {
      return column;
    }
    Object value;
    try {
      value = assign(ddl, constant, column);
    } catch (SQLException e) {
      throw Errors.REFUSED.equals(e.getSQLState()) ? e : invalid(column);
    }
    // Outside of a strict mode, what is no date has been made the zero date.
    boolean noDate =
        PartialDate.ZERO.equals(value) && !String.valueOf(constant.content()).matches("0[-0 :.]*");
    if (noDate || (value == null && !column.nullable() && ddl.dialect.schemas().checksDefaults())) {
      throw invalid(column);
    }
    if (value == null) {
      return column.withDefault(null);
    }
    String literal =
        ddl.schemas
            .writer()
            .literal(shift(value, column.type(), ddl.runner.context(), true), column.type());
    // A TIMESTAMP default is an instant, whatever the zone of the session that later inserts.
    return column.withDefault(
        column.type().kind() == Kind.TIMESTAMP && !(value instanceof PartialDate)
            ? literal.replaceFirst("'$", UTC)
            : literal);
  }

  static boolean isConstant(DdlContext ddl, String sql) throws SQLException {
    return constant(Parser.expression(sql, ddl.dialect.syntax())) != null;
  }

  /** The table with its TIMESTAMP defaults in the session's zone, as the database shows them. */
  static Table shown(DdlContext ddl, Table table) throws SQLException {
    Table shown = table;
    for (Column column : table.columns()) {
      String sql = column.defaultSql();
      if (column.type().kind() == Kind.TIMESTAMP && sql != null && sql.endsWith(UTC)) {
        Object local =
            Objects.requireNonNull(
                assign(ddl, Value.of(sql.substring(1, sql.length() - 1)), column));
        shown =
            shown.withColumn(
                column.withDefault(ddl.schemas.writer().literal(local, column.type())));
      }
    }
    return shown;
  }

  /** What a column that is added holds in the existing rows, as the cipher takes it. */
  static @Nullable Object initial(DdlContext ddl, Column column) throws SQLException {
    String sql = column.defaultSql();
    Object value;
    if (sql == null) {
      value = column.nullable() ? null : ddl.runner.semantics().implicitDefault(column.type());
    } else {
      Value constant = constant(Parser.expression(sql, ddl.dialect.syntax()));
      if (constant == null && ddl.schemas.has(SchemaTrait.CASTS_DEFAULTS)) {
        constant = computed(ddl, sql);
      }
      if (constant == null && !NOW.matcher(sql).matches()) {
        throw Errors.refusal(
            "to compute the default of the new protected column "
                + column.name()
                + " for existing rows",
            "Add the column without it, fill it with UPDATE, and then set the default.");
      }
      value =
          assign(
              ddl,
              constant != null
                  ? constant
                  : Value.of(
                      Sql.column(ddl.raw, "SELECT CONCAT(" + sql + ", '')")
                          .get(0)
                          .replaceFirst("[+-]\\d\\d(:\\d\\d)?$", "")),
              column);
    }
    return value == null ? null : shift(value, column.type(), ddl.runner.context(), true);
  }

  /** The value of a default that is the same for all rows; null for any other. */
  private static @Nullable Value computed(DdlContext ddl, String sql) throws SQLException {
    Statement query = new Statement.Select(Parser.query("SELECT " + sql, ddl.dialect.syntax()));
    if (!SAME_FOR_ALL.containsAll(Mentions.of(query).functions())) {
      return null;
    }
    Result.Rows rows = (Result.Rows) ddl.runner.run(query, Map.of(), Set.of(), Control.defaults());
    try (Cursor cursor = rows.cursor()) {
      cursor.next();
      return new Value(rows.columns().get(0).type(), cursor.get(0));
    }
  }

  /** Converts a column's values as the database would when its type changes. */
  static Converter converter(DdlContext ddl, SqlType from, Column to) throws SQLException {
    // Members are matched by their text, which need not be one of the old type's.
    SqlType source =
        from.members().isEmpty() || to.type().members().isEmpty()
            ? from
            : SqlType.of(Kind.VARCHAR, from.length(), 0).withCollation(from.collation(), 2);
    Conversion assign = ddl.runner.semantics().assign(source, to.type(), to.name());
    Context context = ddl.runner.context();
    if (from.kind() == Kind.TIMESTAMP || to.type().kind() == Kind.TIMESTAMP) {
      // The backfill sets the session to UTC, so the zone is read before it.
      context.zone();
    }
    return value -> {
      try {
        return shift(
            Objects.requireNonNull(
                assign.apply(shift(meant(value, from, to.type()), from, context, false), context)),
            to.type(),
            context,
            true);
      } catch (SQLException e) {
        boolean cut =
            Fault.TOO_LONG.is(e)
                && from.kind() == Kind.VARCHAR
                && ddl.dialect.schemas().reportsShorteningAsTruncation();
        throw cut ? Fault.TRUNCATED.error("Data truncated for column '" + to.name() + "'") : e;
      }
    };
  }

  private static Object meant(Object value, SqlType from, SqlType to) {
    if (from.members().isEmpty() || to.members().isEmpty() || !(value instanceof String text)) {
      return value;
    }
    return Stream.of(from.kind() == Kind.SET ? text.split(",", -1) : new String[] {text})
        .map(member -> Members.meant(member, to.members()).orElse(member))
        .collect(Collectors.joining(","));
  }

  private static Object shift(Object value, SqlType type, Context context, boolean toUtc)
      throws SQLException {
    if (type.kind() != Kind.TIMESTAMP || !(value instanceof LocalDateTime moment)) {
      return value;
    }
    return moment
        .atZone(toUtc ? context.zone() : ZoneOffset.UTC)
        .withZoneSameInstant(toUtc ? ZoneOffset.UTC : context.zone())
        .toLocalDateTime();
  }

  private static @Nullable Object assign(DdlContext ddl, Value constant, Column column)
      throws SQLException {
    Semantics semantics = ddl.runner.semantics();
    return semantics
        .assign(semantics.constantType(constant.type()), column.type(), column.name())
        .apply(constant.content(), ddl.runner.context());
  }

  private static @Nullable Value constant(Expr expr) {
    if (expr instanceof Expr.Call call
        && call.name().equals(Op.NEGATE)
        && call.arguments().get(0) instanceof Expr.Literal literal
        && literal.value().content() instanceof Number number) {
      return number instanceof Double real
          ? Value.of(-real)
          : Value.of(new BigDecimal(number.toString()).negate());
    }
    return expr instanceof Expr.Literal literal ? literal.value() : null;
  }

  private static SQLException invalid(Column column) {
    return Fault.BAD_DEFAULT.error("Invalid default value for '" + column.name() + "'");
  }
}

package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.Hierarchy;
import dev.cipolla.databases.oracle.OracleQueries;
import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Keys;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.Semantics;
import dev.cipolla.eval.common.Aggregates;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Choices;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Positions;
import dev.cipolla.eval.common.Predicates;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes as Oracle's documentation says that it does. */
public final class OracleSemantics implements Semantics {
  private static final Library<OracleRules> FUNCTIONS = library();

  /** These are conditions even where only the server can decide them, and cannot be selected. */
  private static final Set<String> CONDITIONS =
      Set.of(
          Op.EQ,
          Op.NE,
          Op.LT,
          Op.LE,
          Op.GT,
          Op.GE,
          Op.SAME,
          Op.BETWEEN,
          Op.IN,
          Op.LIKE,
          Op.AND,
          Op.OR,
          Op.NOT,
          "REGEXP_LIKE");

  private final OracleRules rules;

  public OracleSemantics(Environment environment, Collations collations) throws SQLException {
    rules = new OracleRules(collations, Nls.of(environment));
  }

  private static Library<OracleRules> library() {
    Library<OracleRules> library = new Library<>();
    Logic.addTo(library);
    Predicates.addTo(library);
    Choices.addTo(library);
    OracleChoices.addTo(library);
    OracleNumbers.addTo(library);
    OracleStrings.addTo(library);
    OracleDates.addTo(library);
    TreeFunctions.addTo(library);
    return library;
  }

  @Override
  public SqlType constantType(SqlType type) {
    if (type.kind().isText() && type.collation() == null) {
      return type.withCollation(
          type.kind() == Kind.CHAR
              ? Collations.CODE_POINT_ORDER_PADDED
              : Collations.CODE_POINT_ORDER,
          type.coercibility());
    }
    return type.kind() == Kind.DATETIME && type.length() == 0 ? OracleTypes.timestamp(9) : type;
  }

  @Override
  public Optional<Scalar> scalar(String name, @Nullable String option, List<Operand> arguments)
      throws SQLException {
    if (name.equals(OracleQueries.ROWNUM) || name.equals(OracleQueries.OUTER)) {
      throw Errors.refusal(
          name + " in this place of a statement on protected tables",
          "Use FETCH FIRST, ROW_NUMBER() or LEFT JOIN.");
    }
    if (Set.of(Hierarchy.LEVEL, Hierarchy.PRIOR, Hierarchy.ROOT, Hierarchy.LEAF, Hierarchy.PATH)
        .contains(name)) {
      throw Errors.refusal(
          name + " in this place of a statement on protected tables",
          "Use it in the select list or the conditions of the query that has CONNECT BY.");
    }
    if (Set.of("+", "-", "TRUNC").contains(name)
        && arguments.stream().anyMatch(argument -> argument.type().kind() == Kind.NULL)) {
      // The NULL may stand for a number or for a date.
      return Optional.of(Call.of(SqlType.NULL, inputs -> (row, context) -> null));
    }
    boolean zoned =
        !name.equals("CAST")
            && arguments.stream().anyMatch(argument -> argument.type().equals(OracleRules.ZONED));
    Optional<Scalar> known =
        zoned ? Optional.empty() : FUNCTIONS.resolve(new Call(name, option, arguments), rules);
    return known.isEmpty() && CONDITIONS.contains(name)
        ? Optional.of(new Scalar(OracleRules.CONDITION, null, true))
        : known;
  }

  @Override
  public Optional<Aggregator> aggregate(
      String name, List<SqlType> arguments, @Nullable String separator) throws SQLException {
    if (name.equals("COUNT") || arguments.size() != 1) {
      return name.equals("COUNT")
          ? Optional.of(Aggregates.count(SqlType.BIGINT))
          : Optional.empty();
    }
    SqlType type = arguments.get(0);
    return Library.unlessRefused(
        () ->
            switch (name) {
              case "MIN", "MAX" -> extreme(type, name.equals("MAX") ? 1 : -1);
              case "SUM" ->
                  Aggregates.fold(
                      OracleTypes.NUMBER,
                      rules.casts().number(type),
                      Aggregates::addDecimals,
                      (sum, count, context) -> OracleNumbers.fit((BigDecimal) sum));
              case "AVG" ->
                  Aggregates.fold(
                      OracleTypes.NUMBER,
                      rules.casts().number(type),
                      Aggregates::addDecimals,
                      (sum, count, context) ->
                          OracleNumbers.divide((BigDecimal) sum, BigDecimal.valueOf(count)));
              case "LISTAGG" -> list(type, Objects.requireNonNullElse(separator, ""));
              default -> throw Unknown.operands();
            });
  }

  private Aggregator extreme(SqlType type, int sign) throws SQLException {
    if (type.kind() == Kind.DATE) {
      return Aggregates.extreme(type, Order.DATES, sign);
    }
    return Aggregates.extreme(
        type, rules.compare(Comparison.columns(type, type)).order().load(), sign);
  }

  private Aggregator list(SqlType type, String separator) throws SQLException {
    return Aggregates.fold(
        OracleRules.VARCHAR2,
        rules.casts().text(type),
        (joined, next, context) -> {
          String text = joined + separator + next;
          if (OracleCasts.length(text, OracleRules.VARCHAR2) > OracleRules.VARCHAR2.length()) {
            throw Unknown.value("a list of more than 4,000 bytes");
          }
          return text;
        },
        (joined, count, context) -> joined);
  }

  @Override
  public Scalar average(SqlType argument) throws SQLException {
    throw Unknown.operands();
  }

  @Override
  public SqlType unify(List<SqlType> types) throws SQLException {
    return rules.unify(types);
  }

  @Override
  public Conversion convert(SqlType from, SqlType to) throws SQLException {
    if (from.equals(OracleRules.ZONED)) {
      throw Errors.refusal(
          "SYSTIMESTAMP or CURRENT_TIMESTAMP as a result beside protected tables",
          "Use LOCALTIMESTAMP, or CAST it to TIMESTAMP.");
    }
    Cast cast = rules.widen(from, to);
    return (to.kind() == Kind.DECIMAL
            ? cast.then((value, context) -> OracleNumbers.fit(Numbers.decimal(value)))
            : cast)
        .orNull();
  }

  @Override
  public Keys keys(SqlType type) throws SQLException {
    return comparisonKeys(type, type);
  }

  @Override
  public Keys comparisonKeys(SqlType own, SqlType other) throws SQLException {
    return rules.compare(Comparison.columns(own, other)).keys(0);
  }

  @Override
  public Optional<Locator> locate(
      SqlType column, SqlType encoding, SqlType constant, boolean ordered) throws SQLException {
    return Library.unlessRefused(
        () -> {
          Cast cast = rules.compare(Comparison.columnAndConstant(column, constant)).casts().get(1);
          if (OracleRules.isNumber(column)) {
            return encoding.scale() < 0 ? Positions.exact(cast) : Positions.number(cast, encoding);
          } else if (OracleRules.isMoment(column)) {
            return Positions.locator(
                cast, (value, context) -> Positions.moment((LocalDateTime) value, encoding));
          } else if (OracleRules.isString(column)
              && !OracleRules.isString(constant)
              && constant.kind() != Kind.NULL) {
            throw Unknown.operands();
          }
          return text(column, constant, ordered, cast);
        });
  }

  private Locator text(SqlType column, SqlType constant, boolean ordered, Cast cast)
      throws SQLException {
    boolean padded = column.kind() == Kind.CHAR;
    if (!column.kind().isText()
        || constant.kind() == Kind.NULL
        || padded == rules.pads(List.of(column, constant))) {
      return Positions.exact(cast);
    } else if (ordered || !padded) {
      throw Unknown.operands();
    }
    // A bound string is not padded, and so equals a CHAR only if it has the column's length.
    return Positions.locator(
        cast,
        (value, context) ->
            OracleCasts.length((String) value, column) == column.length()
                ? new Position.At(value)
                : new Position.BeforeAll());
  }

  @Override
  public Conversion assign(SqlType from, SqlType to, String column) throws SQLException {
    return rules.casts().assign(from, to, column).orNull();
  }

  @Override
  public Object implicitDefault(SqlType type) throws SQLException {
    throw Fault.NOT_NULL.error("cannot insert NULL into a column that has no default");
  }
}

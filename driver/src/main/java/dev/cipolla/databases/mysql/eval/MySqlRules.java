package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlFamily;
import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonOrder;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Rules;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.util.List;
import java.util.function.Predicate;

/** MySQL's rules under one session's settings. */
record MySqlRules(Environment environment, Collations collations, LongNumbers.Reading reading)
    implements Rules {
  /** Plans do not depend on how long a constant is, so everyday ones count as this long. */
  private static final int CONSTANT_DIGITS = 2;

  MySqlRules with(LongNumbers.Reading other) {
    return new MySqlRules(environment, collations, other);
  }

  boolean mode(String word) {
    return environment.modes().contains(word);
  }

  /** A session variable's value; refuses where it has not been read. */
  String variable(String name) throws SQLException {
    String value = environment.variables().get(name);
    if (value == null) {
      throw Unknown.operands();
    }
    return value;
  }

  boolean isMariaDb() {
    return MySqlFamily.isMariaDb(environment.syntax());
  }

  /** Text in the connection's collation. */
  SqlType text(long length) {
    return SqlType.of(Kind.VARCHAR, length, 0)
        .withCollation(environment.collation(), Derivation.COERCIBLE);
  }

  SqlType constantType(SqlType type) {
    if (type.kind().isText() && type.collation() == null) {
      return type.withCollation(environment.collation(), Derivation.COERCIBLE);
    }
    return switch (type.kind()) {
      case BOOLEAN -> integer(1);
      case INT -> type.isTruth() ? integer(CONSTANT_DIGITS).asTruth() : integer(CONSTANT_DIGITS);
      case DECIMAL ->
          Types.wholeDigits(type) == Value.EVERYDAY_DIGITS
              ? Types.decimal(CONSTANT_DIGITS, type.scale())
              : type;
      default -> type;
    };
  }

  private SqlType integer(int digits) {
    return isMariaDb() ? Types.small(digits, false) : Types.integer(digits, false);
  }

  /** The order of the strings that {@link Derivation#reader} gives for a derived type. */
  Collation collation(SqlType type) throws SQLException {
    String name = type.collation();
    return name == null
        ? Collations.builtIn("utf8mb4_0900_bin").orElseThrow()
        : collations.get(name);
  }

  /** Drops digits of seconds: MySQL rounds, and MariaDB cuts. */
  LocalDateTime fit(LocalDateTime moment, int scale) {
    return isMariaDb()
        ? Fractions.truncate(moment, scale)
        : Fractions.round(Fractions.round(moment, Types.MICROS), scale);
  }

  Duration fit(Duration time, int scale) {
    return isMariaDb()
        ? Fractions.truncate(time, scale)
        : Fractions.round(Fractions.round(time, Types.MICROS), scale);
  }

  @Override
  public SqlType truthType() {
    return Types.TRUTH;
  }

  @Override
  public Cast truth(SqlType type) throws SQLException {
    if (type.kind() == Kind.JSON && !isMariaDb()) {
      return JsonValues.comparison(Comparison.columns(type))
          .casts()
          .get(0)
          .then((value, context) -> Logic.of(JsonOrder.compare((Json) value, Json.of(0.0)) != 0));
    }
    if (type.equals(Types.TRUTH) || type.kind() == Kind.NULL) {
      return (value, context) -> Logic.of((Long) value != 0);
    }
    Cast number = Family.of(type).isExact() ? Cast.SAME : Read.REAL.from(type);
    return number.then(
        (value, context) ->
            Logic.of(
                value instanceof BigDecimal exact
                    ? exact.signum() != 0
                    : ((Number) value).doubleValue() != 0));
  }

  @Override
  public Comparison compare(List<Operand> operands) throws SQLException {
    return new Comparisons(operands, false, this).resolve();
  }

  @Override
  public Comparison compareInList(Operand first, Operand item, List<Operand> all)
      throws SQLException {
    return new Comparisons(List.of(first, item), true, this).resolve();
  }

  /** The server has the chosen branch itself turn into a number or into text. */
  @Override
  public SqlType unifyBranches(List<SqlType> types) throws SQLException {
    SqlType whole = unify(types);
    Predicate<SqlType> differs = type -> false;
    if (whole.kind().isText()) {
      differs =
          type ->
              !type.members().isEmpty()
                  || Family.of(type).isTemporal()
                  || type.kind() == Kind.DECIMAL
                  || type.kind() == Kind.FLOAT
                  || Types.isFacade(type);
    } else if (Family.of(whole) == Family.REAL) {
      differs =
          type ->
              Family.of(type) == Family.INTEGER
                  ? whole.scale() > 0 || Types.wholeDigits(type) > 10
                  : type.kind() != Kind.NULL
                      && (type.kind() != whole.kind()
                          || type.scale() != whole.scale()
                          || Types.isFacade(type));
    }
    return types.stream().anyMatch(differs) ? Types.facade(whole) : whole;
  }

  @Override
  public Cast branch(SqlType from, SqlType to) throws SQLException {
    return to.kind() == Kind.DECIMAL && !isMariaDb() ? BranchDecimal.of(from, to) : widen(from, to);
  }

  @Override
  public SqlType unify(List<SqlType> types) throws SQLException {
    return Unification.of(types, this);
  }

  @Override
  public Cast widen(SqlType from, SqlType to) throws SQLException {
    boolean printed = from.kind() == Kind.JSON && to.kind() != Kind.JSON && isMariaDb();
    return Unification.cast(printed ? JsonValues.asText(from) : from, to);
  }
}

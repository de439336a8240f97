package dev.cipolla.databases.h2.eval;

import dev.cipolla.eval.Operand;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Rules;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;

/**
 * H2's types: how they compare and meet. Unlike MySQL, it does not mix text with numbers freely.
 */
record H2Rules(Collations collations) implements Rules {
  static final SqlType BOOLEAN = SqlType.of(Kind.BOOLEAN);
  static final long MOST_DIGITS = 100_000;

  static boolean isExact(SqlType type) {
    return type.kind().isInteger() || type.kind() == Kind.DECIMAL;
  }

  static boolean isFloating(SqlType type) {
    return type.kind() == Kind.FLOAT || type.kind() == Kind.DOUBLE;
  }

  static boolean isMoment(SqlType type) {
    return type.kind() == Kind.DATE || type.kind() == Kind.DATETIME;
  }

  static boolean isString(SqlType type) {
    return type.kind() == Kind.CHAR || type.kind() == Kind.VARCHAR;
  }

  static long wholeDigits(SqlType type) {
    return switch (type.kind()) {
      case TINYINT -> 3;
      case SMALLINT -> 5;
      case INT -> 10;
      case BIGINT -> 19;
      default -> type.length() - type.scale();
    };
  }

  static SqlType decimal(long wholeDigits, int scale) {
    return SqlType.of(Kind.DECIMAL, Math.min(wholeDigits + scale, MOST_DIGITS), scale);
  }

  @Override
  public SqlType truthType() {
    return BOOLEAN;
  }

  @Override
  public Cast truth(SqlType type) throws SQLException {
    if (type.kind() != Kind.BOOLEAN) {
      throw Unknown.operands();
    }
    return Cast.SAME;
  }

  @Override
  public Comparison compare(List<Operand> operands) throws SQLException {
    List<SqlType> all = operands.stream().map(Operand::type).toList();
    List<SqlType> types =
        all.stream().filter(type -> type.kind() != Kind.NULL && !isString(type)).toList();
    if (types.isEmpty()) {
      boolean padded = all.stream().anyMatch(type -> type.kind() == Kind.CHAR);
      Cast trim = (value, context) -> H2Casts.withoutPadding((String) value);
      return Comparison.of(
          operands,
          type -> padded ? trim : Cast.SAME,
          () -> Order.text(collations.get(Collations.UTF16_ORDER)));
    } else if (types.stream().anyMatch(H2Rules::isFloating)
        && types.stream().allMatch(type -> isFloating(type) || isExact(type))) {
      return Comparison.of(operands, type -> H2Casts.toExact(type, type), () -> Order.DECIMALS);
    }
    SqlType type = unify(types);
    Order order =
        switch (type.kind()) {
          case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT -> Order.INTEGERS;
          case DECIMAL -> Order.DECIMALS;
          case DATE -> Order.DATES;
          case DATETIME -> Order.MOMENTS;
          case TIME -> Order.TIMES;
          case VARBINARY -> Order.BYTES;
          default -> throw Unknown.operands();
        };
    return Comparison.of(operands, from -> H2Casts.of(from, type), () -> order);
  }

  @Override
  public Comparison compareInList(Operand first, Operand item, List<Operand> all)
      throws SQLException {
    if (first.type().kind() == Kind.CHAR) {
      throw Unknown.operands();
    }
    return compare(List.of(first, item));
  }

  @Override
  public SqlType unify(List<SqlType> all) throws SQLException {
    List<SqlType> types = all.stream().filter(type -> type.kind() != Kind.NULL).toList();
    SqlType widest =
        types.stream()
            .max(Comparator.comparing(SqlType::kind).thenComparingLong(SqlType::length))
            .orElse(SqlType.NULL);
    int scale = types.stream().mapToInt(SqlType::scale).max().orElse(0);
    if (widest.kind() == Kind.DECIMAL && types.stream().allMatch(H2Rules::isExact)) {
      return decimal(types.stream().mapToLong(H2Rules::wholeDigits).max().orElse(0), scale);
    } else if (types.stream().allMatch(H2Rules::isMoment)
        || types.stream().allMatch(type -> type.kind() == Kind.TIME)) {
      return SqlType.of(widest.kind(), 0, scale);
    }
    // H2 pads CHAR and BINARY in some expressions and not in others.
    boolean fixed = widest.kind() == Kind.CHAR || widest.kind() == Kind.BINARY;
    if (!fixed
        && types.stream()
            .allMatch(type -> type.kind() == widest.kind() || (isExact(type) && isExact(widest)))) {
      return widest;
    }
    throw Unknown.operands();
  }

  @Override
  public Cast widen(SqlType from, SqlType to) throws SQLException {
    return H2Casts.of(from, to);
  }
}

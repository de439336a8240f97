package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.OracleTypes;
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
import java.util.List;

/** Oracle's types: how they compare and meet. */
record OracleRules(Collations collations, Nls nls) implements Rules {
  static final SqlType CONDITION = SqlType.of(Kind.BOOLEAN);

  /** The type of computed text. Its 4,000 bytes are the most that SQL holds by default. */
  static final SqlType VARCHAR2 = SqlType.text(Kind.VARCHAR, 4000, Collations.CODE_POINT_ORDER);

  /**
   * A TIMESTAMP WITH TIME ZONE without its zone. It can only be stored in, or cast to, a type that
   * has none.
   */
  static final SqlType ZONED = SqlType.of(Kind.TIMESTAMP, 0, 6);

  static boolean isNumber(SqlType type) {
    return type.kind().isInteger() || type.kind() == Kind.DECIMAL;
  }

  static boolean isMoment(SqlType type) {
    return type.kind() == Kind.DATE || type.kind() == Kind.DATETIME;
  }

  static boolean isString(SqlType type) {
    return type.kind() == Kind.CHAR || type.kind() == Kind.VARCHAR;
  }

  static boolean isCharColumn(SqlType type) {
    return type.kind() == Kind.CHAR && type.coercibility() == VARCHAR2.coercibility();
  }

  private static List<SqlType> known(List<SqlType> types) {
    return types.stream().filter(type -> type.kind() != Kind.NULL).toList();
  }

  OracleCasts casts() {
    return new OracleCasts(nls);
  }

  @Override
  public SqlType truthType() {
    return CONDITION;
  }

  @Override
  public Cast truth(SqlType type) throws SQLException {
    if (type.kind() != Kind.BOOLEAN) {
      throw Unknown.operands();
    }
    return Cast.SAME;
  }

  /** Blanks are padded between CHARs and literals alone; H2 also pads a CHAR against a VARCHAR. */
  boolean pads(List<SqlType> types) {
    return nls.h2()
        ? types.stream().anyMatch(OracleRules::isCharColumn)
        : known(types).stream().allMatch(type -> type.kind() == Kind.CHAR);
  }

  @Override
  public Comparison compare(List<Operand> operands) throws SQLException {
    List<SqlType> all = known(operands.stream().map(Operand::type).toList());
    List<SqlType> others = all.stream().filter(type -> !isString(type)).toList();
    if (others.isEmpty()) {
      boolean padded = pads(all);
      // BETWEEN would pad for one bound and not for the other.
      if (all.size() > 2
          && (pads(all.subList(0, 2)) != padded
              || pads(List.of(all.get(0), all.get(2))) != padded)) {
        throw Unknown.operands();
      }
      String name = padded ? Collations.CODE_POINT_ORDER_PADDED : Collations.CODE_POINT_ORDER;
      return Comparison.of(operands, type -> Cast.SAME, () -> Order.text(collations.get(name)));
    }
    SqlType type = unify(others);
    Order order =
        switch (type.kind()) {
          case TINYINT, SMALLINT, INT, BIGINT, DECIMAL -> Order.DECIMALS;
          case DATE, DATETIME -> Order.MOMENTS;
          case VARBINARY -> Order.BYTES;
          default -> throw Unknown.operands();
        };
    SqlType met = isNumber(type) ? OracleTypes.NUMBER : type;
    if (type.kind() == Kind.VARBINARY && others.size() < all.size()) {
      throw Unknown.operands();
    }
    return Comparison.of(operands, from -> casts().to(from, met), () -> order);
  }

  /** Oracle converts nothing between the results of CASE, or the parts of a UNION. */
  @Override
  public SqlType unify(List<SqlType> all) throws SQLException {
    List<SqlType> types = known(all);
    if (types.isEmpty()) {
      return SqlType.NULL;
    }
    SqlType first = types.get(0);
    if (first.kind() != Kind.DATE && types.stream().allMatch(first::equals)) {
      return first;
    } else if (types.stream().allMatch(OracleRules::isNumber)) {
      return OracleTypes.NUMBER;
    } else if (types.stream().allMatch(OracleRules::isMoment)) {
      return types.stream().anyMatch(OracleTypes::isTimestamp)
          ? OracleTypes.timestamp(9)
          : OracleTypes.DATE;
    } else if (types.stream().allMatch(OracleRules::isString)) {
      boolean fixed =
          types.stream()
              .allMatch(type -> type.kind() == Kind.CHAR && type.length() == first.length());
      return fixed ? first : VARCHAR2;
    } else if (types.stream().allMatch(type -> type.kind() == Kind.VARBINARY)) {
      return SqlType.of(Kind.VARBINARY, 2000, 0);
    }
    throw Unknown.operands();
  }

  @Override
  public Cast widen(SqlType from, SqlType to) throws SQLException {
    return from.equals(to) ? Cast.SAME : casts().to(from, to);
  }
}

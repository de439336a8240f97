package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;

/** The type of CASE, COALESCE and UNION. */
final class Unification {
  private Unification() {}

  static SqlType of(List<SqlType> all, MySqlRules rules) throws SQLException {
    List<SqlType> types = all.stream().filter(type -> type.kind() != Kind.NULL).toList();
    if (types.isEmpty()) {
      return SqlType.NULL;
    }
    SqlType first = types.get(0);
    if (has(types, Kind.JSON) && !types.stream().allMatch(type -> type.kind() == Kind.JSON)) {
      return of(types.stream().map(JsonValues::asText).toList(), rules);
    } else if (first.kind() == Kind.JSON && rules.isMariaDb()) {
      return MariaDbJson.asJson(Derivation.of(types, rules));
    }
    if (types.stream().allMatch(type -> type.kind() == first.kind())
        && Set.of(Kind.BIT, Kind.YEAR, Kind.JSON, Kind.OPAQUE).contains(first.kind())) {
      return types.stream().max(Comparator.comparingLong(SqlType::length)).orElseThrow();
    } else if (has(types, Kind.BIT)
        && !rules.isMariaDb()
        && types.stream().allMatch(type -> type.kind() == Kind.BIT || type.kind().isInteger())) {
      return Types.decimal(types.stream().mapToLong(Types::wholeDigits).max().orElseThrow(), 0);
    } else if (Family.any(types, Family.OTHER)
        || has(types, Kind.BIT)
        || (has(types, Kind.CHAR) && has(types, Kind.BINARY))
        || (has(types, Kind.YEAR) && has(types, Kind.TINYINT))) {
      throw Unknown.operands();
    } else if (types.stream().allMatch(type -> Family.of(type).isNumber())) {
      SqlType number =
          rules.isMariaDb() ? mariaDbNumber(all, number(types, rules)) : number(types, rules);
      return rules.isMariaDb() && types.stream().allMatch(SqlType::isTruth)
          ? number.asTruth()
          : number;
    } else if (types.stream().allMatch(type -> Family.of(type).isTemporal())) {
      if (types.stream().allMatch(type -> type.kind() == first.kind())) {
        return SqlType.of(first.kind(), 0, Types.largestScale(types));
      } else if (has(types, Kind.TIME)) {
        throw Unknown.operands();
      }
      return Types.dateTime(Types.largestScale(types));
    }
    return Derivation.sized(
        Derivation.of(types, rules), types.stream().mapToLong(Types::width).max().orElse(0));
  }

  private static SqlType number(List<SqlType> types, MySqlRules rules) {
    int scale = Types.largestScale(types);
    long digits = types.stream().mapToLong(Types::wholeDigits).max().orElse(0);
    if (Family.any(types, Family.REAL)) {
      boolean wide = has(types, Kind.DOUBLE) || has(types, Kind.DECIMAL) || has(types, Kind.INT);
      return wide ? Types.real(scale) : Types.facade(SqlType.of(Kind.FLOAT, 0, scale));
    } else if (has(types, Kind.DECIMAL)) {
      return Types.decimal(digits, scale, rules);
    }
    Kind widest =
        types.stream()
            .map(type -> type.kind() == Kind.YEAR ? Kind.TINYINT : type.kind())
            .max(Comparator.naturalOrder())
            .orElseThrow();
    boolean unsigned = types.stream().allMatch(Types::isUnsigned);
    Kind kind = widest;
    if (!unsigned && types.stream().anyMatch(type -> type.unsigned() && type.kind() == widest)) {
      kind = Kind.values()[widest.ordinal() + 1];
    }
    if (kind == Kind.DECIMAL || kind == Kind.BIGINT) {
      return kind == Kind.DECIMAL ? Types.decimal(digits, 0) : Types.integer(digits, unsigned);
    }
    return SqlType.of(kind).withUnsigned(unsigned);
  }

  /** In MariaDB integers of mixed signs meet in DECIMAL, and NULL counts as signed. */
  private static SqlType mariaDbNumber(List<SqlType> types, SqlType merged) throws SQLException {
    long digits = types.stream().mapToLong(Types::wholeDigits).max().orElse(0);
    if (has(types, Kind.YEAR) || (merged.unsigned() && has(types, Kind.NULL))) {
      throw Unknown.operands();
    } else if (merged.kind() == Kind.FLOAT && has(types, Kind.BIGINT)) {
      return Types.real(merged.scale());
    } else if (merged.kind().isInteger()
        && !merged.unsigned()
        && types.stream().anyMatch(SqlType::unsigned)) {
      return Types.decimal(digits, 0);
    }
    return merged.kind() == Kind.INT && digits < 10
        ? Types.small(digits, merged.unsigned())
        : merged;
  }

  private static boolean has(List<SqlType> types, Kind kind) {
    return types.stream().anyMatch(type -> type.kind() == kind);
  }

  static Cast cast(SqlType from, SqlType to) throws SQLException {
    if (from.kind() == Kind.NULL || from.equals(to)) {
      return Cast.SAME;
    }
    return switch (Family.of(to)) {
      case DECIMAL -> Read.EXACT.from(from);
      case REAL -> Read.REAL.from(from);
      case MOMENT ->
          to.kind() == Kind.DATE
              ? Cast.SAME
              : Family.of(from) == Family.MOMENT ? Temporals.AT_MIDNIGHT : Read.MOMENT.from(from);
      case TEXT -> Derivation.reader(to, 2).from(from);
      case BYTES -> Read.BYTES.from(from);
      default -> Cast.SAME;
    };
  }

  /** Drops the digits that a computed value carries beyond its type. */
  static Cast shown(SqlType type) {
    if (type.kind() == Kind.DECIMAL) {
      return (value, context) -> Decimals.rescale((BigDecimal) value, type.scale());
    } else if (type.kind() == Kind.FLOAT) {
      return (value, context) -> (double) ((Double) value).floatValue();
    } else if (type.kind() == Kind.DOUBLE && type.scale() >= 0) {
      return (value, context) -> Double.valueOf(Text.of(value, type));
    }
    return Cast.SAME;
  }
}

package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.error.Errors;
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
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How PostgreSQL brings values of different types together.
 *
 * @param orders whether the operation asks which value is greater, and not only whether two are
 *     equal
 */
record PgRules(PgCollations collations, int version, boolean orders) implements Rules {
  static final Order TEXT = Order.text(Collations.builtIn(Collations.BYTEWISE).orElseThrow());

  private static final Order NUMERICS =
      new Order.Of(
          (a, b) ->
              a instanceof Double || b instanceof Double
                  ? Double.compare(a instanceof Double x ? x : 0, b instanceof Double y ? y : 0)
                  : Order.DECIMALS.compare(a, b),
          Order.DECIMALS::key);
  private static final Order INSTANTS =
      new Order.Of(
          Comparator.comparing(value -> ((OffsetDateTime) value).toInstant()),
          value -> ((OffsetDateTime) value).toInstant());
  private static final Order INTERVALS =
      new Order.Of(
          Comparator.comparing(value -> ((Interval) value).length()),
          value -> ((Interval) value).length());

  /** Their text has the order of their bytes. */
  private static final Order UUIDS =
      new Order.Of(Comparator.comparing(Object::toString), Object::toString);

  private static final Order DOCUMENTS =
      new Order.Of(Comparator.comparing(Object::toString), value -> value);

  PgRules ordering() {
    return new PgRules(collations, version, true);
  }

  @Override
  public SqlType truthType() {
    return PgTypes.BOOLEAN;
  }

  @Override
  public Cast truth(SqlType type) throws SQLException {
    Cast cast = PgCasts.find(type, PgTypes.BOOLEAN, PgCasts.Place.IMPLICIT);
    if (cast == null) {
      throw PgErrors.of("42804", "a condition must be of type boolean, not " + PgTypes.sql(type));
    }
    return cast;
  }

  @Override
  public Comparison compare(List<Operand> operands) throws SQLException {
    List<SqlType> types = operands.stream().map(Operand::type).toList();
    SqlType own =
        types.stream()
            .filter(type -> !PgTypes.isOpen(type))
            .findFirst()
            .map(PgTypes::bare)
            .orElse(PgTypes.TEXT);
    SqlType common = compared(types, own);
    Cast last =
        common.kind() == Kind.CHAR
            ? PgCasts.UNPADDED
            : common.kind() == Kind.JSON
                ? (value, context) -> JsonNode.parse((String) value).canonical()
                : Cast.SAME;
    return Comparison.of(
        operands,
        from -> {
          boolean exact = PgTypes.isExact(from) && PgTypes.isExact(common);
          return exact
              ? Cast.SAME
              : PgTypes.isUnknown(from)
                  ? PgCasts.implicit(from, own).then(PgCasts.implicit(own, common)).then(last)
                  : PgCasts.implicit(from, common).then(last);
        },
        () -> order(common));
  }

  /** The type in which these are compared, where a string in quotes is read as {@code own}. */
  SqlType compared(List<SqlType> types, SqlType own) throws SQLException {
    List<SqlType> known = types.stream().map(type -> PgTypes.isOpen(type) ? own : type).toList();
    if (known.stream().allMatch(PgTypes::isString)) {
      boolean pads =
          known.stream().anyMatch(type -> type.kind() == Kind.CHAR)
              && known.stream().noneMatch(type -> type.kind() == Kind.TEXT);
      return PgCollations.derive(pads ? Kind.CHAR : Kind.TEXT, types);
    }
    SqlType common = widest(known);
    if (common == null || common.equals(PgTypes.JSON)) {
      throw PgErrors.noOperator("comparison", types);
    }
    return PgTypes.isFloat(common) ? PgTypes.FLOAT8 : common;
  }

  Order order(SqlType type) throws SQLException {
    if (orders) {
      collations.requireOrder(type);
    }
    if (orders && type.kind() == Kind.JSON) {
      throw Errors.refusal(
          "to order JSON documents in the driver", "Order by one of their fields.");
    }
    return switch (type.kind()) {
      case BOOLEAN, TINYINT, SMALLINT, INT, BIGINT -> Order.INTEGERS;
      case DECIMAL -> NUMERICS;
      case FLOAT, DOUBLE -> Order.DOUBLES;
      case DATE -> Order.DATES;
      case TIME -> Order.TIMES;
      case DATETIME -> Order.MOMENTS;
      case INSTANT -> INSTANTS;
      case INTERVAL -> INTERVALS;
      case UUID -> UUIDS;
      case VARBINARY -> Order.BYTES;
      case JSON -> DOCUMENTS;
      default -> TEXT;
    };
  }

  /** The order of one type's own values. */
  Order orderOf(SqlType type) throws SQLException {
    Order order = order(type);
    return type.kind() != Kind.CHAR
        ? order
        : new Order.Of(
            (a, b) -> order.compare(PgCasts.unpadded((String) a), PgCasts.unpadded((String) b)),
            value -> order.key(PgCasts.unpadded((String) value)));
  }

  /** The constants of a list are first brought to one type with the value. */
  @Override
  public Comparison compareInList(Operand first, Operand item, List<Operand> all)
      throws SQLException {
    List<SqlType> constants =
        Stream.concat(Stream.of(first), all.stream().filter(Operand::isConstant))
            .map(Operand::type)
            .toList();
    SqlType common = item.isConstant() && constants.size() > 2 ? common(constants) : null;
    if (common == null) {
      return compare(List.of(first, item));
    }
    Comparison comparison = compare(Comparison.columns(first.type(), common));
    return new Comparison(
        List.of(
            comparison.casts().get(0),
            PgCasts.implicit(item.type(), common).then(comparison.casts().get(1))),
        comparison.order());
  }

  @Override
  public SqlType unify(List<SqlType> types) throws SQLException {
    SqlType common = common(types);
    if (common == null) {
      throw PgErrors.of(
          "42804",
          "types cannot be matched: "
              + types.stream().map(PgTypes::sql).distinct().collect(Collectors.joining(" and ")));
    }
    SqlType first = types.get(0);
    boolean alike =
        types.stream()
            .allMatch(
                type ->
                    type.kind() == common.kind()
                        && type.length() == first.length()
                        && type.scale() == first.scale()
                        && !PgTypes.isOpen(type));
    return alike ? first.withCollation(common.collation(), common.coercibility()) : common;
  }

  /** ELSE has the first say. */
  @Override
  public SqlType unifyBranches(List<SqlType> types) throws SQLException {
    List<SqlType> rotated = new ArrayList<>(types);
    Collections.rotate(rotated, 1);
    return unify(rotated);
  }

  private static @Nullable SqlType common(List<SqlType> types) throws SQLException {
    List<SqlType> known = types.stream().filter(type -> !PgTypes.isOpen(type)).toList();
    return known.stream().allMatch(PgTypes::isString)
        ? PgCollations.derive(known.isEmpty() ? Kind.TEXT : known.get(0).kind(), types)
        : widest(known);
  }

  private static @Nullable SqlType widest(List<SqlType> types) throws SQLException {
    SqlType widest = PgTypes.bare(types.get(0));
    for (SqlType type : types) {
      if (type.kind() == Kind.OPAQUE && (type.members().isEmpty() || !type.equals(widest))) {
        throw Unknown.operands();
      } else if (PgCasts.find(type, widest, PgCasts.Place.IMPLICIT) == null) {
        if (PgCasts.find(widest, PgTypes.bare(type), PgCasts.Place.IMPLICIT) == null) {
          return null;
        }
        widest = PgTypes.bare(type);
      }
    }
    return widest;
  }

  @Override
  public Cast widen(SqlType from, SqlType to) throws SQLException {
    return PgCasts.implicit(from, to);
  }
}

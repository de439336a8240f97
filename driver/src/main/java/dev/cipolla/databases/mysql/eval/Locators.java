package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Semantics;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Positions;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.zone.ZoneOffsetTransition;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Places a constant among a column's values, where a comparison of ciphertexts then says the same.
 */
final class Locators {

  /**
   * A list reads text in its own way: as a double beside a DECIMAL, and as the zero date if it is
   * no date.
   */
  private record Listable(Semantics.Locator alone, Semantics.Locator listed)
      implements Semantics.Locator {
    @Override
    public Position locate(@Nullable Object constant, Context context) throws SQLException {
      return alone.locate(constant, context);
    }
  }

  private Locators() {}

  /** Refuses where there is no such place. */
  static Semantics.Locator of(
      SqlType column, SqlType encoding, SqlType constant, boolean ordered, MySqlRules rules)
      throws SQLException {
    if (constant.kind() == Kind.NULL) {
      return Positions.exact(Cast.SAME);
    }
    Cast cast = rules.compare(Comparison.columnAndConstant(column, constant)).casts().get(1);
    Family other = Family.of(constant);
    return switch (Family.of(column)) {
      case INTEGER -> exact(column, encoding, other, cast);
      case DECIMAL ->
          new Listable(
              exact(column, encoding, other, cast),
              exact(column, encoding, other, listed(column, constant, rules)));
      case REAL -> {
        require(column.scale() < 0);
        yield Positions.locator(
            cast, (value, context) -> Positions.floating((Double) value, encoding));
      }
      case MOMENT -> {
        Positions.Placer placer = (value, context) -> moment(value, encoding, context);
        yield new Listable(
            Positions.locator(cast.then(ZeroDates.folded(column, rules)), placer),
            Positions.locator(listed(column, constant, rules), placer));
      }
      case TIME ->
          Positions.locator(cast, (value, context) -> Positions.time((Duration) value, encoding));
      case TEXT, BYTES -> {
        require(other.isString());
        SqlType met = Derivation.forComparison(List.of(column, constant), rules);
        require(Objects.equals(met.collation(), column.collation()));
        yield column.members().isEmpty()
            ? Positions.exact(cast)
            : member(column, cast, ordered, rules);
      }
      default -> throw Unknown.operands();
    };
  }

  private static Cast listed(SqlType column, SqlType constant, MySqlRules rules)
      throws SQLException {
    List<Operand> pair = Comparison.columnAndConstant(column, constant);
    return rules.compareInList(pair.get(0), pair.get(1), pair).casts().get(1);
  }

  private static Semantics.Locator exact(SqlType column, SqlType encoding, Family other, Cast cast)
      throws SQLException {
    if (column.kind() == Kind.YEAR) {
      Range years = new Range(BigDecimal.ZERO, BigDecimal.valueOf(2155), 0, true);
      Cast fourDigits =
          (value, context) -> {
            // Two digits are a year next to = and <, but not in the list of IN.
            if (value.toString().strip().matches("0*[1-9]\\d?(\\.0*)?")) {
              throw Unknown.value("a YEAR column and a constant of two digits");
            }
            return value;
          };
      return Positions.locator(
          fourDigits.then(cast), (value, context) -> years.locate(Numbers.decimal(value)));
    }
    require(other.isExact() || !LongNumbers.isLong(column) || other == Family.TEXT);
    return Positions.number(
        cast.then((value, context) -> value instanceof Double real ? Text.shortest(real) : value),
        encoding);
  }

  private static Position moment(Object value, SqlType encoding, Context context)
      throws SQLException {
    if (value instanceof PartialDate date) {
      return partial(date, encoding, context);
    } else if (value instanceof LocalDate date) {
      return Positions.moment(date.atStartOfDay(), encoding);
    }
    LocalDateTime moment = (LocalDateTime) value;
    if (moment.getYear() < 0) {
      return new Position.BeforeAll();
    } else if (encoding.kind() == Kind.TIMESTAMP) {
      LocalDateTime first =
          LocalDateTime.ofInstant(TemporalAssignment.FIRST_TIMESTAMP, context.zone());
      LocalDateTime last =
          LocalDateTime.ofInstant(TemporalAssignment.LAST_TIMESTAMP, context.zone());
      if (moment.isBefore(first) || moment.isAfter(last)) {
        return moment.isBefore(first)
            ? new Position.At(PartialDate.ZERO.at(LocalTime.NOON))
            : new Position.After(Fractions.truncate(last, encoding.scale()));
      }
      ZoneOffsetTransition change = context.zone().getRules().getTransition(moment);
      if (change != null && change.isGap()) {
        return new Position.After(
            change.getDateTimeBefore().minusNanos(Fractions.unit(encoding.scale())));
      }
    }
    return Positions.moment(moment, encoding);
  }

  /**
   * No TIMESTAMP has a zero month or day, so beside one such a date is the end of the day before.
   */
  private static Position partial(PartialDate date, SqlType encoding, Context context)
      throws SQLException {
    return encoding.kind() != Kind.TIMESTAMP || date.isZero()
        ? new Position.At(date)
        : date.year() == 0
            ? new Position.At(date)
            : moment(date.dayBefore().atTime(LocalTime.MAX), encoding, context);
  }

  /** Members are stored in their order of declaration, but compared as text: so equality only. */
  private static Semantics.Locator member(
      SqlType column, Cast cast, boolean ordered, MySqlRules rules) throws SQLException {
    require(!ordered && column.kind() == Kind.ENUM);
    Collation collation = rules.collation(column);
    return Positions.locator(
        cast,
        (value, context) ->
            Stream.concat(column.members().stream(), Stream.of(""))
                .filter(member -> collation.compare(member, (String) value) == 0)
                .findFirst()
                .<Position>map(Position.At::new)
                .orElseGet(Position.BeforeAll::new));
  }

  private static void require(boolean exact) throws SQLException {
    if (!exact) {
      throw Unknown.operands();
    }
  }
}

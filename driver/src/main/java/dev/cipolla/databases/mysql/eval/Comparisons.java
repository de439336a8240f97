package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/** Decides as what some operands are compared: as dates, times, strings or numbers. */
final class Comparisons {

  /** The server drops the later decimals of a text. */
  private static final int PARSED_DECIMALS = 72;

  private final List<Operand> operands;
  private final List<SqlType> types;
  private final MySqlRules rules;

  /** True in IN and CASE, where the server converts constants less eagerly. */
  private final boolean listed;

  Comparisons(List<Operand> operands, boolean listed, MySqlRules rules) {
    this.listed = listed;
    this.operands = operands;
    this.types =
        operands.stream().map(Operand::type).filter(type -> type.kind() != Kind.NULL).toList();
    this.rules = rules;
  }

  Comparison resolve() throws SQLException {
    if (types.stream().anyMatch(type -> type.kind() == Kind.JSON)) {
      return json();
    }
    if (Family.any(types, Family.OTHER)
        || (Family.any(types, Family.MOMENT)
            && types.stream()
                .anyMatch(type -> type.kind() == Kind.TIME || type.kind() == Kind.YEAR))) {
      throw Unknown.operands();
    } else if (rules.isMariaDb()
        && Family.any(types, Family.TIME)
        && !all(family -> family == Family.TIME)
        && !isColumnAmongConstants(Family.TIME)) {
      throw Unknown.operands();
    } else if (operands.size() > types.size()
        && Family.any(types, Family.TIME)
        && !all(family -> family == Family.TIME)) {
      throw Unknown.operands();
    } else if (types.size() < 2) {
      return Comparison.of(operands, type -> Cast.SAME, () -> Order.INTEGERS);
    } else if (all(Family::isExact)) {
      return exact();
    } else if (all(family -> family == Family.MOMENT)
        && types.stream().allMatch(type -> type.kind() == Kind.DATE)) {
      return Comparison.of(operands, type -> Cast.SAME, () -> ZeroDates.ORDER);
    } else if (Family.any(types, Family.MOMENT)
        && (all(family -> !family.isNumber()) || isColumnAmongConstants(Family.MOMENT))) {
      return moments();
    } else if (all(family -> family == Family.TIME) || isColumnAmongConstants(Family.TIME)) {
      return Comparison.of(operands, this::time, () -> Order.TIMES);
    } else if (all(family -> !family.isNumber())) {
      return strings();
    } else if ((operands.size() > 2 || rules.isMariaDb()) && !all(family -> !family.isTemporal())) {
      throw Unknown.operands();
    } else if (rules.reading() == LongNumbers.Reading.DOUBLES) {
      return reals();
    } else if (rules.reading() == LongNumbers.Reading.DECIMALS || meetsTextExactly()) {
      return Comparison.of(operands, Comparisons::decimal, () -> Order.DECIMALS);
    } else if (isColumnAmongConstants(Family.INTEGER)
        && !Family.any(types, Family.REAL)
        && column().kind() == Kind.BIGINT) {
      return Comparison.of(
          operands,
          type -> Family.of(type).isExact() ? Cast.SAME : wholeOrReal(type),
          () -> Order.DECIMALS);
    }
    return reals();
  }

  /**
   * A DECIMAL meets a quoted literal without passing through a double. So does any integer on
   * MariaDB.
   */
  private boolean meetsTextExactly() {
    if (!all(family -> family.isExact() || family.isString())
        || types.stream()
            .anyMatch(
                type ->
                    !type.members().isEmpty()
                        || type.kind() == Kind.YEAR
                        || Types.isHexLiteral(type))) {
      return false;
    }
    if (!Family.any(types, Family.DECIMAL)) {
      return rules.isMariaDb();
    }
    return !listed
        && operands.size() == 2
        && operands.stream()
            .allMatch(
                operand ->
                    Family.of(operand.type()).isString()
                        ? operand.isLiteral() || (rules.isMariaDb() && operand.isConstant())
                        : !operand.isConstant());
  }

  private static Cast decimal(SqlType type) throws SQLException {
    Cast number = Read.number(type);
    if (number != null) {
      return number.then(
          (value, context) -> value instanceof Double real ? Text.shortest(real) : value);
    }
    return (value, context) -> {
      NumberText text = NumberText.of((String) value, false);
      if (!text.clean()) {
        Warnings.truncated("DECIMAL", context);
      }
      BigDecimal exact = text.decimal();
      return exact.scale() > PARSED_DECIMALS
          ? exact.setScale(PARSED_DECIMALS, RoundingMode.DOWN)
          : exact;
    };
  }

  private Comparison json() throws SQLException {
    if (rules.isMariaDb()) {
      return MariaDbJson.comparison(operands, listed, rules);
    } else if (operands.size() > 2) {
      // BETWEEN does not know JSON, and takes its text.
      List<Operand> texts = MariaDbJson.asTexts(operands);
      boolean numbers =
          Family.any(types, Family.INTEGER)
              || Family.any(types, Family.DECIMAL)
              || Family.any(types, Family.REAL);
      if (Family.any(types, Family.MOMENT) || Family.any(types, Family.TIME)) {
        throw Unknown.operands();
      }
      return numbers
          ? Comparison.of(operands, Read.REAL, () -> Order.DOUBLES)
          : Comparison.of(
              operands, Read.STRING, new Comparisons(texts, listed, rules).resolve().order());
    }
    return JsonValues.comparison(operands);
  }

  private boolean all(Predicate<Family> test) {
    return types.stream().map(Family::of).allMatch(test);
  }

  private boolean isColumnAmongConstants(Family family) {
    List<Operand> varying = operands.stream().filter(operand -> !operand.isConstant()).toList();
    return varying.size() == 1
        && varying.get(0).isColumn()
        && Family.of(varying.get(0).type()) == family;
  }

  private SqlType column() {
    return operands.stream()
        .filter(operand -> !operand.isConstant())
        .findFirst()
        .orElseThrow()
        .type();
  }

  private boolean isYearAmongConstants() {
    return (!listed || rules.isMariaDb())
        && isColumnAmongConstants(Family.INTEGER)
        && column().kind() == Kind.YEAR;
  }

  private boolean isRoundedFloatAndConstant() {
    return !listed
        && operands.size() == 2
        && !rules.isMariaDb()
        && isColumnAmongConstants(Family.REAL)
        && operands.stream().anyMatch(Operand::isFiltered)
        && column().kind() == Kind.FLOAT
        && column().scale() >= 0;
  }

  private Comparison exact() throws SQLException {
    if (isYearAmongConstants()) {
      return years();
    }
    boolean longs =
        types.stream()
            .noneMatch(
                type ->
                    type.kind() == Kind.DECIMAL
                        || (type.unsigned()
                            && (type.kind() == Kind.BIGINT || type.kind() == Kind.BIT)));
    return Comparison.of(
        operands, type -> Cast.SAME, () -> longs ? Order.INTEGERS : Order.DECIMALS);
  }

  /** Next to a YEAR column, a constant of two digits is a year from 1970 to 2069. */
  private Comparison years() throws SQLException {
    return Comparison.of(
        operands,
        type ->
            type.kind() == Kind.YEAR
                ? Cast.SAME
                : Read.EXACT
                    .from(type)
                    .then(
                        (value, context) -> {
                          BigDecimal number = (BigDecimal) value;
                          if (number.stripTrailingZeros().scale() > 0
                              || (number.signum() == 0 && type.kind().isText())) {
                            throw Unknown.value("a YEAR column and a constant that is no year");
                          }
                          return number.signum() > 0 && Numbers.wholeDigits(number) <= 2
                              ? (Object) MomentText.fullYear(number.longValue())
                              : number;
                        }),
        () -> Order.DECIMALS);
  }

  /** A BIGINT column meets a quoted integer exactly, where a double would lose digits. */
  private static Cast wholeOrReal(SqlType type) throws SQLException {
    Cast real = Read.REAL.from(type);
    return (value, context) -> {
      NumberText digits = value instanceof String text ? NumberText.of(text, false) : null;
      if (digits != null && digits.clean() && digits.decimal().stripTrailingZeros().scale() <= 0) {
        return digits.decimal();
      }
      double number = (Double) Objects.requireNonNull(real.apply(value, context));
      if (Math.abs(number) >= 0x1p53 && Math.abs(number) <= 0x1p64) {
        throw Unknown.value("a BIGINT column and a very large constant that is no plain integer");
      }
      return Text.shortest(number);
    };
  }

  private Comparison moments() throws SQLException {
    List<Cast> casts = new ArrayList<>();
    for (Operand operand : operands) {
      SqlType type = operand.type();
      if (type.kind() == Kind.NULL || Family.of(type) == Family.MOMENT) {
        casts.add(Cast.SAME);
      } else {
        boolean pair = operands.size() == 2 && !listed && !rules.isMariaDb();
        boolean mustBeValid = pair && operand.isConstant();
        Cast cast =
            (rules.isMariaDb() ? MariaDb.beforeAssignment(type, Types.DATE) : Cast.SAME)
                .then(Temporals.momentText(type))
                .then((value, context) -> moment((MomentText) value, type, mustBeValid, context));
        // Next to a DATE, text that varies is cast to a DATE, and so loses its time.
        boolean toDate =
            pair
                && !operand.isConstant()
                && types.stream().anyMatch(own -> own.kind() == Kind.DATE);
        casts.add(
            toDate
                ? cast.then(
                    (value, context) ->
                        value instanceof PartialDate date
                            ? date.at(LocalTime.MIDNIGHT)
                            : ((LocalDateTime) value).toLocalDate())
                : cast);
      }
    }
    for (int i = 0; i < 2 && operands.size() == 2 && !listed; i++) {
      if (operands.get(i).isFiltered() && operands.get(1 - i).isConstant()) {
        casts.set(1 - i, casts.get(1 - i).then(ZeroDates.folded(operands.get(i).type(), rules)));
      }
    }
    return new Comparison(casts, () -> ZeroDates.ORDER);
  }

  private Object moment(MomentText text, SqlType type, boolean mustBeValid, Context context)
      throws SQLException {
    LocalDateTime moment = text.local(context);
    if (moment != null) {
      if (!text.clean()) {
        Warnings.truncated("datetime", context);
      }
      if (Family.of(type).isNumber()
          && isColumnAmongConstants(Family.MOMENT)
          && !fits(moment, column())) {
        // The server rounds such a number to the column's type, though not in every test.
        throw Unknown.value("a date column and a number that is more precise than it");
      }
      return Fractions.round(moment, Types.MICROS);
    }
    PartialDate partial = text.partial();
    boolean number = Family.of(type).isNumber();
    if (partial != null
        && text.clean()
        && (rules.isMariaDb()
            || ZeroDates.isAllowed(partial, rules)
            || (number && partial.isZero()))) {
      return partial;
    } else if (number || rules.isMariaDb()) {
      throw Unknown.value("a date next to a value that is no date");
    }
    Warnings.truncated("datetime", context);
    if (mustBeValid) {
      throw Fault.error("HY000", 1525, "Incorrect DATE or DATETIME value");
    }
    return PartialDate.ZERO;
  }

  static boolean fits(LocalDateTime moment, SqlType column) {
    return moment.equals(
        column.kind() == Kind.DATE
            ? moment.toLocalDate().atStartOfDay()
            : Fractions.truncate(moment, column.scale()));
  }

  private Cast time(SqlType type) throws SQLException {
    return type.kind() == Kind.TIME
        ? Cast.SAME
        : Temporals.timeText(type)
            .then(
                (value, context) -> {
                  Duration time = ((TimeText) value).value();
                  if (time == null
                      || !((TimeText) value).clean()
                      || time.abs().compareTo(Temporals.LONGEST) > 0) {
                    throw Unknown.value("a TIME column and a constant that is no time");
                  }
                  boolean fits = Fractions.truncate(time, column().scale()).equals(time);
                  if (!fits && !type.kind().isText()) {
                    throw Unknown.value(
                        "a TIME column and a number with more decimals than it has");
                  }
                  return rules.fit(time, rules.isMariaDb() ? Types.MICROS : column().scale());
                });
  }

  private Comparison strings() throws SQLException {
    SqlType type = Derivation.forComparison(types, rules);
    if (type.kind().isBinary()) {
      return Comparison.of(operands, Read.BYTES, () -> Order.BYTES);
    }
    return Comparison.of(
        operands,
        Derivation.reader(type, operands.size()),
        () -> Order.text(rules.collation(type)));
  }

  /** MySQL reads a number from a TEXT column without a warning, and so also in a strict write. */
  private Cast real(SqlType type) throws SQLException {
    boolean quiet =
        type.kind() == Kind.TEXT
            && !rules.isMariaDb()
            && operands.stream()
                .anyMatch(operand -> operand.isColumn() && operand.type().equals(type));
    return quiet
        ? (value, context) ->
            Math.max(
                -Double.MAX_VALUE,
                Math.min(Double.MAX_VALUE, NumberText.of((String) value, false).real()))
        : Read.REAL.from(type);
  }

  /** Two numbers with fixed decimals are equal if they differ by less than half a last digit. */
  private Comparison reals() throws SQLException {
    if (isYearAmongConstants()) {
      return years();
    }
    int scale = Types.largestScale(types);
    if (scale < 0 && isRoundedFloatAndConstant()) {
      // The server moves the constant onto the column's decimals, so the digits shown decide.
      SqlType column = column();
      Cast shown = (value, context) -> Double.valueOf(Text.of(value, column));
      return Comparison.of(
          operands,
          type -> type.equals(column) ? shown : Read.REAL.from(type),
          () -> Order.DOUBLES);
    } else if (scale < 0 || listed || operands.size() > 2 || !Family.any(types, Family.REAL)) {
      return Comparison.of(operands, this::real, () -> Order.DOUBLES);
    }
    double tolerance = 5 / Math.pow(10, scale + 1.0);
    Order order =
        new Order.Of(
            (a, b) ->
                Math.abs((Double) a - (Double) b) < tolerance ? 0 : Order.DOUBLES.compare(a, b),
            value -> new BigDecimal((Double) value).setScale(scale, RoundingMode.HALF_EVEN));
    return Comparison.of(operands, Read.REAL, () -> order);
  }
}

package dev.cipolla.databases.h2.eval;

import dev.cipolla.databases.h2.H2Types;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Choices;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.LikePattern;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Predicates;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.ToIntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The operators and functions of H2 that the driver computes. */
final class H2Functions {
  private static final SqlType INT = SqlType.of(Kind.INT);
  private static final SqlType TEXT = H2Types.parse("VARCHAR");

  private H2Functions() {}

  static Library<H2Rules> library() {
    Library<H2Rules> library = new Library<>();
    Logic.addTo(library);
    Predicates.addTo(library);
    Choices.addTo(library);
    library.add("IFNULL,NVL", 2, 2, Choices::coalesce);
    library.add("+", 2, 2, (call, rules) -> arithmetic(call, rules, BigDecimal::add));
    library.add("-", 2, 2, (call, rules) -> arithmetic(call, rules, BigDecimal::subtract));
    library.add("*", 2, 2, (call, rules) -> arithmetic(call, rules, BigDecimal::multiply));
    library.add("/", 2, 2, H2Functions::divide);
    library.add("CAST", 1, 1, (call, rules) -> cast(call));
    library.add(
        "||",
        2,
        2,
        (call, rules) ->
            call.strict(
                TEXT, arguments -> arguments.text(0) + arguments.text(1), H2Functions::varying));
    library.add(
        "UPPER,UCASE",
        1,
        1,
        (call, rules) ->
            call.strict(
                TEXT,
                arguments -> arguments.text(0).toUpperCase(Locale.ROOT),
                H2Functions::varying));
    library.add(
        "LOWER,LCASE",
        1,
        1,
        (call, rules) ->
            call.strict(
                TEXT,
                arguments -> arguments.text(0).toLowerCase(Locale.ROOT),
                H2Functions::varying));
    library.add(Op.NEGATE, 1, 1, (call, rules) -> sign(call, BigDecimal::negate));
    library.add("ABS", 1, 1, (call, rules) -> sign(call, BigDecimal::abs));
    library.add(Op.LIKE, 2, 2, (call, rules) -> like(call));
    library.add(
        "CHAR_LENGTH,CHARACTER_LENGTH,LENGTH",
        1,
        1,
        (call, rules) ->
            call.strict(
                SqlType.BIGINT,
                arguments -> (long) arguments.text(0).length(),
                H2Functions::varying));
    library.add("YEAR", 1, 1, (call, rules) -> datePart(call, LocalDate::getYear));
    library.add("MONTH", 1, 1, (call, rules) -> datePart(call, LocalDate::getMonthValue));
    library.addTypeOnly("CURRENT_DATE,CURDATE", SqlType.of(Kind.DATE));
    library.addTypeOnly("LOCALTIMESTAMP,NOW", SqlType.of(Kind.DATETIME, 0, 6));
    return library;
  }

  private static Cast varying(SqlType type) throws SQLException {
    if (type.kind() != Kind.VARCHAR) {
      throw Unknown.operands();
    }
    return Cast.SAME;
  }

  private static Scalar datePart(Call call, ToIntFunction<LocalDate> part) throws SQLException {
    return call.strict(
        INT,
        arguments -> (long) part.applyAsInt(arguments.date(0)),
        from -> H2Casts.of(from, SqlType.of(Kind.DATETIME)));
  }

  private static Scalar arithmetic(Call call, H2Rules rules, BinaryOperator<BigDecimal> operator)
      throws SQLException {
    SqlType met = rules.unify(call.types());
    if (!H2Rules.isExact(met)) {
      throw Unknown.operands();
    }
    SqlType type = met;
    if (met.kind() == Kind.DECIMAL) {
      type =
          call.name().equals("*")
              ? H2Rules.decimal(
                  H2Rules.wholeDigits(call.type(0)) + H2Rules.wholeDigits(call.type(1)),
                  call.type(0).scale() + call.type(1).scale())
              : H2Rules.decimal(H2Rules.wholeDigits(met) + 1, met.scale());
    }
    Cast result = checked(type);
    return call.binary(
        type,
        from -> Numbers.TO_DECIMAL,
        (a, b, context) -> result.apply(operator.apply((BigDecimal) a, (BigDecimal) b), context));
  }

  /** Integers only: the scale of a NUMERIC quotient depends on the digits of each constant. */
  private static Scalar divide(Call call, H2Rules rules) throws SQLException {
    SqlType type = rules.unify(call.types());
    if (!type.kind().isInteger()) {
      throw Unknown.operands();
    }
    Cast result = checked(type);
    return call.binary(
        type,
        from -> Numbers.TO_DECIMAL,
        (a, b, context) -> {
          if (((BigDecimal) b).signum() == 0) {
            throw Fault.DIVISION_BY_ZERO.error("Division by zero");
          }
          return result.apply(
              ((BigDecimal) a).divide((BigDecimal) b, 0, RoundingMode.DOWN), context);
        });
  }

  /** As an assignment, but text is cut to size, and an integer's overflow has another code. */
  private static Scalar cast(Call call) throws SQLException {
    SqlType from = call.type(0);
    SqlType type = H2Types.parse(call.requiredOption());
    if (type.kind() == Kind.VARCHAR && from.kind() != Kind.CHAR) {
      return call.unary(
          type,
          H2Casts.of(from, type)
              .then(
                  (value, context) ->
                      ((String) value)
                          .substring(0, (int) Math.min(((String) value).length(), type.length()))));
    } else if (type.kind().isText() || type.kind().isBinary() || type.kind() == Kind.OPAQUE) {
      throw Unknown.operands();
    }
    if (!type.kind().isInteger() || from.kind() == Kind.NULL) {
      return call.unary(type, H2Casts.assign(from, type, "CAST"));
    }
    return call.unary(
        type,
        H2Casts.toExact(from, type)
            .then((value, context) -> ((BigDecimal) value).setScale(0, RoundingMode.HALF_UP))
            .then(checked(type)));
  }

  private static Scalar sign(Call call, UnaryOperator<BigDecimal> operator) throws SQLException {
    if (!H2Rules.isExact(call.type(0))) {
      throw Unknown.operands();
    }
    Cast result = checked(call.type(0));
    return call.unary(
        call.type(0),
        (value, context) -> result.apply(operator.apply(Numbers.decimal(value)), context));
  }

  static Cast checked(SqlType type) {
    if (type.kind() == Kind.DECIMAL) {
      return Cast.SAME;
    }
    Range range = Range.of(type);
    return (value, context) -> {
      if (!range.holds((BigDecimal) value)) {
        throw Fault.OVERFLOW.error("Numeric value out of range");
      }
      return range.value((BigDecimal) value);
    };
  }

  /** H2 matches UTF-16 units, so the halves of a surrogate pair are moved apart first. */
  private static Scalar like(Call call) throws SQLException {
    String option = Objects.requireNonNullElse(call.option(), "\\");
    if (option.length() > 1) {
      throw Unknown.operands();
    }
    int escape = option.isEmpty() ? LikePattern.NO_ESCAPE : option.charAt(0);
    return LikePattern.scalar(
        call,
        H2Rules.BOOLEAN,
        from -> varying(from).then((value, context) -> units((String) value)),
        () ->
            pattern -> {
              long trailing =
                  pattern.length()
                      - pattern.replaceFirst(Pattern.quote(option) + "*\\z", "").length();
              return trailing % 2 == 1 ? null : new LikePattern(pattern, escape, c -> c)::matches;
            });
  }

  private static String units(String text) {
    if (text.codePointCount(0, text.length()) == text.length()) {
      return text;
    }
    StringBuilder units = new StringBuilder();
    text.chars()
        .forEach(c -> units.appendCodePoint(Character.isSurrogate((char) c) ? c + 0x10000 : c));
    return units.toString();
  }
}

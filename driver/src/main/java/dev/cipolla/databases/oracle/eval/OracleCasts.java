package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Oracle's implicit conversions, and what it stores in a column. */
record OracleCasts(Nls nls) {
  private static final Pattern NUMERAL =
      Pattern.compile(" *[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,3})? *");
  private static final int LONGEST_NUMERAL = 40;

  /** Converts to the class of a type, without regard to its length and scale. */
  Cast to(SqlType from, SqlType to) throws SQLException {
    if (from.kind() == Kind.NULL) {
      return Cast.SAME;
    } else if (OracleRules.isNumber(to)) {
      return number(from);
    } else if (OracleRules.isMoment(to)) {
      return moment(from, to);
    } else if (to.kind().isText()) {
      return text(from);
    } else if (to.kind().isBinary() && from.kind().isBinary()) {
      return Cast.SAME;
    } else if (to.kind().isBinary() && OracleRules.isString(from)) {
      return (value, context) -> raw((String) value);
    }
    throw Unknown.conversion(from, to);
  }

  Cast number(SqlType from) throws SQLException {
    if (OracleRules.isNumber(from) || from.kind() == Kind.NULL) {
      return Numbers.TO_DECIMAL;
    } else if (!OracleRules.isString(from)) {
      throw Unknown.conversion(from, OracleTypes.NUMBER);
    }
    nls.requirePoint();
    return (value, context) -> {
      if (!NUMERAL.matcher((String) value).matches()) {
        throw Fault.BAD_VALUE.error("invalid number");
      }
      return OracleNumbers.fit(new BigDecimal(((String) value).strip()));
    };
  }

  /** A whole number for a position or a count, whose fraction is dropped. */
  Cast whole(SqlType from) throws SQLException {
    BigDecimal most = BigDecimal.valueOf(Integer.MAX_VALUE);
    return number(from)
        .then((value, context) -> ((BigDecimal) value).min(most).max(most.negate()).longValue());
  }

  Cast date(SqlType from) throws SQLException {
    return moment(from, OracleTypes.DATE)
        .then((value, context) -> ((LocalDateTime) value).withNano(0));
  }

  private Cast moment(SqlType from, SqlType to) throws SQLException {
    if (from.kind() == Kind.DATE) {
      return (value, context) -> ((LocalDate) value).atStartOfDay();
    } else if (from.kind() == Kind.DATETIME || from.equals(OracleRules.ZONED)) {
      return Cast.SAME;
    } else if (!OracleRules.isString(from)) {
      throw Unknown.conversion(from, to);
    }
    DateModel model = DateModel.of(nls.format(to), nls);
    return (value, context) -> DateReader.read((String) value, model);
  }

  Cast text(SqlType from) throws SQLException {
    if (from.kind().isText()) {
      return Cast.SAME;
    } else if (OracleRules.isNumber(from)) {
      nls.requirePoint();
      return (value, context) ->
          nls.h2() ? OracleNumbers.fit(Numbers.decimal(value)).toPlainString() : numeral(value);
    } else if (from.kind() == Kind.VARBINARY) {
      return (value, context) -> HexFormat.of().withUpperCase().formatHex((byte[]) value);
    } else if (!OracleRules.isMoment(from) || nls.h2()) {
      throw Unknown.conversion(from, OracleRules.VARCHAR2);
    }
    DateModel model = DateModel.of(nls.format(from), nls);
    return moment(from, from).then((value, context) -> model.write((LocalDateTime) value, from));
  }

  /** Oracle writes no zero before the point. */
  static String numeral(Object number) throws SQLException {
    String text =
        OracleNumbers.fit(Numbers.decimal(number)).toPlainString().replaceFirst("^(-?)0\\.", "$1.");
    if (text.length() > LONGEST_NUMERAL) {
      throw Unknown.value("a number of more than 40 characters as text");
    }
    return text;
  }

  static byte[] raw(String digits) throws SQLException {
    if (!digits.matches("\\p{XDigit}+")) {
      throw OracleErrors.error(1465, "invalid hex number");
    }
    return HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits);
  }

  Cast assign(SqlType from, SqlType to, String column) throws SQLException {
    return to(from, to).then((value, context) -> fit(value, to, column));
  }

  private @Nullable Object fit(Object value, SqlType type, String column) throws SQLException {
    if (value instanceof BigDecimal number) {
      return fit(number, type, column);
    } else if (value instanceof LocalDateTime moment) {
      boolean rounds = OracleTypes.isTimestamp(type) || nls.h2();
      return rounds ? Fractions.round(moment, type.scale()) : moment.withNano(0);
    }
    int length = value instanceof String text ? length(text, type) : ((byte[]) value).length;
    if (length > type.length()) {
      throw Fault.TOO_LONG.error(
          "value too large for column " + column + " (maximum: " + type.length() + ")");
    } else if (length == 0) {
      return null;
    }
    return type.kind() == Kind.CHAR ? value + " ".repeat((int) type.length() - length) : value;
  }

  private static Object fit(BigDecimal number, SqlType type, String column) throws SQLException {
    if (type.scale() < 0) {
      return OracleNumbers.fit(number);
    }
    Range range = Range.of(type);
    BigDecimal rounded = range.round(number);
    if (!range.holds(rounded)) {
      throw Fault.OUT_OF_RANGE.error(
          "value larger than specified precision allowed for column " + column);
    }
    return range.value(rounded);
  }

  /** In the unit that the type is declared in. */
  static int length(String text, SqlType type) {
    return OracleTypes.countsCharacters(type)
        ? text.codePointCount(0, text.length())
        : text.getBytes(StandardCharsets.UTF_8).length;
  }
}

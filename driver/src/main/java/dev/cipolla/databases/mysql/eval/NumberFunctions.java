package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongBinaryOperator;
import org.jspecify.annotations.Nullable;

/** Rounding, powers, logarithms and the bit operators. */
final class NumberFunctions {
  /** FLOOR of a DECIMAL with fewer whole digits than this is a BIGINT. */
  private static final int INTEGER_DIGITS = 18;

  private static final int MOST_PLACES = 400;

  /** What FORMAT puts between thousands, if anything, and before decimals; and in which locales. */
  private static final Map<String, String> MARKS =
      Map.of(
          ",.",
          "en_us en_gb en_au en_ca en_nz en_ph en_za es_mx he_il ja_jp ko_kr ms_my th_th zh_cn zh_hk zh_tw",
          ".,",
          "da_dk de_de es_ar es_cl es_co es_es hu_hu id_id nb_no ro_ro tr_tr uk_ua vi_vn",
          " ,",
          "cs_cz fi_fi ru_ru sv_se",
          ",",
          "de_at el_gr fr_be fr_ca fr_ch fr_fr it_it nl_nl pl_pl pt_br pt_pt",
          "'.",
          "de_ch");

  private NumberFunctions() {}

  static void addTo(Library<MySqlRules> library) {
    library.add("ABS", 1, 1, (call, rules) -> abs(call));
    library.add(
        "SIGN",
        1,
        1,
        (call, rules) ->
            call.strict(Types.integer(20, false), a -> (long) Math.signum(a.real(0)), Read.REAL));
    library.add(
        "FLOOR", 1, 1, (call, rules) -> whole(call, RoundingMode.FLOOR, Math::floor, rules));
    library.add(
        "CEIL,CEILING",
        1,
        1,
        (call, rules) -> whole(call, RoundingMode.CEILING, Math::ceil, rules));
    library.add(
        "ROUND", 1, 2, (call, rules) -> round(call, RoundingMode.HALF_UP, Math::rint, rules));
    library.add(
        "TRUNCATE",
        2,
        2,
        (call, rules) ->
            round(call, RoundingMode.DOWN, x -> x < 0 ? Math.ceil(x) : Math.floor(x), rules));
    library.add("FORMAT", 2, 3, NumberFunctions::format);
    library.add(
        "PI",
        0,
        0,
        (call, rules) -> Call.of(Types.real(Types.MICROS), inputs -> (row, context) -> Math.PI));
    library.add(
        "RAND",
        0,
        0,
        (call, rules) ->
            new Scalar(
                Types.DOUBLE,
                inputs -> (row, context) -> ThreadLocalRandom.current().nextDouble(),
                false));
    addReal(library, "SQRT", Math::sqrt);
    addReal(library, "DEGREES", x -> x * (180 / Math.PI) + 0.0);
    addReal(library, "RADIANS", x -> x * (Math.PI / 180) + 0.0);
    addReal(library, "EXP", Transcendental::exp);
    library.add(
        "POW,POWER",
        2,
        2,
        (call, rules) ->
            call.strict(
                Types.DOUBLE,
                a -> Arithmetic.finite(Transcendental.pow(a.real(0), a.real(1))),
                Read.REAL));
    library.add("LN", 1, 1, (call, rules) -> logarithm(call, a -> Transcendental.log(a.real(0))));
    library.add(
        "LOG2", 1, 1, (call, rules) -> logarithm(call, a -> Transcendental.log2(a.real(0))));
    library.add(
        "LOG10", 1, 1, (call, rules) -> logarithm(call, a -> Transcendental.log10(a.real(0))));
    library.add(
        "LOG",
        1,
        2,
        (call, rules) ->
            logarithm(
                call,
                a ->
                    a.size() == 1
                        ? Transcendental.log(a.real(0))
                        : Transcendental.log(a.real(1)) / Transcendental.log(a.real(0))));

    addBits(library, "&", (a, b) -> a & b);
    addBits(library, "|", (a, b) -> a | b);
    addBits(library, "^", (a, b) -> a ^ b);
    addBits(library, "<<", (a, b) -> b < 0 || b >= Long.SIZE ? 0 : a << b);
    addBits(library, ">>", (a, b) -> b < 0 || b >= Long.SIZE ? 0 : a >>> b);
    library.add(
        "~",
        1,
        1,
        (call, rules) ->
            call.strict(Types.UNSIGNED, a -> Numbers.unsigned(~bits(a.get(0))), Read::whole));
    library.add(
        "BIT_COUNT",
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.integer(20, false), a -> (long) Long.bitCount(bits(a.get(0))), Read::whole));
  }

  private static void addReal(
      Library<MySqlRules> library, String name, DoubleUnaryOperator function) {
    library.add(
        name,
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.DOUBLE,
                arguments -> {
                  double result = function.applyAsDouble(arguments.real(0));
                  return Double.isNaN(result) ? null : Arithmetic.finite(result);
                },
                Read.REAL));
  }

  private static void addBits(
      Library<MySqlRules> library, String name, LongBinaryOperator operator) {
    library.add(
        name,
        2,
        2,
        (call, rules) ->
            call.binary(
                Types.UNSIGNED,
                Read::whole,
                (a, b, context) -> Numbers.unsigned(operator.applyAsLong(bits(a), bits(b)))));
  }

  private static long bits(Object whole) {
    return ((Number) whole).longValue();
  }

  private static Scalar logarithm(Call call, Arguments.Body body) throws SQLException {
    return call.strict(
        Types.DOUBLE,
        a ->
            a.real(0) <= 0 || (a.size() > 1 && (a.real(1) <= 0 || a.real(0) == 1))
                ? Warnings.nothing(
                    Fault.error("2201E", 3020, "Invalid argument for logarithm"), a.context())
                : body.apply(a),
        Read.REAL);
  }

  private static Scalar abs(Call call) throws SQLException {
    SqlType type = call.type(0);
    return switch (Family.of(type)) {
      case INTEGER ->
          call.unary(
              Types.integer(Types.wholeDigits(type), Types.isUnsigned(type)),
              (value, context) ->
                  Arithmetic.checked(Numbers.big(value).abs(), Types.isUnsigned(type)));
      case DECIMAL ->
          call.unary(type.withUnsigned(false), (value, context) -> ((BigDecimal) value).abs());
      default -> call.strict(Types.real(Types.scale(type)), a -> Math.abs(a.real(0)), Read.REAL);
    };
  }

  private static Scalar whole(
      Call call, RoundingMode mode, DoubleUnaryOperator real, MySqlRules rules)
      throws SQLException {
    SqlType type = call.type(0);
    if (Family.of(type) == Family.INTEGER) {
      return call.unary(
          rules.isMariaDb()
              ? rules.unify(List.of(type))
              : Types.integer(20, Types.isUnsigned(type)),
          Cast.SAME);
    } else if (Family.of(type) != Family.DECIMAL) {
      return call.strict(
          Types.real(rules.isMariaDb() ? 0 : -1), a -> real.applyAsDouble(a.real(0)), Read.REAL);
    }
    long digits = Types.wholeDigits(type) + (type.scale() > 0 ? 1 : 0);
    if (digits > INTEGER_DIGITS) {
      return call.unary(
          Types.decimal(digits, 0), (value, context) -> ((BigDecimal) value).setScale(0, mode));
    }
    return call.unary(
        rules.isMariaDb() && digits < 10 ? Types.small(digits, false) : Types.integer(20, false),
        (value, context) -> {
          BigInteger rounded = ((BigDecimal) value).setScale(0, mode).toBigInteger();
          if (rounded.bitLength() >= Long.SIZE) {
            throw Unknown.value("so large a product of constants in " + call.name());
          }
          return rounded.longValue();
        });
  }

  private static Scalar round(
      Call call, RoundingMode mode, DoubleUnaryOperator real, MySqlRules rules)
      throws SQLException {
    SqlType type = call.type(0);
    if (Family.of(type) == Family.INTEGER) {
      boolean unsigned = Types.isUnsigned(type);
      if (rules.isMariaDb()) {
        if (call.size() > 1 && !(call.constant(1) instanceof Long places && places >= 0)) {
          throw Unknown.operands();
        }
        return call.unary(rules.unify(List.of(type)), Cast.SAME);
      }
      return call.strict(
          Types.integer(20, unsigned),
          a ->
              Arithmetic.checked(
                  a.decimal(0).setScale(Math.min(0, places(a)), mode).toBigInteger(), unsigned),
          Read.EXACT,
          Read.INTEGER);
    } else if (Family.of(type) != Family.DECIMAL) {
      SqlType result =
          rules.isMariaDb() ? Types.real(constantPlaces(call, Types.scale(type))) : Types.DOUBLE;
      return call.strict(
          result, a -> roundReal(a.real(0), places(a), real), Read.REAL, Read.INTEGER);
    }
    int wanted = constantPlaces(call, type.scale());
    if (rules.isMariaDb() && wanted > Types.MAX_SCALE) {
      throw Unknown.operands();
    }
    int scale = Math.min(wanted, rules.isMariaDb() ? Types.MAX_SCALE : type.scale());
    return call.strict(
        Types.decimal(
            Types.wholeDigits(type)
                + (mode == RoundingMode.HALF_UP && scale < type.scale() ? 1 : 0),
            scale),
        a -> Decimals.plain(a.decimal(0).setScale(Math.min(places(a), scale), mode)),
        Read.EXACT,
        Read.INTEGER);
  }

  /** The decimals of the result's type: those asked for, unless they vary from row to row. */
  private static int constantPlaces(Call call, int varying) throws SQLException {
    if (call.size() == 1 || call.type(1).kind() == Kind.NULL) {
      return 0;
    } else if (!call.operands().get(1).isConstant()) {
      return varying;
    } else if (call.constant(1) instanceof Long places) {
      return (int) Math.max(0, Math.min(places, MOST_PLACES));
    }
    throw Unknown.operands();
  }

  private static int places(Arguments arguments) {
    return (int) Math.max(-MOST_PLACES, Math.min(arguments.integer(1, 0), MOST_PLACES));
  }

  private static double roundReal(double number, int places, DoubleUnaryOperator toWhole)
      throws SQLException {
    double step = Double.parseDouble("1e" + Math.abs(places));
    if (places < 0) {
      return Double.isInfinite(step)
          ? 0
          : Arithmetic.finite(toWhole.applyAsDouble(number / step) * step);
    }
    return Double.isFinite(number * step) ? toWhole.applyAsDouble(number * step) / step : number;
  }

  private static @Nullable String marks(String locale) {
    return MARKS.entrySet().stream()
        .filter(marks -> List.of(marks.getValue().split(" ")).contains(locale))
        .map(Map.Entry::getKey)
        .findAny()
        .orElse(null);
  }

  private static Scalar format(Call call, MySqlRules rules) throws SQLException {
    boolean exact = Family.of(call.type(0)).isExact();
    String marks =
        call.size() == 2
            ? ",."
            : call.constant(2) instanceof String locale
                ? marks(locale.toLowerCase(Locale.ROOT))
                : null;
    if (marks == null) {
      throw Unknown.operands();
    }
    return call.strict(
        rules.text(2 * Types.width(call.type(0)) + Types.MAX_SCALE),
        a -> {
          int places = Math.max(0, Math.min(places(a), Types.MAX_SCALE));
          if (rules.isMariaDb() && places(a) > places && places > 0) {
            throw Unknown.value("more than 30 decimals in FORMAT");
          }
          String digits =
              exact
                  ? Decimals.rescale(a.decimal(0), places).toPlainString()
                  : Text.of(roundReal(a.real(0), places, Math::rint), Types.real(places));
          StringBuilder grouped =
              new StringBuilder(digits.replace('.', marks.charAt(marks.length() - 1)));
          for (int at = (places == 0 ? digits.length() : digits.indexOf('.')) - 3;
              at > (digits.startsWith("-") ? 1 : 0);
              at -= 3) {
            grouped.insert(at, marks.substring(0, marks.length() - 1));
          }
          return grouped.toString();
        },
        exact ? Read.EXACT : Read.REAL,
        Read.INTEGER,
        Read.STRING);
  }
}

package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Where MariaDB departs from MySQL. Its small integer results are INT, and it has no negative zero.
 * Where it converts between types in ways of its own, the call is refused.
 */
final class MariaDb {

  private static final Set<String> MISSING =
      Set.of(
          "ANY_VALUE", "UUID_TO_BIN", "BIN_TO_UUID", "REGEXP_LIKE", "LOG2", "MEMBER OF", "IS_UUID");
  private static final Library<MySqlRules> JSON = MariaDbJsonFunctions.library();
  private static final Set<String> CHOICES =
      Set.of(Op.CASE, Op.CASE_OF, "IF", "IFNULL", "COALESCE");
  private static final Set<String> ARITHMETIC = names("+ - * DIV % MOD");
  private static final Set<String> NUMERIC =
      names(
          "+ - * / DIV % MOD NEGATE ABS FLOOR CEIL CEILING ROUND TRUNCATE FORMAT SUM AVG STD STDDEV STDDEV_POP STDDEV_SAMP VARIANCE VAR_POP VAR_SAMP");
  private static final Set<String> BITWISE =
      names("& | ^ ~ << >> BIT_COUNT BIT_AND BIT_OR BIT_XOR");
  private static final Set<String> ALWAYS_INT =
      names(
          "LENGTH OCTET_LENGTH CHAR_LENGTH CHARACTER_LENGTH ORD CRC32 LOCATE INSTR REGEXP_INSTR BIT_COUNT PERIOD_DIFF PERIOD_ADD UNCOMPRESSED_LENGTH SIGN MICROSECOND");
  private static final Set<String> CLOCKS = names("MAKETIME SEC_TO_TIME FROM_UNIXTIME");
  private static final Set<String> FORMATTED =
      names("DATE_FORMAT TIME_FORMAT CONVERT_TZ DATE_ADD DATE_SUB");
  private static final Set<String> READS_TIMES =
      names(
          "HOUR MINUTE SECOND MICROSECOND TIME TIME_TO_SEC TIMESTAMP TIMEDIFF ADDTIME SUBTIME TIMESTAMPDIFF EXTRACT TO_SECONDS UNIX_TIMESTAMP");
  private static final String MINUTES = "\\d\\d?(:\\d\\d?(\\.\\d{1,6})?)?";
  private static final Pattern PLAIN_TIME =
      Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?( \\d\\d?:" + MINUTES + ")?|-?\\d{1,3}:" + MINUTES);

  /** Passes only text that both servers read as the same date or time. */
  static final Cast PLAIN_TIMES =
      (value, context) -> {
        if (value instanceof Number
            || (value instanceof String text && !PLAIN_TIME.matcher(text).matches())) {
          throw Unknown.value("a date or time that is not written as YYYY-MM-DD HH:MM:SS");
        }
        return value;
      };

  private MariaDb() {}

  private static Set<String> names(String list) {
    return Set.of(list.split(" "));
  }

  /** False for the argument types that MariaDB treats in its own way. */
  static boolean agrees(String name, List<SqlType> types) {
    if (name.equals("DIV")
        && types.stream()
            .anyMatch(type -> Family.of(type) == Family.REAL || type.kind().isText())) {
      return false;
    } else if (NUMERIC.contains(name)) {
      return types.stream()
          .noneMatch(
              type ->
                  Family.of(type).isTemporal()
                      || !type.members().isEmpty()
                      || type.kind() == Kind.YEAR
                      || type.kind() == Kind.BIT);
    } else if (BITWISE.contains(name)) {
      return types.stream()
          .allMatch(
              type ->
                  (type.kind().isInteger() || (Types.isHexLiteral(type) && name.matches("[&|^]")))
                      && !(name.matches("<<|>>") && type.kind() == Kind.BIGINT));
    } else if (name.equals("CAST") || name.equals("CONVERT")) {
      return !types.get(0).kind().isBinary();
    } else if (name.startsWith("REGEXP_") && !name.equals("REGEXP_LIKE")) {
      return types.size() == (name.equals("REGEXP_REPLACE") ? 3 : 2);

    } else if (CLOCKS.contains(name)) {
      return Family.of(types.get(name.equals("MAKETIME") ? types.size() - 1 : 0)).isExact();
    }
    return !MISSING.contains(name);
  }

  static Optional<Scalar> resolve(Call written, Library<MySqlRules> shared, MySqlRules rules)
      throws SQLException {
    boolean ofJson = written.name().startsWith("JSON_");
    Library<MySqlRules> library = ofJson ? JSON : shared;
    Call given = MariaDbJson.typed(written, ofJson || CHOICES.contains(written.name()));
    Optional<Scalar> found = library.resolve(given, rules);
    if (found.isEmpty()
        || !agrees(given.name(), given.types())
        || found.get().type().coercibility() == Derivation.NONE) {
      return Optional.empty();
    }
    Call call =
        ARITHMETIC.contains(given.name()) && isShort(found.get().type())
            ? withExactDigits(given)
            : given;
    Scalar scalar = library.resolve(call, rules).orElseThrow();
    Scalar.Compiler compiler = scalar.compiler();
    SqlType type = scalar.type();
    if (type.kind() == Kind.BIGINT && (ALWAYS_INT.contains(call.name()) || isShort(type))) {
      SqlType small = Types.small(Math.min(type.length(), 10), type.unsigned());
      type = type.isTruth() ? small.asTruth() : small;
    }
    Cast result = result(type);
    return Optional.of(
        new Scalar(
            type,
            compiler == null
                ? null
                : inputs -> result.after(compiler.compile(guarded(call, scalar.type(), inputs))),
            scalar.stable()));
  }

  private static boolean isShort(SqlType type) {
    return type.kind() == Kind.BIGINT && Types.isShort(type);
  }

  /** Near the line between INT and BIGINT, the digits of a constant count. */
  private static Call withExactDigits(Call call) {
    List<Operand> operands = new ArrayList<>(call.operands());
    for (int i = 0; i < operands.size(); i++) {
      if (Types.isSmall(call.type(i)) && call.constant(i) instanceof Long number) {
        operands.set(
            i,
            Comparison.columns(Types.small(Long.toString(Math.abs(number)).length(), false))
                .get(0));
      }
    }
    return new Call(call.name(), call.option(), operands);
  }

  private static List<Evaluator> guarded(Call call, SqlType result, List<Evaluator> inputs) {
    boolean all =
        READS_TIMES.contains(call.name())
            || (call.name().equals("CAST") && Family.of(result).isTemporal());
    return IntStream.range(0, inputs.size())
        .mapToObj(
            i ->
                all || (i == 0 && FORMATTED.contains(call.name()))
                    ? PLAIN_TIMES.after(inputs.get(i))
                    : inputs.get(i))
        .toList();
  }

  private static Cast result(SqlType type) {
    if (Family.of(type) == Family.REAL) {
      return (value, context) -> (Double) value + 0.0;
    } else if (Types.isSmall(type)) {
      return (value, context) -> {
        if ((Long) value != ((Long) value).intValue() && !type.unsigned()) {
          throw Unknown.value("so large a constant next to small integers");
        }
        return value;
      };
    }
    return type.kind() != Kind.TIME || type.scale() == 0
        ? Cast.SAME
        : (value, context) -> {
          if (((Duration) value).abs().equals(Temporals.LONGEST)) {
            throw Unknown.value("a time at the end of the range");
          }
          return value;
        };
  }

  /** Refuses the writes that MariaDB converts in its own way, and guards the others. */
  static Cast beforeAssignment(SqlType from, SqlType to) throws SQLException {
    Family source = Family.of(from);
    Family target = Family.of(to);
    if ((target.isNumber()
            && to.kind() != Kind.BIT
            && (source.isTemporal() || Types.isHexLiteral(from)))
        || (target == Family.TIME && source.isNumber())) {
      throw Unknown.operands();
    }
    Cast plain =
        (value, context) -> {
          boolean packedDate =
              target == Family.MOMENT
                  && value instanceof String text
                  && text.matches("\\d{8}(\\d{6})?");
          // The catalog keeps a TIMESTAMP default as an instant, in a form that MariaDB itself
          // lacks.
          boolean instant =
              to.kind() == Kind.TIMESTAMP
                  && value instanceof String text
                  && text.endsWith("+00:00");
          return packedDate || instant
              ? value
              : PLAIN_TIMES.apply(
                  value instanceof String text ? text.replaceFirst("(?<=\\d)T(?=\\d)", " ") : value,
                  context);
        };
    return target.isTemporal() && source.isString() ? plain : Cast.SAME;
  }
}

package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.eval.common.Range;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.CollationFamily;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.TailoredCollation;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CAST, CONVERT and COLLATE. */
final class Casts {
  private static final Pattern TARGET =
      Pattern.compile(
          "(?<word>[A-Z]+)(?: INTEGER| INT| PRECISION)? ?(?:\\( ?(?<size>\\d{1,9}) ?(?:, ?(?<scale>\\d{1,9}) ?)?\\))?(?: ?(?:CHARACTER SET|CHARSET) (?<set>\\w+))?");
  private static final int FLOAT_BITS = 24;

  private Casts() {}

  static void addTo(Library<MySqlRules> library) {
    library.add("CAST", 1, 1, (call, rules) -> cast(call, call.requiredOption(), rules));
    library.add("BINARY", 1, 1, (call, rules) -> cast(call, "BINARY", rules));
    library.add("DATE", 1, 1, (call, rules) -> cast(call, "DATE", rules));
    library.add("CONVERT", 1, 1, (call, rules) -> text(call, -1, call.requiredOption(), rules));
    library.add("COLLATE", 1, 1, Casts::collate);
  }

  static Scalar cast(Call call, String option, MySqlRules rules) throws SQLException {
    Matcher target = TARGET.matcher(option);
    if (!target.matches()) {
      throw Unknown.operands();
    }
    int size = target.group("size") == null ? -1 : Integer.parseInt(target.group("size"));
    int scale = target.group("scale") == null ? 0 : Integer.parseInt(target.group("scale"));
    return switch (target.group("word")) {
      case "SIGNED", "INTEGER", "INT" -> integer(call, false, rules);
      case "UNSIGNED" -> integer(call, true, rules);
      case "DECIMAL", "DEC" -> decimal(call, size <= 0 ? 10 : size, scale);
      case "DOUBLE" -> floating(call, false);
      case "REAL" -> floating(call, rules.mode("REAL_AS_FLOAT"));
      case "FLOAT" -> {
        if (rules.isMariaDb()) {
          throw Unknown.operands();
        }
        yield floating(call, size <= FLOAT_BITS);
      }
      case "CHAR", "CHARACTER" -> text(call, size, target.group("set"), rules);
      case "NCHAR" -> text(call, size, "utf8mb3", rules);
      case "BINARY" -> {
        if (rules.isMariaDb() && size >= 0) {
          throw Unknown.operands();
        }
        yield binary(call, size);
      }
      case "DATE" ->
          call.strict(
              Types.DATE,
              a -> a.get(0) instanceof PartialDate date ? date.at(LocalTime.MIDNIGHT) : a.date(0),
              ZeroDates.checkedReader(rules));
      case "DATETIME" -> dateTime(call, fraction(size), rules);
      case "TIME" -> time(call, fraction(size), rules);
      case "YEAR" -> year(call, rules);
      case "JSON" -> JsonValues.cast(call, rules);
      default -> throw Unknown.operands();
    };
  }

  private static Scalar year(Call call, MySqlRules rules) throws SQLException {
    Family family = Family.of(call.type(0));
    if (rules.isMariaDb() || !(family == Family.MOMENT || family == Family.INTEGER)) {
      throw Unknown.operands();
    }
    return call.strict(
        Types.YEAR,
        a -> {
          long number = family == Family.MOMENT ? ZeroDates.fields(a.get(0)).year() : a.integer(0);
          long year =
              family == Family.INTEGER && number > 0 && number < 100
                  ? MomentText.fullYear(number)
                  : number;
          if (year == 0 || (year >= 1901 && year <= 2155)) {
            return year;
          }
          throw Unknown.value("a number or date outside of the range of YEAR");
        },
        family == Family.MOMENT ? ZeroDates.reader(rules) : Read.INTEGER);
  }

  private static int fraction(int size) throws SQLException {
    if (size > Types.MICROS) {
      throw Fault.error("42000", 1426, "Too-big precision specified for CAST. Maximum is 6.");
    }
    return Math.max(0, size);
  }

  static Scalar dateTime(Call call, int scale, MySqlRules rules) throws SQLException {
    return call.strict(
        Types.dateTime(scale),
        a ->
            a.get(0) instanceof PartialDate date
                ? ZeroDates.fit(date, scale)
                : Temporals.inRange(rules.fit(a.moment(0), scale), a.context()),
        ZeroDates.checkedReader(rules));
  }

  static Scalar time(Call call, int scale, MySqlRules rules) throws SQLException {
    return call.strict(
        Types.time(scale), arguments -> rules.fit(arguments.time(0), scale), Read.CLOCK);
  }

  private static Scalar integer(Call call, boolean unsigned, MySqlRules rules) throws SQLException {
    SqlType source = call.type(0);
    Family family = Family.of(source);
    if (rules.isMariaDb()
        && !(family == Family.INTEGER
            || family == Family.TEXT
            || (!unsigned && family.isNumber()))) {
      throw Unknown.operands();
    }
    long width = rules.isMariaDb() ? castWidth(call) : 21;
    SqlType type = Types.integer(unsigned ? width : width - 1, unsigned);
    if (unsigned && width <= 10) {
      throw Unknown.operands();
    }
    return call.strict(
        type,
        arguments -> {
          long bits = ((Number) arguments.get(0)).longValue();
          return unsigned ? Numbers.unsigned(bits) : (Object) bits;
        },
        from ->
            unsigned && from.kind() == Kind.DECIMAL ? Casts::unsignedOfDecimal : Read.whole(from));
  }

  /** MariaDB makes the result as wide as the argument. */
  private static long castWidth(Call call) {
    return call.constant(0) instanceof String text
        ? text.length()
        : Family.of(call.type(0)) == Family.REAL ? 21 : Types.width(call.type(0));
  }

  private static Object unsignedOfDecimal(Object value, Context context) throws SQLException {
    Range range = Range.of(((BigDecimal) value).signum() < 0 ? SqlType.BIGINT : Types.UNSIGNED);
    BigDecimal rounded = range.round((BigDecimal) value);
    if (!range.holds(rounded)) {
      Warnings.truncated("DECIMAL", context);
    }
    return range.value(range.clamp(rounded));
  }

  private static Scalar decimal(Call call, int digits, int scale) throws SQLException {
    if (digits > Types.MAX_DIGITS || scale > Types.MAX_SCALE || scale > digits) {
      throw Unknown.operands();
    }
    SqlType type = SqlType.of(Kind.DECIMAL, digits, scale);
    Range range = Range.of(type);
    return call.strict(
        type,
        arguments -> {
          BigDecimal rounded = range.round(arguments.decimal(0));
          if (!range.holds(rounded)) {
            Warnings.raise(
                Fault.OUT_OF_RANGE.error("Out of range value in CAST"), arguments.context());
          }
          return range.clamp(rounded);
        },
        Read.EXACT);
  }

  private static Scalar floating(Call call, boolean single) throws SQLException {
    return call.strict(
        SqlType.of(single ? Kind.FLOAT : Kind.DOUBLE),
        arguments -> single ? Arithmetic.finite((float) arguments.real(0)) : arguments.real(0),
        Read.REAL);
  }

  private static Scalar binary(Call call, int size) throws SQLException {
    SqlType type =
        Derivation.sized(
            SqlType.BYTES.withCollation(null, Derivation.IMPLICIT),
            size < 0 ? Types.width(call.type(0)) : size);
    return call.strict(
        type,
        arguments -> {
          if (size >= 0 && arguments.bytes(0).length > size) {
            Warnings.truncated("BINARY", arguments.context());
          }
          return size < 0
              ? arguments.bytes(0)
              : Arrays.copyOf(arguments.bytes(0), Strings.checkedLength(size));
        },
        Read.BYTES);
  }

  private static Scalar text(Call call, int size, @Nullable String set, MySqlRules rules)
      throws SQLException {
    if ("binary".equalsIgnoreCase(set)) {
      return binary(call, size);
    }
    String other =
        set == null ? null : CollationFamily.ofCharacterSet(set.toLowerCase(Locale.ROOT));
    if (other != null && size < 0) {
      return recoded(call, other, rules);
    }
    String collation = set == null ? rules.environment().collation() : defaultCollation(set, rules);
    SqlType type =
        Derivation.sized(
            SqlType.text(Kind.VARCHAR, 0, collation), size < 0 ? Types.width(call.type(0)) : size);
    CharacterSet characters = Read.characters(type);
    return call.strict(
        type,
        arguments -> {
          String text =
              arguments.get(0) instanceof byte[] bytes
                  ? characters.decode(bytes)
                  : characters.narrow(arguments.text(0));
          if (text == null) {
            return Warnings.nothing(
                Fault.error("HY000", 1300, "Invalid character string"), arguments.context());
          } else if (size >= 0 && Strings.length(text) > size) {
            Warnings.truncated("CHAR", arguments.context());
            return Strings.left(text, size);
          }
          return text;
        },
        from -> from.kind().isBinary() ? Cast.SAME : Read.STRING.from(from));
  }

  /** Text in a character set whose bytes the driver does not know. It can be sorted and shown. */
  private static Scalar recoded(Call call, String collation, MySqlRules rules) throws SQLException {
    if (call.type(0).kind().isBinary()) {
      throw Unknown.operands();
    }
    return call.strictOnceLoaded(
        Derivation.sized(SqlType.text(Kind.VARCHAR, 0, collation), Types.width(call.type(0))),
        () -> {
          TailoredCollation learned = (TailoredCollation) rules.collations().get(collation);
          return a -> {
            if (collation.startsWith("gb18030") && !CharacterSet.UTF8MB3.holds(a.text(0))) {
              throw Unknown.value("a character beyond the basic plane in gb18030");
            }
            String text = learned.narrow(CharacterSet.UTF8MB3.narrow(a.text(0)));
            if (a.context().strict() && !text.equals(a.text(0))) {
              throw Unknown.value("a character that the character set lacks, in a strict write");
            }
            return text;
          };
        },
        Read.STRING);
  }

  static String defaultCollation(String set, MySqlRules rules) throws SQLException {
    CharacterSet characters = CharacterSet.of(set.toLowerCase(Locale.ROOT));
    if (characters == null) {
      throw Unknown.operands();
    }
    String name = characters.name().toLowerCase(Locale.ROOT);
    if (rules.environment().variables().containsKey(name)) {
      return rules.variable(name);
    }
    return switch (characters) {
      case ASCII -> "ascii_general_ci";
      case LATIN1 -> "latin1_swedish_ci";
      case UTF8MB3 -> "utf8mb3_general_ci";
      case UTF8MB4 -> rules.isMariaDb() ? "utf8mb4_general_ci" : "utf8mb4_0900_ai_ci";
    };
  }

  private static Scalar collate(Call call, MySqlRules rules) throws SQLException {
    String name = call.requiredOption().toLowerCase(Locale.ROOT).replaceFirst("^utf8_", "utf8mb3_");
    SqlType from = call.type(0);
    if (name.equals(from.collation()) && from.kind().isText()) {
      return call.unary(
          Derivation.sized(from, from.length()).withCollation(name, Derivation.EXPLICIT),
          Cast.SAME);
    } else if (name.startsWith("uca1400_")) {
      name = Read.characters(from).name().toLowerCase(Locale.ROOT) + "_" + name;
    }
    if (!(from.kind().isText() || from.kind() == Kind.JSON) || CharacterSet.of(name) == null) {
      throw Unknown.operands();
    } else if (CharacterSet.of(name) != Read.characters(from)) {
      throw Fault.error(
          "42000", 1253, "COLLATION '" + name + "' is not valid for the text's character set");
    }
    return call.unary(
        Derivation.sized(from, from.length()).withCollation(name, Derivation.EXPLICIT),
        from.kind() == Kind.JSON ? Read.STRING.from(from) : Cast.SAME);
  }
}

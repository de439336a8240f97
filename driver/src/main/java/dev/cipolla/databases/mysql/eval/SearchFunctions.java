package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Collation;
import dev.cipolla.value.SqlType;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.function.BiFunction;

/** The functions that measure strings or look for one in another. */
final class SearchFunctions {
  private static final SqlType LENGTH = Types.integer(10, false);

  private SearchFunctions() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "LENGTH,OCTET_LENGTH",
        1,
        1,
        (call, rules) -> call.strict(LENGTH, a -> (long) a.bytes(0).length, Read.BYTES));
    library.add(
        "BIT_LENGTH",
        1,
        1,
        (call, rules) -> call.strict(LENGTH, a -> 8L * a.bytes(0).length, Read.BYTES));
    library.add(
        "CHAR_LENGTH,CHARACTER_LENGTH",
        1,
        1,
        (call, rules) -> call.strict(LENGTH, a -> (long) Strings.length(a.text(0)), Read.STRING));
    library.add(
        "ASCII",
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.integer(3, false),
                a -> a.bytes(0).length == 0 ? 0L : a.bytes(0)[0] & 0xFFL,
                Read.BYTES));
    library.add("ORD", 1, 1, (call, rules) -> ord(call));
    library.add(
        "STRCMP",
        2,
        2,
        (call, rules) -> {
          if (!call.types().stream().allMatch(type -> Family.of(type).isString())) {
            throw Unknown.operands();
          }
          return collated(
              call,
              rules,
              (a, collation) -> Integer.signum(collation.compare(a.text(0), a.text(1))));
        });
    library.add(
        "FIND_IN_SET", 2, 2, (call, rules) -> collated(call, rules, SearchFunctions::findInSet));
    library.add("LOCATE", 2, 3, (call, rules) -> locate(call, rules, 1));
    library.add("INSTR", 2, 2, (call, rules) -> locate(call, rules, 0));
    library.add("FIELD", 2, Library.MANY, SearchFunctions::field);
  }

  private static Scalar ord(Call call) throws SQLException {
    CharacterSet characters = Read.characters(call.type(0));
    boolean binary = call.type(0).kind().isBinary();
    return call.strict(
        Types.integer(20, false),
        arguments -> {
          String first = Strings.left(arguments.text(0), 1);
          return new BigInteger(
                  1,
                  binary ? first.getBytes(StandardCharsets.ISO_8859_1) : characters.encode(first))
              .longValue();
        },
        Read.STRING);
  }

  private static Scalar collated(
      Call call, MySqlRules rules, BiFunction<Arguments, Collation, Integer> body)
      throws SQLException {
    SqlType type = Derivation.forComparison(call.types(), rules);
    return call.strictOnceLoaded(
        Types.integer(2, false),
        () -> {
          Collation collation = rules.collation(type);
          return arguments -> body.apply(arguments, collation).longValue();
        },
        Derivation.reader(type, 2));
  }

  private static int findInSet(Arguments arguments, Collation collation) {
    String[] items = arguments.text(1).split(",", -1);
    for (int i = 0; i < items.length && !arguments.text(1).isEmpty(); i++) {
      if (equalUnpadded(items[i], arguments.text(0), collation)) {
        return i + 1;
      }
    }
    return 0;
  }

  private static boolean equalUnpadded(String left, String right, Collation collation) {
    return collation.padsSpace()
        ? collation.compare(left + 'x', right + 'x') == 0
        : collation.compare(left, right) == 0;
  }

  private static Scalar locate(Call call, MySqlRules rules, int haystack) throws SQLException {
    SqlType type =
        Derivation.forComparison(
            rules.isMariaDb() ? call.types().subList(0, 2) : List.of(call.type(haystack)), rules);
    CharacterSet characters = type.kind().isBinary() ? CharacterSet.LATIN1 : Read.characters(type);
    Cast.Reader strings = Derivation.reader(type, 2);
    return call.strictOnceLoaded(
        Types.integer(11, false),
        () -> {
          Collation collation = rules.collation(type);
          return a ->
              rules.isMariaDb() && a.size() > 2 && a.text(haystack).isEmpty()
                  ? 0L
                  : position(
                      a.text(1 - haystack),
                      a.text(haystack),
                      a.integer(2, 1),
                      collation,
                      characters);
        },
        strings,
        strings,
        Read.INTEGER);
  }

  /** The server compares the part with each stretch of the text that has as many bytes. */
  private static long position(
      String part, String text, long from, Collation collation, CharacterSet characters) {
    if (from < 1 || from > Strings.length(text) + 1L) {
      return 0;
    } else if (part.isEmpty()) {
      return characters.encode(Strings.left(text, from - 1)).length + 1L;
    }
    int bytes = characters.encode(part).length;
    long position = from;
    for (int at = Strings.offset(text, from - 1); at + bytes / 3 <= text.length(); position++) {
      String stretch =
          Strings.leftBytes(
              text.substring(at, Math.min(text.length(), at + bytes + 1)), bytes, characters);
      if (equalUnpadded(stretch, part, collation) && characters.encode(stretch).length == bytes) {
        return position;
      }
      at += at < text.length() ? Character.charCount(text.codePointAt(at)) : 1;
    }
    return 0;
  }

  private static Scalar field(Call call, MySqlRules rules) throws SQLException {
    List<SqlType> types = call.types();
    boolean strings = types.stream().noneMatch(type -> Family.of(type).isNumber());
    boolean exact = types.stream().allMatch(type -> Family.of(type).isExact());
    SqlType met = strings ? Derivation.forComparison(types, rules) : Types.DOUBLE;
    List<Cast> casts =
        call.casts(strings ? Derivation.reader(met, call.size()) : exact ? Read.EXACT : Read.REAL);
    return Call.of(
        Types.integer(3, false),
        inputs -> {
          Order order =
              strings ? Order.text(rules.collation(met)) : exact ? Order.DECIMALS : Order.DOUBLES;
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            Object wanted = parts[0].evaluate(row, context);
            for (int i = 1; wanted != null && i < parts.length; i++) {
              Object candidate = parts[i].evaluate(row, context);
              if (candidate != null && order.compare(wanted, candidate) == 0) {
                return (long) i;
              }
            }
            return 0L;
          };
        });
  }
}

package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.SqlType;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions on IP addresses. */
final class Addresses {
  private static final int SHORT = 4;
  private static final int LONG = 16;
  private static final Pattern QUAD = Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}");
  private static final Pattern GROUPS =
      Pattern.compile("(\\p{XDigit}{1,4}(:\\p{XDigit}{1,4}){0,7})?");
  private static final Pattern ZEROS = Pattern.compile("(?:^|:)0(?::0)*(?::|$)");

  private Addresses() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "INET_ATON",
        1,
        1,
        (call, rules) ->
            call.strict(Types.UNSIGNED, a -> orWarn(number(a.text(0)), a, rules), Read.STRING));
    library.add(
        "INET_NTOA",
        1,
        1,
        (call, rules) ->
            call.strict(
                rules.text(31),
                a ->
                    orWarn(
                        a.integer(0) >>> Integer.SIZE != 0
                            ? null
                            : print(ByteBuffer.allocate(SHORT).putInt((int) a.integer(0)).array()),
                        a,
                        rules),
                Read.INTEGER));
    library.add(
        "INET6_ATON",
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.bytes(LONG), a -> orWarn(parse(a.text(0)), a, rules), Addresses::string));
    library.add(
        "INET6_NTOA",
        1,
        1,
        (call, rules) ->
            call.strict(
                rules.text(39), a -> orWarn(print(a.bytes(0)), a, rules), Addresses::bytes));
    addTest(library, "IS_IPV4", Addresses::string, text -> length(parse((String) text)) == SHORT);
    addTest(library, "IS_IPV6", Addresses::string, text -> length(parse((String) text)) == LONG);
    addTest(library, "IS_IPV4_COMPAT", Addresses::bytes, bytes -> isCompatible((byte[]) bytes));
    addTest(library, "IS_IPV4_MAPPED", Addresses::bytes, bytes -> isMapped((byte[]) bytes));
  }

  private static void addTest(
      Library<MySqlRules> library, String name, Cast.Reader reader, Predicate<Object> test) {
    library.add(
        name,
        1,
        1,
        (call, rules) -> {
          Cast cast =
              call.casts(reader).get(0).then((value, context) -> Logic.of(test.test(value)));
          Long ofNull = rules.isMariaDb() ? Logic.FALSE : null;
          return Call.of(
              Types.TRUTH,
              inputs -> {
                Evaluator outcome = cast.after(inputs.get(0));
                return (row, context) ->
                    outcome.evaluate(row, context) instanceof Long truth ? truth : ofNull;
              });
        });
  }

  private static Cast string(SqlType type) throws SQLException {
    if (!Family.of(type).isString()) {
      throw Unknown.operands();
    }
    return Read.STRING.from(type);
  }

  private static Cast bytes(SqlType type) throws SQLException {
    if (!type.kind().isBinary()) {
      throw Unknown.operands();
    }
    return Cast.SAME;
  }

  private static @Nullable Object orWarn(@Nullable Object result, Arguments a, MySqlRules rules)
      throws SQLException {
    return result != null || rules.isMariaDb() ? result : Warnings.badArgument("inet", a.context());
  }

  private static int length(byte @Nullable [] address) {
    return address == null ? 0 : address.length;
  }

  /** In a short form such as 127.1, the last number is the last byte. */
  private static @Nullable Long number(String text) throws SQLException {
    if (!text.matches("[\\d.]*\\d")) {
      return null;
    }
    String[] parts = text.split("\\.", -1);
    if (parts.length > SHORT) {
      throw Unknown.value("an address of more than four numbers");
    }
    long number = 0;
    for (int i = 0; i < parts.length; i++) {
      String digits = parts[i].replaceFirst("^0+", "");
      if (digits.length() > 3 || Integer.parseInt("0" + digits) > 0xFF) {
        return null;
      }
      number |= Long.parseLong("0" + digits) << (i == parts.length - 1 ? 0 : Byte.SIZE * (3 - i));
    }
    return number;
  }

  private static byte @Nullable [] parse(String text) {
    if (QUAD.matcher(text).matches()) {
      int[] parts = Stream.of(text.split("\\.")).mapToInt(Integer::parseInt).toArray();
      return IntStream.of(parts).anyMatch(part -> part > 0xFF)
          ? null
          : new byte[] {(byte) parts[0], (byte) parts[1], (byte) parts[2], (byte) parts[3]};
    }
    int tail = text.lastIndexOf(':') + 1;
    byte[] quad = tail > 0 && text.indexOf('.', tail) >= 0 ? parse(text.substring(tail)) : null;
    String hexadecimal =
        quad == null
            ? text
            : text.substring(0, tail)
                + HexFormat.of().formatHex(quad, 0, 2)
                + ':'
                + HexFormat.of().formatHex(quad, 2, SHORT);
    String[] halves = hexadecimal.split("::", -1);
    if (halves.length > 2 || !Stream.of(halves).allMatch(GROUPS.asMatchPredicate())) {
      return null;
    }
    byte[] head = groups(halves[0]);
    byte[] end = halves.length > 1 ? groups(halves[1]) : new byte[0];
    if (halves.length == 1 ? head.length != LONG : head.length + end.length >= LONG) {
      return null;
    }
    return ByteBuffer.allocate(LONG).put(head).put(LONG - end.length, end).array();
  }

  private static byte[] groups(String text) {
    ByteBuffer bytes = ByteBuffer.allocate(LONG);
    for (String group : text.isEmpty() ? new String[0] : text.split(":")) {
      bytes.putChar((char) HexFormat.fromHexDigits(group));
    }
    return Arrays.copyOf(bytes.array(), bytes.position());
  }

  private static boolean startsWith(byte[] address, int marker) {
    return address.length == LONG
        && ByteBuffer.wrap(address).getLong() == 0
        && ByteBuffer.wrap(address).getInt(Long.BYTES) == marker;
  }

  private static boolean isMapped(byte[] address) {
    return startsWith(address, 0xFFFF);
  }

  private static boolean isCompatible(byte[] address) {
    return startsWith(address, 0) && ByteBuffer.wrap(address).getInt(LONG - SHORT) >>> 1 != 0;
  }

  /** The first of the longest runs of zeros is left out, even if it is one group. */
  private static @Nullable String print(byte[] address) {
    if (address.length == SHORT) {
      return IntStream.range(0, SHORT)
          .mapToObj(i -> Integer.toString(address[i] & 0xFF))
          .collect(Collectors.joining("."));
    } else if (address.length != LONG) {
      return null;
    } else if (isMapped(address) || (startsWith(address, 0) && (address[12] | address[13]) != 0)) {
      return (isMapped(address) ? "::ffff:" : "::") + print(Arrays.copyOfRange(address, 12, LONG));
    }
    String full =
        ByteBuffer.wrap(address)
            .asCharBuffer()
            .chars()
            .mapToObj(Integer::toHexString)
            .collect(Collectors.joining(":"));
    return ZEROS
        .matcher(full)
        .results()
        .max(Comparator.comparingInt(run -> run.group().replace(":", "").length()))
        .map(run -> full.substring(0, run.start()) + "::" + full.substring(run.end()))
        .orElse(full);
  }
}

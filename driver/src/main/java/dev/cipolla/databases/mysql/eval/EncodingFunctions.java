package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Arguments;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;

/** Hashes, and conversions between bytes, digits and text. */
final class EncodingFunctions {
  private static final int BASE64_LINE = 76;
  private static final int MOST_RANDOM_BYTES = 1024;
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final Pattern BASE64 = Pattern.compile("[A-Za-z0-9+/]*={0,2}");
  private static final Pattern UUID_TEXT =
      Pattern.compile("\\p{XDigit}{32}|\\p{XDigit}{8}(-\\p{XDigit}{4}){4}\\p{XDigit}{8}");

  private EncodingFunctions() {}

  static void addTo(Library<MySqlRules> library) {
    library.add(
        "MD5",
        1,
        1,
        (call, rules) -> call.strict(rules.text(32), a -> digest("MD5", a.bytes(0)), Read.BYTES));
    library.add(
        "SHA1,SHA",
        1,
        1,
        (call, rules) -> call.strict(rules.text(40), a -> digest("SHA-1", a.bytes(0)), Read.BYTES));
    library.add(
        "SHA2",
        2,
        2,
        (call, rules) ->
            call.strict(rules.text(128), EncodingFunctions::sha2, Read.BYTES, Read.INTEGER));
    library.add(
        "CRC32",
        1,
        1,
        (call, rules) -> call.strict(Types.integer(10, true), EncodingFunctions::crc, Read.BYTES));

    library.add("HEX", 1, 1, EncodingFunctions::hex);
    library.add(
        "UNHEX",
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.bytes(Types.width(call.type(0))), EncodingFunctions::unhex, Read.STRING));
    library.add(
        "TO_BASE64",
        1,
        1,
        (call, rules) ->
            call.strict(
                rules.text(2 * Types.width(call.type(0))),
                a ->
                    Base64.getMimeEncoder(BASE64_LINE, new byte[] {'\n'})
                        .encodeToString(a.bytes(0)),
                Read.BYTES));
    library.add(
        "FROM_BASE64",
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.bytes(Types.width(call.type(0))),
                EncodingFunctions::fromBase64,
                Read.STRING));
    library.add(
        "BIN",
        1,
        1,
        (call, rules) ->
            call.strict(rules.text(65), a -> convert(a.text(0), 10, 2), EncodingFunctions::digits));
    library.add(
        "OCT",
        1,
        1,
        (call, rules) ->
            call.strict(rules.text(65), a -> convert(a.text(0), 10, 8), EncodingFunctions::digits));
    library.add(
        "CONV",
        3,
        3,
        (call, rules) ->
            call.strict(
                rules.text(65),
                a -> convert(a.text(0), a.integer(1), a.integer(2)),
                EncodingFunctions::digits,
                Read.INTEGER));
    library.add("RANDOM_BYTES", 1, 1, (call, rules) -> randomBytes(call));
    library.add("CHAR", 1, Library.MANY, EncodingFunctions::characters);
    library.add(
        "UUID",
        0,
        0,
        (call, rules) ->
            new Scalar(
                SqlType.of(Kind.VARCHAR, 36, 0)
                    .withCollation("utf8mb3_general_ci", Derivation.COERCIBLE),
                inputs -> (row, context) -> UUID.randomUUID().toString(),
                false));
    addUuids(library);
  }

  private static void addUuids(Library<MySqlRules> library) {
    library.add(
        "UUID_TO_BIN",
        1,
        2,
        (call, rules) ->
            call.strict(Types.bytes(16), EncodingFunctions::uuidToBytes, Read.STRING, flag(call)));
    library.add(
        "BIN_TO_UUID",
        1,
        2,
        (call, rules) ->
            call.strict(rules.text(36), EncodingFunctions::bytesToUuid, Read.BYTES, flag(call)));
    library.add(
        "IS_UUID",
        1,
        1,
        (call, rules) ->
            call.strict(
                Types.TRUTH,
                a -> Logic.of(UUID_TEXT.matcher(withoutBraces(a.text(0))).matches()),
                Read.STRING));
  }

  /** The server takes a NULL flag as 0, which a strict function cannot. */
  private static Cast.Reader flag(Call call) throws SQLException {
    if (call.size() > 1 && call.constant(1) == null) {
      throw Unknown.operands();
    }
    return Read.INTEGER;
  }

  private static String withoutBraces(String uuid) {
    return uuid.replaceFirst("^\\{(.{36})}\\z", "$1");
  }

  private static Scalar randomBytes(Call call) throws SQLException {
    Scalar once =
        call.strict(
            Types.bytes(MOST_RANDOM_BYTES),
            a -> {
              if (a.integer(0) < 1 || a.integer(0) > MOST_RANDOM_BYTES) {
                throw Unknown.value("a length outside of 1 to " + MOST_RANDOM_BYTES);
              }
              byte[] bytes = new byte[(int) a.integer(0)];
              RANDOM.nextBytes(bytes);
              return bytes;
            },
            Read.INTEGER);
    return new Scalar(once.type(), once.compiler(), false);
  }

  private static String digest(String algorithm, byte[] bytes) {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance(algorithm).digest(bytes));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("This Java runtime has no " + algorithm, e);
    }
  }

  private static @Nullable Object sha2(Arguments arguments) throws SQLException {
    long bits = arguments.integer(1) == 0 ? 256 : arguments.integer(1);
    if (!Set.of(224L, 256L, 384L, 512L).contains(bits)) {
      return Warnings.nothing(
          Fault.error("42000", 1583, "Incorrect parameters in the call to native function 'sha2'"),
          arguments.context());
    }
    return digest("SHA-" + bits, arguments.bytes(0));
  }

  private static Object crc(Arguments arguments) {
    CRC32 crc = new CRC32();
    crc.update(arguments.bytes(0));
    return crc.getValue();
  }

  private static Scalar hex(Call call, MySqlRules rules) throws SQLException {
    if (!Family.of(call.type(0)).isNumber()) {
      return call.strict(
          rules.text(8 * Types.width(call.type(0))),
          a -> HexFormat.of().withUpperCase().formatHex(a.bytes(0)),
          Read.BYTES);
    } else if (Family.of(call.type(0)) != Family.INTEGER) {
      throw Unknown.operands();
    }
    return call.strict(
        rules.text(16),
        a -> Long.toHexString(((Number) a.get(0)).longValue()).toUpperCase(Locale.ROOT),
        Read::whole);
  }

  private static @Nullable Object unhex(Arguments arguments) throws SQLException {
    String digits = arguments.text(0);
    return digits.chars().allMatch(HexFormat::isHexDigit)
        ? HexFormat.of().parseHex(digits.length() % 2 == 0 ? digits : "0" + digits)
        : Warnings.badArgument("unhex", arguments.context());
  }

  private static @Nullable Object fromBase64(Arguments arguments) throws SQLException {
    if (arguments.text(0).chars().anyMatch(c -> c >= 0x80)) {
      return null;
    }
    String digits = arguments.text(0).replaceAll("\\s", "");
    return digits.length() % 4 == 0 && BASE64.matcher(digits).matches()
        ? Base64.getDecoder().decode(digits)
        : null;
  }

  private static Cast digits(SqlType type) throws SQLException {
    if (type.kind().isBinary()) {
      throw Unknown.operands();
    }
    return type.kind() == Kind.BIT ? (value, context) -> value.toString() : Read.STRING.from(type);
  }

  /** A negative base means a signed number. */
  private static @Nullable String convert(String text, long from, long to) throws SQLException {
    if (text.isEmpty()
        || Stream.of(from, to)
            .anyMatch(
                base ->
                    Math.abs((double) base) < 2 || Math.abs((double) base) > Character.MAX_RADIX)) {
      return null;
    }
    String signed = text.stripLeading();
    int start = signed.startsWith("-") || signed.startsWith("+") ? 1 : 0;
    int end = start;
    while (end < signed.length()
        && signed.charAt(end) < 0x80
        && Character.digit(signed.charAt(end), (int) Math.abs(from)) >= 0) {
      end++;
    }
    BigInteger number =
        end == start
            ? BigInteger.ZERO
            : new BigInteger(signed.substring(0, end), (int) Math.abs(from));
    if (number.bitLength() > (from < 0 ? Long.SIZE - 1 : Long.SIZE)) {
      throw Unknown.value("a number of more than 64 bits in CONV");
    }
    return (to < 0
            ? Long.toString(number.longValue(), (int) -to)
            : Long.toUnsignedString(number.longValue(), (int) to))
        .toUpperCase(Locale.ROOT);
  }

  private static Scalar characters(Call call, MySqlRules rules) throws SQLException {
    SqlType type =
        call.option() == null
            ? Types.bytes(4L * call.size())
            : rules
                .text(4L * call.size())
                .withCollation(Casts.defaultCollation(call.option(), rules), Derivation.COERCIBLE);
    CharacterSet characters = Read.characters(type);
    List<Cast> casts = call.casts(Read::whole);
    return Call.of(
        type,
        inputs -> {
          Evaluator[] codes = call.converted(inputs, casts);
          return (row, context) -> {
            ByteBuffer buffer = ByteBuffer.allocate(Integer.BYTES * codes.length);
            for (Evaluator code : codes) {
              if (code.evaluate(row, context) instanceof Number number) {
                for (int shift = (31 - Integer.numberOfLeadingZeros(number.intValue() | 1)) & ~7;
                    shift >= 0;
                    shift -= Byte.SIZE) {
                  buffer.put((byte) (number.intValue() >>> shift));
                }
              }
            }
            byte[] bytes = Arrays.copyOf(buffer.array(), buffer.position());
            return type.kind().isBinary()
                ? bytes
                : Optional.ofNullable(characters.decode(bytes))
                    .orElseThrow(() -> Unknown.value("codes that are no characters"));
          };
        });
  }

  /** With the flag, the first three groups of digits come in reverse order. */
  private static Object uuidToBytes(Arguments arguments) throws SQLException {
    String text = withoutBraces(arguments.text(0));
    if (!UUID_TEXT.matcher(text).matches()) {
      throw Fault.error("HY000", 1411, "Incorrect string value for function uuid_to_bin");
    }
    String digits = text.replace("-", "");
    return HexFormat.of()
        .parseHex(
            arguments.integer(1, 0) == 0
                ? digits
                : digits.replaceFirst("(.{8})(.{4})(.{4})", "$3$2$1"));
  }

  private static Object bytesToUuid(Arguments arguments) throws SQLException {
    if (arguments.bytes(0).length != 2 * Long.BYTES) {
      throw Fault.error("HY000", 1411, "Incorrect string value for function bin_to_uuid");
    }
    ByteBuffer halves = ByteBuffer.wrap(arguments.bytes(0));
    String text = new UUID(halves.getLong(), halves.getLong()).toString();
    return arguments.integer(1, 0) == 0
        ? text
        : text.replaceFirst("(.{4})(.{4})-(.{4})-(.{4})", "$3$4-$2-$1");
  }
}

package dev.cipolla.databases.postgresql.eval;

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
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.SQLException;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The functions on text and bytes. Positions count characters, from 1. */
final class PgStrings {
  static final Cast.Reader TEXT = from -> PgCasts.implicit(from, PgTypes.TEXT);

  /** Keeps the spaces that fill a char(n). */
  static final Cast.Reader PADDED = from -> from.kind() == Kind.CHAR ? Cast.SAME : TEXT.from(from);

  private static final Cast.Reader BYTES = from -> PgCasts.implicit(from, PgTypes.BYTEA);
  private static final Cast.Reader INTEGER = PgArithmetic.INTEGER;
  private static final int LONGEST = 4 << 20;

  private PgStrings() {}

  static void addTo(Library<PgRules> library) {
    library.add("||", 2, 2, (call, rules) -> joined(call));
    library.add("CONCAT,CONCAT_WS", 1, Library.MANY, (call, rules) -> concatenation(call));
    library.add("FORMAT", 1, Library.MANY, (call, rules) -> formatted(call));
    library.add("UPPER,LOWER,INITCAP", 1, 1, PgStrings::changeCase);
    library.add(
        "LENGTH,CHAR_LENGTH,CHARACTER_LENGTH,OCTET_LENGTH", 1, 1, (call, rules) -> length(call));
    library.add("SUBSTRING,SUBSTR", 2, 3, (call, rules) -> substring(call));
    library.add(
        "COLLATE",
        1,
        1,
        (call, rules) -> {
          SqlType type = call.type(0);
          if (!PgTypes.isString(type)) {
            throw Unknown.operands();
          }
          return call.unary(
              PgTypes.text(
                  PgTypes.isUnknown(type) ? Kind.TEXT : type.kind(),
                  type.length(),
                  rules.collations().known(call.requiredOption()),
                  0),
              Cast.SAME);
        });
    text(
        library,
        "LEFT",
        2,
        2,
        given ->
            slice(
                given.text(0),
                0,
                given.integer(1) >= 0 ? given.integer(1) : count(given.text(0)) + given.integer(1)),
        TEXT,
        INTEGER);
    text(
        library,
        "RIGHT",
        2,
        2,
        given ->
            slice(
                given.text(0),
                given.integer(1) >= 0 ? count(given.text(0)) - given.integer(1) : -given.integer(1),
                Long.MAX_VALUE),
        TEXT,
        INTEGER);
    addEdits(library);
  }

  private static void addEdits(Library<PgRules> library) {
    text(library, "BTRIM", 1, 2, given -> trim(given, true, true), TEXT);
    text(library, "LTRIM", 1, 2, given -> trim(given, true, false), TEXT);
    text(library, "RTRIM", 1, 2, given -> trim(given, false, true), TEXT);
    text(library, "LPAD", 2, 3, given -> pad(given, true), TEXT, INTEGER, TEXT);
    text(library, "RPAD", 2, 3, given -> pad(given, false), TEXT, INTEGER, TEXT);
    text(
        library,
        "REPLACE",
        3,
        3,
        given ->
            given.text(1).isEmpty()
                ? given.text(0)
                : given.text(0).replace(given.text(1), given.text(2)),
        TEXT);
    text(library, "TRANSLATE", 3, 3, PgStrings::translate, TEXT);
    text(
        library,
        "REVERSE",
        1,
        1,
        given -> new StringBuilder(given.text(0)).reverse().toString(),
        TEXT);
    text(
        library,
        "REPEAT",
        2,
        2,
        given -> given.text(0).repeat(bounded(given.integer(1), given.text(0).length())),
        TEXT,
        INTEGER);
    text(library, "SPLIT_PART", 3, 3, PgStrings::splitPart, TEXT, TEXT, INTEGER);
    text(library, "OVERLAY", 3, 4, PgStrings::overlay, TEXT, TEXT, INTEGER);
    text(
        library,
        "CHR",
        1,
        1,
        given -> {
          long code = given.integer(0);
          if (code < 1
              || code > Character.MAX_CODE_POINT
              || (code >= Character.MIN_SURROGATE && code <= Character.MAX_SURROGATE)) {
            throw Unknown.value("a number that is no character");
          }
          return Character.toString((int) code);
        },
        INTEGER);
    library.add(
        "STRPOS,POSITION",
        2,
        2,
        (call, rules) -> {
          int whole = call.name().equals("STRPOS") ? 0 : 1;
          return call.strict(
              PgTypes.INT4,
              given -> {
                int found = given.text(whole).indexOf(given.text(1 - whole));
                return found < 0 ? 0L : given.text(whole).codePointCount(0, found) + 1L;
              },
              TEXT);
        });
    library.add(
        "STARTS_WITH,^@",
        2,
        2,
        (call, rules) ->
            call.strict(
                PgTypes.BOOLEAN, given -> Logic.of(given.text(0).startsWith(given.text(1))), TEXT));
    library.add(
        "ASCII",
        1,
        1,
        (call, rules) ->
            call.strict(
                PgTypes.INT4,
                given -> given.text(0).isEmpty() ? 0L : (long) given.text(0).codePointAt(0),
                TEXT));
    addCodes(library);
  }

  private static void addCodes(Library<PgRules> library) {
    library.add(
        "MD5",
        1,
        1,
        (call, rules) ->
            call.strict(
                PgTypes.TEXT,
                given -> HexFormat.of().formatHex(digest("MD5", given.get(0))),
                call.type(0).kind().isBinary() ? BYTES : TEXT));
    library.add(
        "SHA224,SHA256,SHA384,SHA512",
        1,
        1,
        (call, rules) ->
            call.strict(
                PgTypes.BYTEA,
                given -> digest(call.name().replace("SHA", "SHA-"), given.get(0)),
                BYTES));
    library.add(
        "ENCODE",
        2,
        2,
        (call, rules) ->
            call.strict(
                PgTypes.TEXT,
                given -> {
                  byte[] bytes = given.bytes(0);
                  return switch (given.text(1).toLowerCase(Locale.ROOT)) {
                    case "hex" -> HexFormat.of().formatHex(bytes);
                    case "base64" ->
                        Base64.getMimeEncoder(76, new byte[] {'\n'}).encodeToString(bytes)
                            + (bytes.length > 0 && bytes.length % 57 == 0 ? "\n" : "");
                    default -> throw Unknown.value("this encoding");
                  };
                },
                BYTES,
                TEXT));
    library.add(
        "DECODE",
        2,
        2,
        (call, rules) ->
            call.strict(
                PgTypes.BYTEA,
                given -> {
                  String code = given.text(0).replaceAll("[ \\t\\n\\r]", "");
                  if (given.text(1).equalsIgnoreCase("hex")) {
                    return PgInput.hex(given.text(0));
                  } else if (!given.text(1).equalsIgnoreCase("base64")
                      || code.length() % 4 != 0
                      || !code.matches("[A-Za-z0-9+/]*+={0,2}")) {
                    throw Unknown.value("this encoding");
                  }
                  return Base64.getDecoder().decode(code);
                },
                TEXT));
    library.add(
        "CONVERT_TO",
        2,
        2,
        (call, rules) ->
            call.strict(PgTypes.BYTEA, given -> unicode(given).encode(given.text(0)), TEXT));
    library.add(
        "CONVERT_FROM",
        2,
        2,
        (call, rules) ->
            call.strict(
                PgTypes.TEXT,
                given -> {
                  String text = unicode(given).decode(given.bytes(0));
                  if (text == null || text.indexOf(0) >= 0) {
                    throw PgErrors.of("22021", "invalid byte sequence for encoding \"UTF8\"");
                  }
                  return text;
                },
                BYTES,
                TEXT));
  }

  private static CharacterSet unicode(Arguments given) throws SQLException {
    if (!given.text(1).matches("(?i)utf-?8")) {
      throw Unknown.value("another encoding than UTF8");
    }
    return CharacterSet.UTF8MB4;
  }

  private static byte[] digest(String algorithm, Object value) {
    try {
      return MessageDigest.getInstance(algorithm)
          .digest(
              value instanceof byte[] bytes
                  ? bytes
                  : ((String) value).getBytes(StandardCharsets.UTF_8));
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  static SqlType resultOf(Call call) throws SQLException {
    return PgCollations.derive(Kind.TEXT, call.types());
  }

  private static void text(
      Library<PgRules> library,
      String name,
      int least,
      int most,
      Arguments.Body body,
      Cast.Reader... readers) {
    library.add(name, least, most, (call, rules) -> call.strict(resultOf(call), body, readers));
  }

  private static Scalar joined(Call call) throws SQLException {
    if (call.types().stream().allMatch(type -> type.equals(PgTypes.JSONB) || PgTypes.isOpen(type))
        && call.types().contains(PgTypes.JSONB)) {
      return PgJson.merged(call);
    } else if (call.types().stream().anyMatch(type -> type.kind().isBinary())) {
      return call.binary(
          PgTypes.BYTEA,
          BYTES,
          (a, b, context) ->
              ByteBuffer.allocate(((byte[]) a).length + ((byte[]) b).length)
                  .put((byte[]) a)
                  .put((byte[]) b)
                  .array());
    } else if (call.types().stream()
        .noneMatch(type -> PgTypes.isString(type) || PgTypes.isOpen(type))) {
      throw PgErrors.noOperator("||", call.types());
    }
    return call.binary(
        resultOf(call),
        from -> Objects.requireNonNull(PgCasts.find(from, PgTypes.TEXT, PgCasts.Place.EXPLICIT)),
        (a, b, context) -> (String) a + b);
  }

  /** These leave NULLs out, and print each value as the server would show it. */
  private static Scalar concatenation(Call call) throws SQLException {
    int first = call.name().equals("CONCAT") ? 0 : 1;
    List<Cast> casts =
        call.casts(from -> (value, context) -> PgOutput.of(value, from, context::zone));
    if (call.size() == first
        || (first == 1 && (call.type(0).kind() == Kind.CHAR || !PgTypes.isString(call.type(0))))) {
      throw Unknown.operands();
    }
    return Call.of(
        resultOf(call),
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            if (!((first == 0 ? "" : parts[0].evaluate(row, context))
                instanceof String separator)) {
              return null;
            }
            StringJoiner text = new StringJoiner(separator);
            for (int i = first; i < parts.length; i++) {
              if (parts[i].evaluate(row, context) instanceof String part) {
                text.add(part);
              }
            }
            return text.toString();
          };
        });
  }

  private static Scalar changeCase(Call call, PgRules rules) throws SQLException {
    SqlType type = resultOf(call);
    return call.strict(
        type,
        given -> {
          String text =
              rules.collations().changeCase(given.text(0), call.name().equals("UPPER"), type);
          if (!call.name().equals("INITCAP")) {
            return text;
          }
          // ICU finds words by rules of its own.
          String letters =
              rules.collations().changeCase("é", true, type).equals("É") ? "\\p{Ll}" : "a-z";
          if (!text.matches(
              "[" + letters + (rules.collations().isIcu(type) ? " -]*" : "\\x00-\\x7F]*"))) {
            throw Unknown.value("the words of this text");
          }
          StringBuilder capitalised = new StringBuilder();
          Matcher initial = Pattern.compile("(?<![\\p{Ll}0-9])\\p{Ll}").matcher(text);
          while (initial.find()) {
            initial.appendReplacement(
                capitalised, rules.collations().changeCase(initial.group(), true, type));
          }
          return initial.appendTail(capitalised).toString();
        },
        TEXT);
  }

  private static Scalar length(Call call) throws SQLException {
    if (call.type(0).kind().isBinary() && !call.name().startsWith("CHAR")) {
      return call.unary(PgTypes.INT4, (value, context) -> (long) ((byte[]) value).length);
    }
    boolean bytes = call.name().equals("OCTET_LENGTH");
    return call.strict(
        PgTypes.INT4,
        given ->
            bytes
                ? (long) given.text(0).getBytes(StandardCharsets.UTF_8).length
                : count(given.text(0)),
        bytes ? PADDED : TEXT);
  }

  private static Scalar substring(Call call) throws SQLException {
    // With text in second place it is a match of a regular expression.
    if (PgTypes.isString(call.type(1)) && call.name().equals("SUBSTRING")) {
      throw Unknown.operands();
    }
    boolean binary = call.type(0).kind().isBinary();
    return call.strict(
        binary ? PgTypes.BYTEA : resultOf(call),
        given -> {
          if (given.integer(2, 0) < 0) {
            throw negativeLength();
          }
          long from = given.integer(1) - 1;
          long to = given.size() == 2 ? Long.MAX_VALUE : from + given.integer(2);
          return binary
              ? slice(new String(given.bytes(0), StandardCharsets.ISO_8859_1), from, to)
                  .getBytes(StandardCharsets.ISO_8859_1)
              : slice(given.text(0), from, to);
        },
        binary ? BYTES : TEXT,
        INTEGER);
  }

  private static SQLException negativeLength() {
    return PgErrors.of("22011", "negative substring length not allowed");
  }

  private static long count(String text) {
    return text.codePointCount(0, text.length());
  }

  /** The characters from one index up to another, as far as there are any. */
  private static String slice(String text, long from, long to) {
    long start = Math.max(0, from);
    long end = Math.min(to, count(text));
    return start >= end
        ? ""
        : text.substring(
            text.offsetByCodePoints(0, (int) start), text.offsetByCodePoints(0, (int) end));
  }

  private static int bounded(long times, int size) throws SQLException {
    if (times * size > LONGEST) {
      throw Unknown.value("a text of more than " + LONGEST + " characters");
    }
    return (int) Math.max(0, times);
  }

  private static String trim(Arguments given, boolean start, boolean end) {
    String text = given.text(0);
    String unwanted = given.size() > 1 ? given.text(1) : " ";
    int from = 0;
    int to = text.length();
    while (start && from < to && unwanted.indexOf(text.codePointAt(from)) >= 0) {
      from = text.offsetByCodePoints(from, 1);
    }
    while (end && from < to && unwanted.indexOf(text.codePointBefore(to)) >= 0) {
      to = text.offsetByCodePoints(to, -1);
    }
    return text.substring(from, to);
  }

  private static String pad(Arguments given, boolean left) throws SQLException {
    int length = bounded(given.integer(1), 1);
    String text = slice(given.text(0), 0, length);
    String fill = given.size() > 2 ? given.text(2) : " ";
    long missing = length - count(text);
    String padding =
        fill.isEmpty() ? "" : slice(fill.repeat((int) (missing / count(fill)) + 1), 0, missing);
    return left ? padding + text : text + padding;
  }

  private static String translate(Arguments given) {
    List<Integer> from = given.text(1).codePoints().boxed().toList();
    int[] to = given.text(2).codePoints().toArray();
    StringBuilder text = new StringBuilder();
    given
        .text(0)
        .codePoints()
        .filter(c -> from.indexOf(c) < to.length)
        .forEach(c -> text.appendCodePoint(from.contains(c) ? to[from.indexOf(c)] : c));
    return text.toString();
  }

  private static String splitPart(Arguments given) throws SQLException {
    String[] parts =
        given.text(1).isEmpty()
            ? new String[] {given.text(0)}
            : given.text(0).split(Pattern.quote(given.text(1)), -1);
    long position = given.integer(2);
    if (position == 0) {
      throw PgErrors.of("22023", "field position must not be zero");
    }
    long index = position > 0 ? position - 1 : parts.length + position;
    return index >= 0 && index < parts.length ? parts[(int) index] : "";
  }

  private static String overlay(Arguments given) throws SQLException {
    long from = given.integer(2) - 1;
    if (from < 0) {
      throw negativeLength();
    }
    return slice(given.text(0), 0, from)
        + given.text(1)
        + slice(given.text(0), from + given.integer(3, count(given.text(1))), Long.MAX_VALUE);
  }

  private static Scalar formatted(Call call) throws SQLException {
    List<Cast> casts =
        call.casts(TEXT, from -> (value, context) -> PgOutput.of(value, from, context::zone));
    return Call.of(
        resultOf(call),
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            if (!(parts[0].evaluate(row, context) instanceof String pattern)) {
              return null;
            }
            StringBuilder text = new StringBuilder();
            for (int at = 0, next = 1; at < pattern.length(); at++) {
              if (pattern.startsWith("%s", at) && next < parts.length) {
                text.append(Objects.requireNonNullElse(parts[next++].evaluate(row, context), ""));
                at++;
              } else if (pattern.startsWith("%%", at)) {
                text.append(pattern.charAt(at++));
              } else if (pattern.charAt(at) == '%') {
                throw Unknown.value("this format");
              } else {
                text.append(pattern.charAt(at));
              }
            }
            return text.toString();
          };
        });
  }
}

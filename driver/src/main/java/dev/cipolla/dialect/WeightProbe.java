package dev.cipolla.dialect;

import dev.cipolla.value.Collations;
import dev.cipolla.value.TailoredCollation;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Asks a server how it weighs many texts under one collation, none of them an application's. */
final class WeightProbe {
  private static final Charset UTF_32 = Charset.forName("UTF-32BE");
  private static final int MOST_TEXTS = 1 << 16;
  private static final int DIGIT_BITS = 4;
  private static final Pattern SEPARATE_LEVELS =
      Pattern.compile(".*_(?:uca1400|0900)_.*a([is])_c([is])");

  private final Statement statement;
  private final String name;
  private final String set;
  private final boolean bytewise;

  /** The levels to ask for one by one; empty if the server gives all, with zeros between them. */
  private final List<Integer> asked = new ArrayList<>();

  WeightProbe(Statement statement, String name) throws SQLException {
    this.statement = statement;
    this.name = name;
    set = name.substring(0, name.indexOf('_'));
    bytewise = !set.startsWith("utf8");
    Matcher levels = SEPARATE_LEVELS.matcher(name);
    if (levels.matches() && !name.endsWith("_ai_ci") && weights(List.of("a")).get(0).size() == 1) {
      asked.add(1);
      if (levels.group(1).equals("s")) {
        asked.add(2);
      }
      if (levels.group(2).equals("s")) {
        asked.add(3);
      }
    }
  }

  boolean padsSpace() throws SQLException {
    return rows(
                List.of("a"),
                text -> collated(text) + " = " + collated("CONCAT(" + text + ", x'00000020')"))
            .get(0)[0]
        == '1';
  }

  /** Each text's weights at each level. */
  List<List<String>> weights(List<String> texts) throws SQLException {
    return rows(texts, text -> weigh(collated(text))).stream().map(this::levels).toList();
  }

  /** The first level's weights of a text that this SQL gives as bytes in UTF-8. */
  String primary(String utf8) {
    String text = "CONVERT(" + utf8 + " USING utf8mb4) COLLATE " + name;
    return asked.isEmpty()
        ? "SUBSTRING_INDEX(WEIGHT_STRING(" + text + "), x'0000', 1)"
        : "WEIGHT_STRING(" + text + " LEVEL 1)";
  }

  /** What each character is once it has been in the collation's character set. */
  List<String> narrowed(List<String> characters) throws SQLException {
    return rows(characters, text -> "BINARY CONVERT(" + collated(text) + " USING utf32)").stream()
        .map(bytes -> new String(bytes, UTF_32))
        .toList();
  }

  /** For each text of two characters, whether LIKE matches the first with the second. */
  List<Boolean> alike(List<String> pairs) throws SQLException {
    return rows(
            pairs,
            pair ->
                collated("LEFT(" + pair + ", 4)")
                    + " LIKE "
                    + collated("CONCAT(x'00000021', RIGHT(" + pair + ", 4))")
                    + " ESCAPE '!'")
        .stream()
        .map(truth -> truth[0] == '1')
        .toList();
  }

  /**
   * The heads for which a collation weighs some head and tail together otherwise than the server.
   * The server joins each head to all tails in one text, and sends only a digest of its weights.
   */
  List<String> misjudged(List<String> heads, List<String> tails, TailoredCollation guess)
      throws SQLException {
    ByteArrayOutputStream template = new ByteArrayOutputStream();
    for (String tail : tails) {
      template.write(0xFF);
      template.writeBytes((tail + '\t').getBytes(StandardCharsets.UTF_8));
    }
    String before =
        "REPLACE(" + literal(template.toByteArray()) + ", x'FF', BINARY CONVERT(CONVERT(";
    List<byte[]> digests =
        rows(
            heads,
            head ->
                "UNHEX(SHA2("
                    + weigh(collated(before + head + " USING utf32) USING utf8mb4))", "utf8mb4"))
                    + ", 256))");
    List<String> wrong = new ArrayList<>();
    for (int i = 0; i < heads.size(); i++) {
      String head = heads.get(i);
      String weights =
          String.join("\0", guess.weights(head + String.join("\t" + head, tails) + '\t'));
      ByteBuffer bytes = ByteBuffer.allocate(2 * weights.length());
      bytes.asCharBuffer().put(weights);
      if (!Arrays.equals(digests.get(i), sha256(bytes.array()))) {
        wrong.add(head);
      }
    }
    return wrong;
  }

  private static byte[] sha256(byte[] bytes) {
    try {
      return MessageDigest.getInstance("SHA-256").digest(bytes);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private String collated(String utf32) {
    return collated(utf32, "utf32");
  }

  private String collated(String bytes, String encoding) {
    return "CONVERT(CONVERT("
        + bytes
        + " USING "
        + encoding
        + ") USING "
        + set
        + ") COLLATE "
        + name;
  }

  private String weigh(String text) {
    return asked.isEmpty()
        ? "WEIGHT_STRING(" + text + ")"
        : asked.stream()
            .map(level -> "WEIGHT_STRING(" + text + " LEVEL " + level + ")")
            .collect(Collectors.joining(", x'0000', ", "CONCAT(", ")"));
  }

  private List<String> levels(byte[] answer) {
    return bytewise
        ? List.of(new String(answer, StandardCharsets.ISO_8859_1))
        : List.of(ByteBuffer.wrap(answer).asCharBuffer().toString().split("\0", -1));
  }

  static String literal(byte[] bytes) {
    return "x'" + HexFormat.of().formatHex(bytes) + "'";
  }

  /** An expression's value for each text, whose bytes in UTF-32 it is given as SQL. */
  private List<byte[]> rows(List<String> texts, UnaryOperator<String> expression)
      throws SQLException {
    List<byte[]> answers = new ArrayList<>();
    for (int from = 0; from < texts.size(); from += MOST_TEXTS) {
      List<byte[]> part =
          texts.stream().skip(from).limit(MOST_TEXTS).map(text -> text.getBytes(UTF_32)).toList();
      byte[][] values = new byte[part.size()][];
      try (ResultSet rows =
          statement.executeQuery(
              "SELECT n, "
                  + expression.apply("t")
                  + " FROM ("
                  + table(part)
                  + ") texts LIMIT "
                  + MOST_TEXTS)) {
        while (rows.next()) {
          values[rows.getInt(1)] = rows.getBytes(2);
        }
      }
      if (Arrays.asList(values).contains(null)) {
        throw Collations.unsupported(name);
      }
      answers.addAll(List.of(values));
    }
    return answers;
  }

  /**
   * The texts as rows of n and t. They travel as records of one size, each with its length first.
   */
  private static String table(List<byte[]> texts) {
    int size = 1 + texts.stream().mapToInt(text -> text.length).max().orElse(0);
    ByteBuffer records = ByteBuffer.allocate(size * texts.size());
    for (int i = 0; i < texts.size(); i++) {
      records.position(i * size).put((byte) texts.get(i).length).put(texts.get(i));
    }
    String digit =
        IntStream.range(0, 1 << DIGIT_BITS)
            .mapToObj(d -> "SELECT " + d + " d")
            .collect(Collectors.joining(" UNION ALL "));
    StringJoiner number = new StringJoiner(" + ");
    StringJoiner digits = new StringJoiner(", ");
    for (int bits = 0; bits == 0 || 1 << bits < texts.size(); bits += DIGIT_BITS) {
      number.add((1 << bits) + " * d" + bits + ".d");
      digits.add("(" + digit + ") d" + bits);
    }
    return ("SELECT n, SUBSTRING(r, 2, ASCII(r)) t FROM (SELECT %1$s n, SUBSTRING(%2$s, (%1$s) * %3$s + 1, %3$s) r"
            + " FROM %4$s WHERE %1$s < %5$s LIMIT %5$s) records")
        .formatted(number, literal(records.array()), size, digits, texts.size());
  }
}

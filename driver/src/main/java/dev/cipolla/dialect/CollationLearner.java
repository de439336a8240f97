package dev.cipolla.dialect;

import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Collation;
import dev.cipolla.value.CollationFamily;
import dev.cipolla.value.Collations;
import dev.cipolla.value.WeightTable;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads a collation's weights from a MySQL or MariaDB server. Thousands of characters are weighed
 * in one string, each followed by a tab, whose weight no other character has.
 */
public final class CollationLearner {
  private static final int BLOCK = 4096;
  private static final Map<String, Collation> LEARNED = new ConcurrentHashMap<>();

  private final Statement statement;
  private final String name;
  private final CharacterSet characters;

  /** Picks the first level, where there may be more. */
  private final @Nullable WeightProbe probe;

  private final WeightTable.Builder table = new WeightTable.Builder();

  private CollationLearner(Statement statement, String name, @Nullable WeightProbe probe) {
    this.probe = probe;
    this.statement = statement;
    this.name = name;
    this.characters = Objects.requireNonNull(CharacterSet.of(name));
  }

  /** Asks the server once for each JVM and server version, and never for a built-in collation. */
  public static Collation learn(Connection raw, String name) throws SQLException {
    Optional<Collation> builtIn = Collations.builtIn(name);
    if (builtIn.isPresent()) {
      return builtIn.get();
    } else if (CollationFamily.of(name) == null) {
      throw Collations.unsupported(name);
    }
    String key = name + " " + raw.getMetaData().getDatabaseProductVersion();
    Collation collation = LEARNED.get(key);
    if (collation == null) {
      try (Statement statement = Sql.open(raw)) {
        collation = learn(statement, name);
      }
      LEARNED.put(key, collation);
    }
    return collation;
  }

  private static Collation learn(Statement statement, String name) throws SQLException {
    CollationFamily family = CollationFamily.of(name);
    if (family != CollationFamily.TAILORED && family != CollationFamily.CONVERTED) {
      return new CollationLearner(statement, name, null).weighAll().build(name);
    }
    WeightProbe probe = new WeightProbe(statement, name);
    boolean all = CharacterSet.of(name) == CharacterSet.UTF8MB4;
    return new TailoringLearner(name, probe)
        .learn(all ? new CollationLearner(statement, name, probe).weighAll().table() : null);
  }

  private WeightTable.Builder weighAll() throws SQLException {
    int[] basic =
        IntStream.rangeClosed(0, Character.MAX_VALUE)
            .filter(c -> !Character.isSurrogate((char) c) && characters.holds(c))
            .toArray();
    for (int from = 0; from < basic.length; from += 4 * BLOCK) {
      learnBasic(Arrays.copyOfRange(basic, from, Math.min(basic.length, from + 4 * BLOCK)));
    }
    if (characters == CharacterSet.UTF8MB4) {
      learnSupplementary();
    }
    return table;
  }

  private void learnBasic(int[] codePoints) throws SQLException {
    StringBuilder text = new StringBuilder("\t");
    for (int codePoint : codePoints) {
      text.append(codePoint == '\t' ? "" : (char) codePoint).append('\t');
    }
    String bytes = WeightProbe.literal(text.toString().getBytes(StandardCharsets.UTF_8));
    try (ResultSet rows = statement.executeQuery("SELECT " + weigh(bytes))) {
      rows.next();
      add(codePoints, 0, rows.getBytes(1));
    }
  }

  /** In UTF-8 such blocks differ in two leading bytes alone, so the server makes them from one. */
  private void learnSupplementary() throws SQLException {
    ByteArrayOutputStream pattern = new ByteArrayOutputStream();
    pattern.write('\t');
    for (int i = 0; i < BLOCK; i++) {
      pattern.writeBytes(
          new byte[] {-1, -1, (byte) (0x80 | i >> 6), (byte) (0x80 | i & 0x3F), '\t'});
    }
    StringJoiner blocks = new StringJoiner(" UNION ALL ");
    for (int first = 0x10000; first <= Character.MAX_CODE_POINT; first += BLOCK) {
      byte[] lead = {(byte) (0xF0 | first >> 18), (byte) (0x80 | first >> 12 & 0x3F)};
      blocks.add("SELECT " + first + " AS n, " + WeightProbe.literal(lead) + " AS b");
    }
    String weights =
        weigh("REPLACE(" + WeightProbe.literal(pattern.toByteArray()) + ", x'FFFF', b)");
    int[] offsets = IntStream.range(0, BLOCK).toArray();
    String sql = "SELECT n, " + weights + " FROM (" + blocks + ") blocks ORDER BY n LIMIT 256";
    try (ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        add(offsets, rows.getInt(1), rows.getBytes(2));
      }
    }
  }

  private String weigh(String bytes) {
    if (probe != null) {
      return probe.primary(bytes) + " AS w";
    }
    String set = name.substring(0, name.indexOf('_'));
    return "WEIGHT_STRING(CONVERT(CONVERT("
        + bytes
        + " USING utf8mb4) USING "
        + set
        + ") COLLATE "
        + name
        + ") AS w";
  }

  private void add(int[] offsets, int first, byte[] answer) throws SQLException {
    char[] weights = weights(answer);
    int from = 1;
    for (int offset : offsets) {
      int end = from;
      while (end < weights.length && weights[end] != weights[0]) {
        end++;
      }
      if (end >= weights.length) {
        throw Collations.unsupported(name);
      }
      table.add(first + offset, weights, from, first + offset == '\t' ? 1 : end - from);
      from = end + 1;
    }
    if (weights[weights.length - 1] == weights[0] && from != weights.length) {
      throw Collations.unsupported(name);
    }
  }

  private char[] weights(byte[] answer) {
    if (characters.maxBytes() == 1) {
      return new String(answer, StandardCharsets.ISO_8859_1).toCharArray();
    }
    char[] weights = new char[answer.length / 2];
    ByteBuffer.wrap(answer).asCharBuffer().get(weights);
    return weights;
  }
}

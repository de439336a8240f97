package dev.cipolla.onion;

import static java.lang.Integer.signum;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.crypto.DataKey;
import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class ColumnCipherTest {
  private static final DataKey KEY = DataKey.random();
  private static final Cell RND = new Cell("r", Form.RND, false);
  private static final Cell DET = new Cell("d", Form.DET, false);
  private static final Cell OPE = new Cell("o", Form.OPE, false);
  private static final Cell SEALED = new Cell("s", Form.OPE, true);
  private static final SqlType INT = SqlType.of(Kind.INT);
  private static final SqlType MONEY = SqlType.of(Kind.DECIMAL, 4, 2);
  private static final SqlType TEXT = SqlType.text(Kind.VARCHAR, 40, "folding");

  /** A type with values in rising order. Those after a "~" are constants that it cannot hold. */
  record Ladder(SqlType type, Function<String, Object> parser, String rungs) {}

  static Stream<Ladder> ladders() {
    String nines = "9".repeat(35) + "." + "9".repeat(30);
    return Stream.of(
        numbers(SqlType.of(Kind.BOOLEAN), "~-1 0 ~0.5 1 ~2"),
        numbers(SqlType.of(Kind.TINYINT), "~-128.5 -128 -1 ~-0.5 0 127 ~127.5 ~128"),
        numbers(unsigned(Kind.SMALLINT), "~-1 0 255 256 65535 ~65536"),
        numbers(SqlType.of(Kind.MEDIUMINT), "-8388608 0 8388607 ~8388608"),
        numbers(INT, "~-2147483649 -2147483648 -1 0 1 2147483647 ~1e30"),
        numbers(SqlType.BIGINT, "-9223372036854775808 0 9223372036854775807 ~9223372036854775808"),
        numbers(unsigned(Kind.BIGINT), "~-1 0 9223372036854775808 18446744073709551615"),
        numbers(SqlType.of(Kind.BIT, 9, 0), "0 511 ~512"),
        numbers(SqlType.of(Kind.YEAR), "0 1901 2155 ~2156"),
        decimals(MONEY, "~-100 -99.99 -1.01 ~-1.005 -1.00 0.00 1.00 ~1.005 1.01 99.99 ~99.991"),
        decimals(
            SqlType.of(Kind.DECIMAL, 65, 30), "-" + nines + " 0e-30 1e-30 " + nines + " ~1e35"),
        decimals(
            SqlType.of(Kind.DECIMAL, 0, -1),
            "~-1e200 -1000 -9.5 -1e-130 ~-1e-200 0 ~1e-200 0.001 1 ~1."
                + "0".repeat(50)
                + "1 10 ~1e200"),
        new Ladder(SqlType.of(Kind.DOUBLE), Double::valueOf, "-1e308 -1 -4.9e-324 0 0.1 1e308"),
        new Ladder(
            SqlType.of(Kind.FLOAT), Double::valueOf, "~-1e300 -1.5 ~-0.1 0 ~0.1 0.25 ~1e300"),
        new Ladder(
            SqlType.of(Kind.DATE),
            LocalDate::parse,
            "~-0001-01-01 0000-01-01 1969-12-31 1970-01-01 9999-12-31 ~+10000-01-01"),
        new Ladder(
            SqlType.of(Kind.TIME, 0, 1),
            Duration::parse,
            "~PT-900H PT-838H-59M-59S PT-0.1S ~PT-0.05S PT0S PT838H59M59S ~PT900H"),
        moments(Kind.DATETIME, 0, "0000-01-01T00:00 ~1969-12-31T23:59:59.5 9999-12-31T23:59:59"),
        moments(Kind.DATETIME, 6, "1969-12-31T23:59:59.000001 9999-12-31T23:59:59.999999"),
        moments(Kind.DATETIME, 9, "0001-01-01T00:00:00.000000001 9999-12-31T23:59:59.999999999"),
        moments(Kind.TIMESTAMP, 3, "~1969-01-01T00:00 2038-01-19T03:14:07.999 ~2200-01-01T00:00"),
        new Ladder(
            new SqlType(Kind.ENUM, 0, 0, false, "folding", 2, List.of("small", "big", "huge")),
            text -> text,
            "~none small big huge"),
        new Ladder(TEXT, text -> text, " A ab Abcdefghijklmnop b é \ud83d\ude00"),
        new Ladder(
            SqlType.of(Kind.VARBINARY, 20, 0), t -> new BigInteger(t).toByteArray(), "1 257 2 -1"));
  }

  @ParameterizedTest
  @MethodSource("ladders")
  void valuesComeBackAndTokensCompareAsTheirConstantsDo(Ladder ladder) throws SQLException {
    for (Format format : Format.values()) {
      climb(ladder, Encoding.of(ladder.type()).in(format));
    }
  }

  private static void climb(Ladder ladder, Encoding encoding) throws SQLException {
    ColumnCipher cipher = cipher(encoding, ladder.type());
    String[] rungs = ladder.rungs().split(" ");
    for (int i = 0; i < rungs.length; i++) {
      Object value = ladder.parser().apply(rungs[i].replace("~", ""));
      if (rungs[i].startsWith("~")) {
        assertThatThrownBy(() -> cipher.encrypt(RND, value)).hasMessageContaining("Out of range");
        continue;
      }
      assertThat(cipher.decrypt(Form.RND, cipher.encrypt(RND, value))).isEqualTo(value);
      if (encoding.detHoldsValue()) {
        assertThat(cipher.decrypt(Form.DET, cipher.encrypt(DET, value))).isEqualTo(value);
      }
      for (Cell cell : List.of(RND, DET, OPE, SEALED)) {
        byte[] stored = cipher.encrypt(cell, value);
        long width = encoding.width(cell, ladder.type());
        assertThat((long) stored.length).isBetween(encoding.fixedWidth(cell) ? width : 1, width);
        assertThat(cipher.holds(cell, stored, value)).isTrue();
      }
      byte[] ordered = cipher.encrypt(OPE, value);
      for (int j = 0; j < rungs.length; j++) {
        Object constant = ladder.parser().apply(rungs[j].replace("~", ""));
        Position at = new Position.At(constant);
        assertThat(signum(Arrays.compareUnsigned(ordered, cipher.token(Form.OPE, at))))
            .as("%s against %s", rungs[i], rungs[j])
            .isEqualTo(signum(i - j));
        assertThat(Arrays.equals(cipher.encrypt(DET, value), cipher.token(Form.DET, at)))
            .isEqualTo(i == j);
        byte[] after = cipher.token(Form.OPE, new Position.After(constant));
        assertThat(signum(Arrays.compareUnsigned(ordered, after))).isEqualTo(i > j ? 1 : -1);
      }
      assertThat(Arrays.compareUnsigned(ordered, cipher.token(Form.OPE, new Position.BeforeAll())))
          .isPositive();
    }
  }

  @Test
  void equalValuesThatAreNotIdenticalShareTheirIndexForms() throws SQLException {
    ColumnCipher text = cipher(TEXT);
    ColumnCipher real = cipher(SqlType.of(Kind.DOUBLE));
    for (Cell cell : List.of(DET, OPE)) {
      assertThat(text.encrypt(cell, "King")).isEqualTo(text.encrypt(cell, "KING"));
      assertThat(real.encrypt(cell, -0.0)).isEqualTo(real.encrypt(cell, 0.0));
    }
    assertThat(real.decrypt(Form.RND, real.encrypt(RND, -0.0))).isEqualTo(Double.valueOf(-0.0));
    assertThat(text.orderIsExact()).isFalse();
    assertThat(text.token(Form.DET, new Position.Unknown())).isNull();
  }

  @Test
  void aJoinGroupSharesCellsAndEachColumnKeepsItsOwnScale() throws SQLException {
    Encoding shared = Encoding.of(INT).widen(Encoding.of(MONEY));
    byte[] cell = cipher(shared, INT).encrypt(DET, 7L);
    assertThat(cipher(shared, MONEY).decrypt(Form.DET, cell)).isEqualTo(new BigDecimal("7.00"));
    assertThat(cipher(shared, INT).decrypt(Form.DET, cell)).isEqualTo(7L);

    assertThat(Encoding.of(unsigned(Kind.INT)).widen(Encoding.of(INT)))
        .isEqualTo(Encoding.of(SqlType.BIGINT));
    assertThat(Encoding.of(INT).widen(Encoding.of(unsigned(Kind.BIGINT))).type())
        .isEqualTo(SqlType.of(Kind.DECIMAL, 20, 0));
    assertThatThrownBy(() -> Encoding.of(TEXT).widen(Encoding.of(SqlType.text(Kind.CHAR, 1, "x"))))
        .hasMessageContaining("same type and collation");
  }

  @Test
  void aChangedTruncatedOrMovedCellIsAnError() throws SQLException {
    ColumnCipher cipher = cipher(INT);
    ColumnCipher other = ColumnCipher.of(DataKey.random(), "t.c", Encoding.of(INT), INT, null);
    for (Cell cell : List.of(RND, DET)) {
      byte[] stored = cipher.encrypt(cell, 42L);
      assertTampered(other, cell.form(), stored);
      assertTampered(cipher, cell == RND ? Form.DET : Form.RND, stored);
      for (int i = 0; i < stored.length; i++) {
        byte[] flipped = stored.clone();
        flipped[i] ^= (byte) (1 << i % 8);
        assertTampered(cipher, cell.form(), flipped);
        assertTampered(cipher, cell.form(), Arrays.copyOf(stored, i));
      }
    }
    assertThat(cipher.holds(SEALED, cipher.encrypt(SEALED, 41L), 42L)).isFalse();
    assertThat(cipher.holds(SEALED, new byte[33], 42L)).isFalse();
  }

  @Test
  void searchNeverRulesOutAMatchAndRulesOutMostOthers() throws SQLException {
    ColumnCipher cipher = cipher(TEXT);
    Random random = new Random(3);
    int matches = 0;
    int ruledOut = 0;
    for (int i = 0; i < 30_000; i++) {
      String text = word(random, "aAb %", 7);
      String pattern = word(random, "aAb %%_", 6);
      byte[] cell = cipher.encrypt(new Cell("b", Form.SEARCH, false), text);
      BigInteger mask = new BigInteger(1, cipher.searchMask(pattern, '\\'));
      boolean candidate = mask.andNot(new BigInteger(1, cell)).signum() == 0;
      if (text.matches("(?i)" + pattern.replace("%", ".*").replace('_', '.'))) {
        matches++;
        assertThat(candidate).as("'%s' LIKE '%s'", text, pattern).isTrue();
      }
      ruledOut += candidate ? 0 : 1;
    }
    assertThat(matches).isGreaterThan(1000);
    assertThat(ruledOut).isGreaterThan(10_000);
    assertThat(cipher.searchMask("5|%||x", '|'))
        .isEqualTo(cipher.encrypt(new Cell("b", Form.SEARCH, false), "5%|X"));
  }

  @Test
  void mySqlCanStripASealWithItsKey() throws SQLException {
    ColumnCipher cipher = cipher(INT);
    try (Connection server = DriverManager.getConnection(MySqlServer.shared().url())) {
      server.createStatement().execute("SET block_encryption_mode = 'aes-256-cbc'");
      PreparedStatement peel =
          server.prepareStatement(
              "SELECT AES_DECRYPT(SUBSTRING(c, 17), ?, LEFT(c, 16)) FROM (SELECT ? c) t");
      peel.setBytes(1, cipher.sealKey(SEALED));
      peel.setBytes(2, cipher.encrypt(SEALED, 5L));
      ResultSet rows = peel.executeQuery();
      rows.next();
      assertThat(rows.getBytes(1)).isEqualTo(cipher.encrypt(OPE, 5L));
    }
    assertThat(cipher.encrypt(SEALED, 5L)).isNotEqualTo(cipher.encrypt(SEALED, 5L));
    assertThat(cipher.sealKey(SEALED)).isNotEqualTo(cipher.sealKey(new Cell("t", Form.OPE, true)));
  }

  private static void assertTampered(ColumnCipher cipher, Form form, byte[] stored) {
    assertThatThrownBy(() -> cipher.decrypt(form, stored))
        .hasMessageContaining("t.c fails authentication");
  }

  private static String word(Random random, String letters, int longest) {
    StringBuilder word = new StringBuilder();
    random
        .ints(random.nextInt(longest), 0, letters.length())
        .forEach(i -> word.append(letters.charAt(i)));
    return word.toString();
  }

  private static ColumnCipher cipher(SqlType type) throws SQLException {
    return cipher(Encoding.of(type), type);
  }

  private static ColumnCipher cipher(Encoding encoding, SqlType type) {
    return ColumnCipher.of(KEY, "t.c", encoding, type, FoldingCollation.INSTANCE);
  }

  private static SqlType unsigned(Kind kind) {
    return new SqlType(kind, 0, 0, true, null, 5, List.of());
  }

  private static Ladder numbers(SqlType type, String rungs) {
    return new Ladder(type, ColumnCipherTest::number, rungs);
  }

  private static Object number(String text) {
    if (!text.matches("-?\\d+")) {
      return new BigDecimal(text);
    }
    BigInteger whole = new BigInteger(text);
    return whole.bitLength() < Long.SIZE ? (Object) whole.longValue() : whole;
  }

  private static Ladder decimals(SqlType type, String rungs) {
    return new Ladder(type, BigDecimal::new, rungs);
  }

  private static Ladder moments(Kind kind, int scale, String rungs) {
    return new Ladder(SqlType.of(kind, 0, scale), LocalDateTime::parse, rungs);
  }
}

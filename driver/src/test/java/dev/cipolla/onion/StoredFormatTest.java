package dev.cipolla.onion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.crypto.DataKey;
import dev.cipolla.crypto.Secret;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The expected cells were computed from docs/format.md with OpenSSL's primitives. */
class StoredFormatTest {
  private static final HexFormat HEX = HexFormat.of();
  private static final DataKey KEY =
      new DataKey(
          new Secret(
              HEX.parseHex("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f")),
          null);

  @Test
  void numbersAndDates() throws SQLException {
    SqlType money = SqlType.of(Kind.DECIMAL, 4, 2);
    assertThat(cell(SqlType.of(Kind.INT), Form.DET, -42L))
        .isEqualTo("6514fb93954b7e533de57eb744a4378f89323f45");
    assertThat(cell(money, Form.DET, new BigDecimal("12.34")))
        .isEqualTo("b58f19af518f6a815e963f0035e24dad7926");
    assertThat(cell(money, Form.OPE, new BigDecimal("12.34")))
        .isEqualTo("d04b68079aacd76c4cb8d68640b606bf96a17f6cde8074b34ec8b839869e");
    assertThat(cell(SqlType.of(Kind.DATE), Form.DET, LocalDate.of(2024, 2, 29)))
        .isEqualTo("d1e3cf6c3ab711812926f5eff94d36510a9075");
  }

  @Test
  void text() throws SQLException {
    SqlType text = SqlType.text(Kind.VARCHAR, 9, "folding");
    assertThat(cell(text, Form.DET, "Zoë")).isEqualTo("6dc7a5053fb9c85c43aa3d636b6a7e77");
    assertThat(cell(text, Form.SEARCH, "Zoë"))
        .isEqualTo("0000100000000000010000000000000000000080242000000000000000000000");
    String randomised =
        "070707070707070707070707e7d4788744cb87e392c4b3897555c7ebbb652dbd950b1807117105148f778406";
    assertThat(cipher(text).decrypt(Form.RND, HEX.parseHex(randomised))).isEqualTo("Zoë");
  }

  @Test
  void formatTwo() throws SQLException {
    SqlType money = SqlType.of(Kind.DECIMAL, 4, 2);
    BigDecimal amount = new BigDecimal("12.34");
    LocalDate day = LocalDate.of(2024, 2, 29);
    SqlType text = SqlType.text(Kind.VARCHAR, 9, "folding");
    assertThat(second(SqlType.of(Kind.INT), Form.DET, "", -42L)).isEqualTo("bf96e5540a72ec41");
    assertThat(second(SqlType.BIGINT, Form.DET, "", -42L))
        .isEqualTo("ccb708bf7e13538e6cff6435524f6364");
    assertThat(second(money, Form.DET, "", amount)).isEqualTo("fec43f825b0d0f77");
    assertThat(second(SqlType.of(Kind.DATE), Form.DET, "", day)).isEqualTo("604a91f35b0d8906");
    assertThat(second(text, Form.DET, "", "Zoë")).isEqualTo("d9fd59f079eaea9c0114abf6");
    assertThat(second(money, Form.OPE, "", amount)).isEqualTo("e214068bd592a4ae92c2ccf218b131");
    assertThat(second(money, Form.OPE, "5", amount)).isEqualTo("4f5a43066f28");
    assertThat(second(money, Form.BUCKET, "5", amount)).isEqualTo("9f8be68aca5bd7ea");
    assertThat(second(SqlType.of(Kind.DATE), Form.BUCKET, "1 month", day))
        .isEqualTo("02c35a4d25e157d3");

    assertThat(
            second(text, new Cell("c", Form.RND, false))
                .decrypt(
                    Form.RND,
                    HEX.parseHex(
                        "07070707070707073ad87dcf4e79fd80431c7bc53cae6aee1c7f509db52f1cd32d3885ac74e561e6")))
        .isEqualTo("Zoë");
    String key =
        HEX.formatHex(
            (RowKey.of(List.of(42L, "ab ")).text() + RowKey.END)
                .getBytes(StandardCharsets.US_ASCII));
    assertThat(
            second(text, new Cell("c", Form.RND, false, null, true))
                .decrypt(
                    Form.RND,
                    HEX.parseHex(
                        key
                            + "0707070707070707444db22e00a1d4c0a913c988fd160776aaca5de6af5f9f686393921fa4f5810e")))
        .isEqualTo("Zoë");
  }

  private static String second(SqlType type, Form form, String width, Object value)
      throws SQLException {
    Cell cell = new Cell("c", form, false, Granularity.parse(width).orElse(null), false);
    return HEX.formatHex(second(type, cell).encrypt(cell, value));
  }

  private static ColumnCipher second(SqlType type, Cell cell) throws SQLException {
    return ColumnCipher.of(
            KEY, "t.c", Encoding.of(type).in(Format.TWO), type, FoldingCollation.INSTANCE)
        .forCells(List.of(cell));
  }

  private static String cell(SqlType type, Form form, Object value) throws SQLException {
    return HEX.formatHex(cipher(type).encrypt(new Cell("c", form, false), value));
  }

  private static ColumnCipher cipher(SqlType type) throws SQLException {
    return ColumnCipher.of(
        KEY, "t.c", Encoding.of(type).in(Format.ONE), type, FoldingCollation.INSTANCE);
  }
}

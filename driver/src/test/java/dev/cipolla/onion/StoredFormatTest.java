package dev.cipolla.onion;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.crypto.DataKey;
import dev.cipolla.crypto.Secret;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.HexFormat;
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

  private static String cell(SqlType type, Form form, Object value) throws SQLException {
    return HEX.formatHex(cipher(type).encrypt(new Cell("c", form, false), value));
  }

  private static ColumnCipher cipher(SqlType type) throws SQLException {
    return ColumnCipher.of(KEY, "t.c", Encoding.of(type), type, FoldingCollation.INSTANCE);
  }
}

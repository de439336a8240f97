package dev.cipolla.value;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.cipolla.databases.h2.H2Types;
import dev.cipolla.databases.mysql.MySqlTypes;
import java.math.BigDecimal;
import java.math.BigInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TypesTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "tinyint(1)",
        "int unsigned",
        "decimal(8,2)",
        "float",
        "double(10,2)",
        "bit(12)",
        "year",
        "datetime(6)",
        "time",
        "char(5)",
        "varbinary(9)",
        "mediumtext",
        "tinyblob",
        "json",
        "enum('a,b','it''s','back\\\\slash',' (x)')",
        "set('a','b')"
      })
  void writesMySqlTypesAsTheyWereRead(String text) {
    assertEquals(text, MySqlTypes.write(MySqlTypes.parse(text, "utf8mb4_bin")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "BOOLEAN|tinyint(1)",
        "INTEGER  UNSIGNED|int unsigned",
        "NUMERIC|decimal(10,0)",
        "FLOAT(25)|double",
        "TEXT(64)|text",
        "CHAR|char(1)"
      })
  void readsMySqlSynonyms(String synonym, String text) {
    assertEquals(text, MySqlTypes.write(MySqlTypes.parse(synonym, "utf8mb4_bin")));
  }

  @ParameterizedTest
  @ValueSource(strings = {"geometry", ""})
  void leavesOtherMySqlTypesOpaque(String text) {
    assertEquals(SqlType.OPAQUE, MySqlTypes.parse(text, null));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "INTEGER",
        "NUMERIC(8, 2)",
        "DOUBLE PRECISION",
        "TIMESTAMP(3)",
        "CHARACTER VARYING(20)",
        "CHARACTER LARGE OBJECT",
        "BINARY(4)"
      })
  void writesH2TypesAsTheyWereRead(String text) {
    assertEquals(text, H2Types.write(H2Types.parse(text)));
  }

  @Test
  void typesNumbersAsTheirLiterals() {
    assertEquals(Value.of(9000L), Value.of(new BigDecimal("9E+3")));
    assertTrue(Value.of(BigInteger.TWO.pow(63)).type().unsigned());
    assertEquals(Kind.DECIMAL, Value.of(BigInteger.TWO.pow(64)).type().kind());
    assertEquals(
        Value.of(new BigDecimal("0.05")).type(), Value.of(new BigDecimal("12000.50")).type());
  }

  @Test
  void keepsAValueOutOfItsText() {
    assertEquals("Value[VARCHAR]", Value.of("secret").toString());
  }
}

package dev.cipolla.databases.oracle.eval;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.databases.oracle.OracleLanguage;
import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Semantics;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The documented rules in which a real server differs from H2, and which H2 thus cannot show. */
class OracleSemanticsTest {
  private static final Syntax SYNTAX = new Syntax(new OracleLanguage(), 0, true, false, true);
  private static final LocalDateTime NOON = LocalDateTime.of(2020, 2, 29, 12, 0);

  private static Semantics semantics(String sort) throws SQLException {
    Set<String> settings =
        Set.of(
            "NLS_SORT=" + sort,
            "NLS_COMP=BINARY",
            "NLS_CALENDAR=GREGORIAN",
            "NLS_DATE_FORMAT=DD-MON-RR",
            "NLS_DATE_LANGUAGE=AMERICAN",
            "NLS_NUMERIC_CHARACTERS=.,");
    return new OracleSemantics(
        new Environment(SYNTAX, settings, Collations.CODE_POINT_ORDER, 0, 0),
        name -> Collations.builtIn(name).orElseThrow());
  }

  private static Value column(String type, Object content) {
    return new Value(OracleTypes.parse(type), content);
  }

  private static Object call(String name, Value... values) throws SQLException {
    Semantics semantics = semantics("BINARY");
    SqlType[] types =
        Stream.of(values)
            .map(value -> semantics.constantType(value.type()))
            .toArray(SqlType[]::new);
    List<Evaluator> inputs =
        Stream.of(values).<Evaluator>map(value -> (row, context) -> value.content()).toList();
    return semantics
        .scalar(name, null, Comparison.columns(types))
        .orElseThrow()
        .compiler()
        .compile(inputs)
        .evaluate(null, null);
  }

  private static Object store(Object content, String type) throws SQLException {
    Semantics semantics = semantics("BINARY");
    return semantics
        .assign(semantics.constantType(Value.of(content).type()), OracleTypes.parse(type), "C")
        .apply(content, null);
  }

  private static void assertFails(
      int code, org.assertj.core.api.ThrowableAssert.ThrowingCallable work) {
    assertThatThrownBy(work)
        .isInstanceOfSatisfying(
            SQLException.class,
            error -> assertThat(OracleErrors.translate(error).getErrorCode()).isEqualTo(code));
  }

  @Test
  void padsLiteralsButNotParameters() throws SQLException {
    Value fixed = column("CHAR(3)", "A  ");
    assertThat(call("=", fixed, OracleTypes.literal("A"))).isEqualTo(1L);
    assertThat(call("=", fixed, Value.of("A"))).isEqualTo(0L);
    assertThat(call("=", column("VARCHAR2(3)", "A "), OracleTypes.literal("A"))).isEqualTo(0L);
    Semantics semantics = semantics("BINARY");
    Semantics.Locator locator =
        semantics
            .locate(fixed.type(), fixed.type(), semantics.constantType(Value.of("").type()), false)
            .orElseThrow();
    assertThat(locator.locate("A", null)).isEqualTo(new Position.BeforeAll());
    assertThat(locator.locate("A  ", null)).isEqualTo(new Position.At("A  "));
  }

  @Test
  void dividesToTwentyDigitsOfBaseHundred() throws SQLException {
    assertThat(call("/", Value.of(7), Value.of(2))).hasToString("3.5");
    assertThat(call("/", Value.of(2), Value.of(3))).hasToString("0." + "6".repeat(39) + "7");
    assertThat(call("/", Value.of(20), Value.of(3))).hasToString("6." + "6".repeat(37) + "7");
    assertThat(call("%", Value.of(new BigDecimal("-7.5")), Value.of(2))).hasToString("-1.5");
    assertFails(1476, () -> call("/", Value.of(1), Value.of(0)));
  }

  @Test
  void convertsByTheSessionsFormats() throws SQLException {
    assertThat(call("||", Value.of(new BigDecimal("0.50")), column("DATE", NOON)))
        .isEqualTo(".529-FEB-20");
    assertThat(store("29-feb-2020", "DATE")).isEqualTo(NOON.withHour(0));
    assertFails(1722, () -> store("1,5", "NUMBER"));
  }

  @Test
  void countsDaysAndMonths() throws SQLException {
    assertThat(call("-", column("DATE", NOON), Value.of(LocalDate.of(2020, 2, 1))))
        .hasToString("28.5");
    assertThat(call("ADD_MONTHS", column("DATE", NOON), Value.of(1)))
        .isEqualTo(LocalDateTime.of(2020, 3, 31, 12, 0));
    assertThat(store(NOON.withNano(900_000_000), "DATE")).isEqualTo(NOON);
    assertThat(store(NOON.withNano(900_000_000), "TIMESTAMP(0)")).isEqualTo(NOON.plusSeconds(1));
  }

  @Test
  void measuresTextInItsDeclaredUnit() throws SQLException {
    assertThat(store("éé", "VARCHAR2(2 CHAR)")).isEqualTo("éé");
    assertThat(store("é", "CHAR(3)")).isEqualTo("é ");
    assertFails(12899, () -> store("éé", "VARCHAR2(3)"));
    assertFails(1438, () -> store(new BigDecimal("99.95"), "NUMBER(3,1)"));
  }

  @Test
  void refusesLinguisticSorting() {
    assertThatThrownBy(() -> semantics("GERMAN")).hasMessageContaining("NLS_SORT = BINARY");
  }
}

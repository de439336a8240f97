package dev.cipolla.differential;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** The tap that the other tests rely on sees every kind of value, in both protocols. */
class WireTapTest {
  static Stream<Arguments> values() {
    return Stream.of(
        Arguments.of("Größe", "größe"),
        Arguments.of("Quokka", "Quokka".getBytes(StandardCharsets.UTF_8)),
        Arguments.of("73918460", 73918460),
        Arguments.of("73918460", 73918460L),
        Arguments.of("73918460123", 73918460123L),
        Arguments.of("4500.5", 4500.5),
        Arguments.of("4500.5", 4500.5f),
        Arguments.of("4500.5", new BigDecimal("4500.50")),
        Arguments.of("2031-07-19", LocalDate.parse("2031-07-19")),
        Arguments.of("2031-07-19", LocalDateTime.parse("2031-07-19T08:00:00.5")),
        Arguments.of("17:43:29", LocalTime.parse("17:43:29")));
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueIsSeenOnlyWhereItIsSentInTheClear(String marker, Object value) throws SQLException {
    for (String options : List.of("", "&useServerPrepStmts=true")) {
      try (Twins twins = new Twins("tables: {t: {a: []}}", options, List.of(marker))) {
        assertThat(twins.difference(Probe.of("SELECT ? IS NULL AS a", value))).contains("leaked");
        twins.run("CREATE TABLE t (a VARCHAR(40))");
        twins.same("INSERT INTO t VALUES (?)", value);
      }
    }
  }
}

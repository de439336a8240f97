package dev.cipolla.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.differential.Twins;
import dev.cipolla.error.Log;
import dev.cipolla.plan.Planner;
import java.lang.management.ManagementFactory;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What an operator sees of the driver's work. */
class MonitoringTest {
  private static final Logger LOG = Logger.getLogger(Log.NAME);
  private static final List<String> LOGGED = new CopyOnWriteArrayList<>();
  private static final Handler HANDLER =
      new Handler() {
        @Override
        public void publish(LogRecord record) {
          LOGGED.add(record.getLevel() + " " + record.getMessage());
        }

        @Override
        public void flush() {}

        @Override
        public void close() {}
      };
  private static Twins twins;

  @BeforeAll
  static void load() throws SQLException {
    twins = new Twins("tables: {watched: {mail: [eq], note: [], pay: []}}", "", List.of("secret"));
    twins.run(
        "CREATE TABLE watched (id INT PRIMARY KEY, team INT, active BOOLEAN, mail VARCHAR(30), note VARCHAR(30), pay DECIMAL(8,2), KEY (team), KEY (mail))",
        IntStream.range(0, 1500)
            .mapToObj(i -> "(%1$s, %1$s, 1, 'secret%1$s', 'secret%1$s', %1$s.25)".formatted(i))
            .collect(Collectors.joining(", ", "INSERT INTO watched VALUES ", "")));
    LOG.addHandler(HANDLER);
  }

  @AfterAll
  static void close() throws SQLException {
    LOG.removeHandler(HANDLER);
    if (twins != null) {
      twins.close();
    }
  }

  private static CompositeData counts(String statement) throws Exception {
    MBeanServer server = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName("dev.cipolla:type=Statements");
    for (int i = 0; i < 600 && !server.isRegistered(name); i++) {
      Thread.sleep(50);
    }
    List<CompositeData> all = List.of((CompositeData[]) server.getAttribute(name, "Statements"));
    assertThat(all.toString()).doesNotContain("secret7");
    return all.stream()
        .filter(one -> one.get("statement").equals(statement))
        .findAny()
        .orElseThrow();
  }

  @Test
  void countsEachShapeWithoutItsValues() throws Exception {
    twins.same("SELECT id FROM watched WHERE note = 'secret7'");
    twins.same("SELECT id FROM watched WHERE note = 'secret77'");
    twins.same("SELECT note FROM watched WHERE mail = ?", "secret7");

    CompositeData wasteful = counts("SELECT id FROM watched WHERE note = ?");
    assertThat(
            wasteful.getAll(new String[] {"executions", "rowsFetched", "rowsReturned", "refusals"}))
        .containsExactly(2L, 3000L, 2L, 0L);
    assertThat((Long) wasteful.get("serverMicros")).isPositive();
    assertThat(counts("SELECT note FROM watched WHERE mail = ?").get("rowsFetched")).isEqualTo(1L);
    assertThat(LOGGED)
        .filteredOn(line -> line.contains("SELECT id FROM watched WHERE note = ?"))
        .singleElement()
        .asString()
        .startsWith("WARNING Fetched 1500 rows for 1.");
    assertThat(LOGGED.toString()).doesNotContain("secret7").doesNotContain("WHERE mail = ?");
  }

  @Test
  void countsBatchesCallsStreamsAndEachStatementOfAString() throws Exception {
    twins.run("CREATE PROCEDURE noted(n VARCHAR(30)) SELECT id FROM watched WHERE note = n");
    try (Connection own = twins.anotherEncrypted("&allowMultiQueries=true");
        Statement statement = own.createStatement();
        PreparedStatement batch =
            own.prepareStatement("UPDATE watched SET pay = pay * 1 WHERE id = ?")) {
      for (int id = 0; id < 3; id++) {
        batch.setInt(1, id);
        batch.addBatch();
      }
      batch.executeBatch();
      statement.execute("CALL noted('secret7')");
      assertThat(statement.getResultSet().next()).isTrue();
      statement.execute(
          "SELECT mail FROM watched WHERE id = 1; SELECT mail FROM watched WHERE id < 2");
      statement.setFetchSize(Integer.MIN_VALUE);
      try (ResultSet rows =
          statement.executeQuery("SELECT team FROM watched WHERE note = 'secret7'")) {
        assertThat(rows.next()).isTrue();
        assertThat(rows.next()).isFalse();
      }
    }
    String[] items = {"executions", "rowsFetched", "rowsReturned"};
    assertThat(counts("UPDATE watched SET pay = pay * ? WHERE id = ?").getAll(items))
        .containsExactly(3L, 3L, 3L);
    assertThat(counts("CALL noted").getAll(items)).containsExactly(1L, 1500L, 1L);
    assertThat(counts("SELECT mail FROM watched WHERE id < ?").getAll(items))
        .containsExactly(1L, 2L, 2L);
    assertThat(counts("SELECT team FROM watched WHERE note = ?").getAll(items))
        .containsExactly(1L, 1500L, 1L);
  }

  @Test
  void theSettingHoldsForBatchesAndCalls() throws Exception {
    twins.run("CREATE PROCEDURE sought(n VARCHAR(30)) SELECT id FROM watched WHERE note = n");
    String update = "UPDATE watched SET team = team WHERE note = ?";
    try (Connection strict = twins.anotherEncrypted("&cipolla.wholeTables=refuse");
        PreparedStatement batch = strict.prepareStatement(update);
        PreparedStatement call = strict.prepareCall("{call sought(?)}")) {
      batch.setString(1, "secret7");
      batch.addBatch();
      call.setString(1, "secret7");
      assertThatThrownBy(batch::executeBatch).hasFieldOrPropertyWithValue("SQLState", "0A000");
      assertThatThrownBy(call::execute).hasFieldOrPropertyWithValue("SQLState", "0A000");
    }
    assertThat(counts(update).get("refusals")).isEqualTo(1L);
    assertThat(counts("CALL sought").get("refusals")).isEqualTo(1L);
  }

  @Test
  void aSettingRefusesWholeTables() throws Exception {
    try (Connection strict = twins.anotherEncrypted("&cipolla.wholeTables=refuse");
        Statement statement = strict.createStatement()) {
      assertThatThrownBy(() -> statement.execute("DELETE FROM watched WHERE note = 'secret7'"))
          .hasMessageContainingAll("all of", "watched", "watched.note: eq")
          .hasFieldOrPropertyWithValue("SQLState", "0A000");
      try (ResultSet rows =
          statement.executeQuery("SELECT id FROM watched WHERE mail = 'secret7'")) {
        assertThat(rows.next()).isTrue();
      }
    }
    assertThat(counts("DELETE FROM watched WHERE note = ?").get("refusals")).isEqualTo(1L);
    assertThat(LOGGED).anyMatch(line -> line.endsWith("DELETE FROM watched WHERE note = ?"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"active = 1", "active", "id > 0 OR active", "team IS NOT NULL", "team <> 3"})
  void aConditionThatLeavesMostRowsStillWarns(String condition) throws SQLException {
    assertThat(warning("(" + condition + ") AND note = 'x'")).contains("all of the table watched");
  }

  @ParameterizedTest
  @ValueSource(strings = {"team = 1", "id < 10", "mail = 'x'", "team IN (1, 2)"})
  void anIndexedConditionDoesNot(String condition) throws SQLException {
    assertThat(warning(condition + " AND note = 'x'")).isEmpty();
  }

  private static String warning(String condition) throws SQLException {
    try (Statement statement = twins.encrypted().createStatement()) {
      statement.executeQuery("SELECT pay FROM watched WHERE " + condition).close();
      return statement.getWarnings() == null ? "" : statement.getWarnings().getMessage();
    }
  }

  @Test
  void numbersInTheSelectListShareOnePlan() {
    twins.same("SELECT id, pay + 100, 10, pay * 1.5 AS more FROM watched WHERE id = 1");
    long before = Planner.plansMade();
    for (int i = 101; i < 120; i++) {
      twins.same(
          "SELECT id, pay + %s, %s, pay * 2.5 AS more FROM watched WHERE id = 1"
              .formatted(i, i - 90));
    }
    assertThat(Planner.plansMade()).isEqualTo(before);
    twins.same("SELECT id, pay + 1.125, 12345678901, pay * 3 AS more FROM watched WHERE id = 1");
    twins.same("SELECT pay + 7, 0 FROM watched WHERE id < 4 ORDER BY `pay + 7` DESC");
    twins.same("SELECT pay - 007, 1.50 one FROM watched WHERE id < 4 ORDER BY 1 DESC, one");
  }

  @Test
  void paillierPaysOnlyOnASlowLink() {
    long second = 1_000_000_000L;
    assertThat(LinkSpeed.pays(second, 1_000_000)).as("8 Mbit/s").isTrue();
    assertThat(LinkSpeed.pays(second, 12_500_000)).as("100 Mbit/s").isFalse();
  }
}

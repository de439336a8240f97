package dev.cipolla.jmeter.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.testkit.MySqlServer;
import dev.cipolla.testkit.TestDatabase;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class HrWorkloadTest {
  private static final Workload HR = Workload.read(Path.of("../test-plans/workloads/hr.yaml"));

  private static String h2() {
    return "jdbc:h2:mem:" + UUID.randomUUID();
  }

  private static Session generate(String url, long seed) throws SQLException {
    Connection connection = DriverManager.getConnection(url);
    HrData.generate(connection, 3000, seed, done -> {});
    return new Session(connection);
  }

  private static List<Object> employees(Session session) throws SQLException {
    List<Object> cells = new ArrayList<>();
    session.execute(
        NamedSql.parse("SELECT * FROM employees ORDER BY employee_id"),
        new Draw(Map.of()),
        (column, value) -> cells.add(value));
    return cells;
  }

  @Test
  void everyQueryTouchesRowsAndLeavesTheDataAsItWas() throws SQLException {
    String url = h2();
    try (TestDatabase mySql = MySqlServer.shared().createDatabase();
        Session first = generate(url, 1);
        Session second = generate(mySql.url(), 1)) {
      List<Object> before = employees(first);
      Feeds feeds = new Feeds();
      for (Query query : HR.queries().values()) {
        Feed feed = feeds.open(query, mySql::connect);
        boolean touched =
            AnswerCheck.verify(feed, new TreeMap<>(Map.of("h2", first, "mysql", second)));
        // The start-up queries have fixed values, which need more employees to be sure of a row.
        assertThat(touched || query.group().equals("start-up")).as(query.name()).isTrue();
      }
      assertThat(employees(first))
          .hasSize(3000 * 11)
          .isEqualTo(before)
          .isEqualTo(employees(second));
    }
  }

  @Test
  void aDifferentAnswerOrAnErrorFailsWithoutShowingValues() throws SQLException {
    String url = h2();
    try (Session plain = generate(url, 1);
        Session other = generate(h2(), 1)) {
      Map<String, Session> targets = new TreeMap<>(Map.of("a", plain, "b", other));
      Feeds feeds = new Feeds();
      Function<String, Feed> feed =
          name -> feeds.open(HR.query(name), () -> DriverManager.getConnection(url));
      Draw none = new Draw(Map.of());

      other.execute(NamedSql.parse("UPDATE employees SET hire_date = hire_date + 1"), none);
      assertThatThrownBy(() -> AnswerCheck.verify(feed.apply("Q7"), targets))
          .hasMessageStartingWith(
              "Q7 gives a different answer on b than on a: other values in the column hire_date.");
      assertThatThrownBy(() -> AnswerCheck.verify(feed.apply("Q17"), targets))
          .hasMessageContaining("Q17 gives a different answer");

      other.execute(NamedSql.parse("DROP VIEW emp_details_view"), none);
      assertThatThrownBy(() -> AnswerCheck.verify(feed.apply("Q8"), targets))
          .hasMessageStartingWith("Q8 fails on b");
    }
  }

  @Test
  void anotherSeedGivesOtherRows() throws SQLException {
    try (Session one = generate(h2(), 1);
        Session two = generate(h2(), 2)) {
      assertThat(employees(one)).isNotEqualTo(employees(two));
    }
  }
}

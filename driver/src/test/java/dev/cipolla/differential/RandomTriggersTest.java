package dev.cipolla.differential;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.testkit.OnMariaDb;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Random writes under random triggers leave the rows, keys and counts that the plain database does.
 */
@Tag(OnMariaDb.CONNECTOR_J)
class RandomTriggersTest {
  private static final int ROUNDS = Integer.getInteger("trigger.rounds", 2);

  private Random random = new Random(0);

  @ParameterizedTest
  @ValueSource(strings = {"{u: [eq], a: [order], s: []}", "{a: [eq]}"})
  void giveTheSameRows(String columns) throws SQLException {
    random = new Random(columns.hashCode());
    try (Twins twins =
        new Twins(
            "tables: {t: " + columns + ", log: {line: []}, sums: {total: []}}", "", List.of())) {
      twins.run(
          "CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, u VARCHAR(5) UNIQUE, k INT NOT NULL, a DECIMAL(5,1), s VARCHAR(12) DEFAULT 'd')",
          "CREATE TABLE log (id INT AUTO_INCREMENT PRIMARY KEY, line VARCHAR(90))",
          "CREATE TABLE sums (id INT PRIMARY KEY, total DECIMAL(12,1))",
          "INSERT INTO sums VALUES (1, 0), (2, 0), (3, 0)",
          "INSERT INTO t (u, k, a) VALUES ('a', 1, 1), ('b', 2, 2), ('c', 3, NULL), ('d', 1, 40), ('e', 2, 5), ('f', 2, 5)");
      for (int round = 0; round < ROUNDS; round++) {
        List<String> history = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
          history.add(trigger("x" + i));
          twins.run("DROP TRIGGER IF EXISTS x" + i, history.get(i));
        }
        for (int i = 0; i < 12; i++) {
          String write = write();
          for (String sql :
              List.of(
                  write,
                  "SELECT LAST_INSERT_ID()",
                  "SELECT * FROM t",
                  "SELECT * FROM log",
                  "SELECT * FROM sums")) {
            assertEquals(
                "",
                twins.difference(Probe.of(sql)),
                () -> sql + " after " + write + " under " + history);
          }
        }
      }
    }
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private String trigger(String name) {
    String time = pick("BEFORE", "AFTER");
    String event = pick("INSERT", "UPDATE", "UPDATE", "DELETE");
    String row =
        event.equals("DELETE") ? "OLD" : event.equals("INSERT") ? "NEW" : pick("OLD", "NEW");
    String logs =
        "INSERT INTO log (line) VALUES (CONCAT_WS(',', '"
            + name
            + "', ROW.id, ROW.u, ROW.a, ROW.s))";
    String changes =
        time.equals("AFTER") || event.equals("DELETE")
            ? logs
            : pick(
                "SET NEW.a = NEW.a + 1",
                "SET NEW.a = IFNULL(NEW.a, 0), NEW.s = UPPER(NEW.s)",
                "IF NEW.a > 30 THEN SET NEW.u = 'z', NEW.a = 0; END IF");
    String other =
        pick(
            logs,
            changes,
            changes,
            "UPDATE sums SET total = total * 2 % 100 + IFNULL(ROW.a, 0) WHERE id = ROW.k",
            "IF ROW.a = 13 THEN SIGNAL SQLSTATE '45000'; END IF",
            "INSERT INTO log (line) SELECT CONCAT(COUNT(*), ':', IFNULL(SUM(a), 0)) FROM t");
    return "CREATE TRIGGER %s %s %s ON t FOR EACH ROW BEGIN %s; %s; END"
        .formatted(name, time, event, pick(logs, changes), other)
        .replace("ROW.", row + ".");
  }

  private String write() {
    String ignore = pick("", "", "", "IGNORE ");
    String where =
        pick("TRUE", "a > 4", "k = 2", "u = 'a'", "a IS NULL", "s LIKE 'd%'", "id > 3")
            + " ORDER BY id";
    String set =
        pick(
            "a = a + 3",
            "a = " + amount(),
            "s = CONCAT(LEFT(s, 5), 'x'), k = k % 3 + 1",
            "u = " + key(),
            "s = DEFAULT",
            "a = a");
    String rows =
        " INTO t (u, k, a) VALUES "
            + Stream.generate(
                    () -> "(%s, %d, %s)".formatted(key(), 1 + random.nextInt(3), amount()))
                .limit(1 + random.nextInt(6))
                .collect(Collectors.joining(", "));
    return pick(
        "INSERT " + ignore + rows,
        "INSERT" + rows + " ON DUPLICATE KEY UPDATE " + pick(set, "a = a + VALUES(a)"),
        "REPLACE" + rows,
        "INSERT "
            + ignore
            + "INTO t (u, k, a) SELECT IF(id = 2, 'b', NULL), 1, total FROM sums ORDER BY id",
        "UPDATE " + ignore + "t SET " + set + " WHERE " + where + pick("", " DESC", " LIMIT 2"),
        "DELETE FROM t WHERE " + where + " LIMIT " + pick("1", "5"));
  }

  private String key() {
    return pick(
        "NULL",
        "'" + (char) ('a' + random.nextInt(6)) + "'",
        "'" + (char) ('A' + random.nextInt(20)) + "'");
  }

  private String amount() {
    return pick("NULL", "13", "1.26", "7", Integer.toString(random.nextInt(60)));
  }
}

package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.RunFailure;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Compares a query's answers on all targets with those on the first. Messages hold no values. */
public final class AnswerCheck {
  private static final int DRAWS = 5;

  private record Answer(long count, List<List<@Nullable Object>> rows) {}

  private AnswerCheck() {}

  /**
   * Runs the query with the same few sets of parameters on each target.
   *
   * @return whether it ever read or changed a row
   * @throws RunFailure on an error or a different answer
   */
  public static boolean verify(Feed feed, Map<String, Session> targets) {
    Query query = feed.query();
    String baseline = targets.keySet().iterator().next();
    SplittableRandom random = new SplittableRandom(query.name().hashCode());
    boolean anyRows = false;
    for (int i = 0; i < DRAWS; i++) {
      Draw draw = feed.draw(random);
      Answer expected = null;
      for (Map.Entry<String, Session> target : targets.entrySet()) {
        Answer answer;
        try {
          answer = answer(query, draw, target.getValue());
        } catch (SQLException e) {
          throw new RunFailure(query.name() + " fails on " + target.getKey(), e);
        }
        expected = expected == null ? answer : expected;
        anyRows |= answer.count() > 0;
        if (!answer.equals(expected)) {
          throw new RunFailure(
              query.name()
                  + " gives a different answer on "
                  + target.getKey()
                  + " than on "
                  + baseline
                  + ": "
                  + (answer.count() == expected.count()
                      ? "as many rows, but other values"
                          + (query.ordered() ? " or another order" : "")
                      : answer.count() + " rows instead of " + expected.count()));
        }
      }
    }
    return anyRows;
  }

  private static Answer answer(Query query, Draw draw, Session session) throws SQLException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    Session.Cells collector =
        (column, value) -> {
          if (column == 1) {
            rows.add(new ArrayList<>());
          }
          rows.get(rows.size() - 1).add(comparable(value));
        };
    session.executeAll(query.before(), List.of(draw));
    try {
      long count = session.execute(query.sql(), draw, collector);
      if (query.check() != null) {
        session.execute(query.check(), draw, collector);
      }
      if (!query.ordered()) {
        rows.sort(Comparator.comparing(Object::toString));
      }
      return new Answer(count, rows);
    } finally {
      session.executeAll(query.after(), List.of(draw));
    }
  }

  private static @Nullable Object comparable(@Nullable Object value) throws SQLException {
    if (value instanceof Blob blob) {
      return comparable(blob.getBytes(1, (int) blob.length()));
    }
    if (value instanceof Clob clob) {
      return clob.getSubString(1, (int) clob.length());
    }
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    return value == null ? null : value.toString();
  }
}

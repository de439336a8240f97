package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.sql.CallableStatement;
import java.sql.JDBCType;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs the steps of one request once. The session begins and ends the transaction. */
final class StepRunner {
  private final Session session;
  private final Session.Cells cells;
  private final Map<PreparedStatement, NamedSql> batches = new LinkedHashMap<>();
  private Draw draw;
  private boolean ownsDraw;
  private long rows;

  StepRunner(Session session, Draw draw, Session.Cells cells) {
    this.session = session;
    this.draw = draw;
    this.cells = cells;
  }

  /** Returns false if a step asked for a rollback. */
  boolean run(List<Step> steps) throws SQLException {
    try {
      return run(steps, "") && sendBatches();
    } finally {
      for (PreparedStatement unsent : batches.keySet()) {
        if (!unsent.isClosed()) {
          unsent.clearBatch();
        }
      }
    }
  }

  /** The rows that were read or changed. */
  long rows() {
    return rows;
  }

  /** A place names a step together with the passes of the loops around it. */
  private boolean run(List<Step> steps, String place) throws SQLException {
    for (int i = 0; i < steps.size(); i++) {
      Step step = steps.get(i);
      if (step instanceof Step.Sql statement) {
        execute(statement);
      } else if (!control(step, place + i + "/")) {
        return false;
      }
    }
    return true;
  }

  private boolean control(Step step, String place) throws SQLException {
    if (step instanceof Step.Let let) {
      own().set(let.name(), let.formula().value(draw));
      return true;
    }
    if (step instanceof Step.Choice choice) {
      Formula condition = choice.condition();
      boolean taken =
          (condition == null || condition.holds(draw)) && draw.luck(place) < choice.chance();
      return taken ? run(choice.steps(), place + "then") : run(choice.otherwise(), place + "else");
    }
    if (step instanceof Step.Repeat repeat) {
      long least = repeat.least().count(draw);
      long times = least + (long) (draw.luck(place) * (repeat.most().count(draw) - least + 1));
      for (long pass = 1; pass <= times; pass++) {
        if (!pass(pass, repeat.counter(), repeat.fresh(), repeat.steps(), place)) {
          return false;
        }
      }
      return sendBatches();
    }
    if (step instanceof Step.Http) {
      throw new UsageException(
          "This is a request to a web application. Put it below a Cipolla thread group that has an HTTP Request, as in http.jmx");
    }
    return step instanceof Step.Each each && each(each, place);
  }

  private boolean each(Step.Each each, String place) throws SQLException {
    Object whole = draw.whole(each.name());
    List<?> items;
    if (whole instanceof Draw.Result result) {
      items = result.rows();
    } else if (whole instanceof Draw.Several several) {
      items = several.items();
    } else {
      throw new UsageException(
          "each takes the name of a query's result or of a list, and "
              + each.name()
              + " is neither");
    }
    for (int i = 0; i < items.size(); i++) {
      own().set(each.name(), items.get(i));
      if (!pass(i + 1, each.counter(), each.fresh(), each.steps(), place)) {
        return false;
      }
    }
    own().set(each.name(), whole);
    return sendBatches();
  }

  private boolean pass(
      long number, @Nullable String counter, List<String> fresh, List<Step> steps, String loop)
      throws SQLException {
    String place = loop + number + ":";
    if (counter != null) {
      own().set(counter, number);
    }
    fresh.forEach(name -> own().redraw(name, place));
    return run(steps, place);
  }

  private void execute(Step.Sql step) throws SQLException {
    PreparedStatement statement = bound(step);
    if (step.batch()) {
      statement.addBatch();
      batches.put(statement, step.sql());
      return;
    }
    String name = step.as();
    long count = 0;
    if (statement.execute()) {
      List<Source.Row> kept = name == null ? null : new ArrayList<>();
      count = read(statement, kept);
      // A procedure may return several results.
      String jdbc = step.sql().jdbc();
      boolean call = jdbc.regionMatches(true, 0, "call", 0, 4) || jdbc.startsWith("{");
      while (call && statement.getMoreResults()) {
        count += read(statement, null);
      }
      if (name != null && kept != null) {
        own().set(name, new Draw.Result(name, kept, step.pick().among(kept.size())));
      }
    } else {
      count = Math.max(0, statement.getUpdateCount());
      if (name != null) {
        own().set(name, written(statement, form(step), count));
      }
    }
    if (!step.out().isEmpty()) {
      takeOutValues(step, (CallableStatement) statement);
    }
    rows += count;
    cells.finished(step.sql(), count);
  }

  private PreparedStatement bound(Step.Sql step) throws SQLException {
    List<Reference> references = step.sql().references();
    List<@Nullable Object> values = new ArrayList<>(references.size());
    boolean lists = false;
    for (Reference reference : references) {
      Object value = isOnlyOut(step, reference) ? null : draw.get(reference);
      lists |= value instanceof List;
      values.add(value);
    }
    PreparedStatement statement =
        session.prepared(
            lists ? step.sql().jdbcFor(values) : step.sql().jdbc(), form(step), batches.keySet());
    int index = 1;
    for (int i = 0; i < values.size(); i++) {
      JDBCType out = step.out().get(references.get(i).source());
      if (out != null) {
        ((CallableStatement) statement).registerOutParameter(index, out.getVendorTypeNumber());
      }
      if (values.get(i) instanceof List<?> items) {
        for (Object item : items) {
          statement.setObject(index++, item);
        }
      } else if (isOnlyOut(step, references.get(i))) {
        index++;
      } else {
        statement.setObject(index++, values.get(i));
      }
    }
    return statement;
  }

  /** An OUT parameter that is also one of the query's parameters is INOUT. */
  private boolean isOnlyOut(Step.Sql step, Reference reference) {
    return step.out().containsKey(reference.source()) && !draw.isDrawn(reference.source());
  }

  private static Session.Form form(Step.Sql step) {
    if (!step.out().isEmpty()) {
      return Session.Form.CALLABLE;
    }
    boolean keys = step.as() != null && step.sql().jdbc().regionMatches(true, 0, "insert", 0, 6);
    return keys ? Session.Form.WITH_KEYS : Session.Form.PLAIN;
  }

  private void takeOutValues(Step.Sql step, CallableStatement call) throws SQLException {
    List<Reference> references = step.sql().references();
    for (int i = 0; i < references.size(); i++) {
      String name = references.get(i).source();
      if (step.out().containsKey(name)) {
        Object value = call.getObject(i + 1);
        cells.columns(List.of(name));
        cells.accept(1, value);
        own().set(name, value);
      }
    }
  }

  private static Source.Row written(Statement statement, Session.Form form, long count)
      throws SQLException {
    Map<String, @Nullable Object> facts = new LinkedHashMap<>();
    facts.put("count", count);
    if (form == Session.Form.WITH_KEYS) {
      try (ResultSet keys = statement.getGeneratedKeys()) {
        facts.put("key", keys.next() ? keys.getObject(1) : null);
      }
    }
    return new Source.Row(facts);
  }

  private long read(Statement statement, @Nullable List<Source.Row> kept) throws SQLException {
    long count = 0;
    try (ResultSet result = statement.getResultSet()) {
      ResultSetMetaData columns = result.getMetaData();
      int width = columns.getColumnCount();
      List<String> labels = new ArrayList<>();
      for (int column = 1;
          column <= width && (kept != null || cells != Session.Cells.NONE);
          column++) {
        labels.add(columns.getColumnLabel(column).toLowerCase(Locale.ROOT));
      }
      cells.columns(labels);
      for (; result.next(); count++) {
        Map<String, @Nullable Object> row = kept == null ? null : new LinkedHashMap<>();
        for (int column = 1; column <= width; column++) {
          Object value = result.getObject(column);
          cells.accept(column, value);
          if (row != null) {
            row.put(labels.get(column - 1), value);
          }
        }
        if (kept != null && row != null) {
          kept.add(new Source.Row(row));
        }
      }
    }
    return count;
  }

  private boolean sendBatches() throws SQLException {
    for (Map.Entry<PreparedStatement, NamedSql> batch : batches.entrySet()) {
      // Drivers that rewrite a batch give no count for its rows.
      int sent = batch.getKey().executeBatch().length;
      rows += sent;
      cells.finished(batch.getValue(), sent);
    }
    batches.clear();
    return true;
  }

  /** A single statement sets nothing, and is spared the copy. */
  private Draw own() {
    if (!ownsDraw) {
      draw = draw.forOneRun();
      ownsDraw = true;
    }
    return draw;
  }
}

package dev.cipolla.eval;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Syntax;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/**
 * Has a database and the evaluator compute the same thing for each row of a {@link Table}, and
 * notes where value, text, class or error differ. A statement is an expression, {@code column :=
 * expression} for a write, or {@code column @ constant} to check {@link Semantics#locate}.
 */
abstract class Differential {
  private static final String REFUSED = "refused";
  private static final String SOME_ROWS = "some rows of ";

  final Connection connection;
  final Table table;
  final Semantics semantics;
  final Syntax syntax;
  boolean strict = true;

  /** Whether expressions are read through a temporary table. */
  boolean materialised;

  private final List<String> differences = new ArrayList<>();
  private final Set<String> refused = new TreeSet<>();

  private interface Answer {
    String get() throws SQLException;
  }

  Differential(Connection connection, Table table, Semantics semantics, Syntax syntax) {
    this.connection = connection;
    this.table = table;
    this.semantics = semantics;
    this.syntax = syntax;
  }

  /** What the database gave. */
  abstract String show(ResultSet rows) throws SQLException;

  /** The same for a value of ours. */
  abstract String show(Object value, SqlType type);

  SQLException translate(SQLException ours) {
    return ours;
  }

  /**
   * Checks a script. A refusal is no agreement, so the resource {@code refusals} must list exactly
   * the statements that are refused, as templates of the script.
   */
  void check(Script script, int draws, String refusals) throws SQLException {
    for (String template : script.templates()) {
      Random random = new Random(Long.getLong("seed", 1));
      List<String> statements =
          draws == 0
              ? script.expand(template)
              : IntStream.range(0, draws).mapToObj(i -> script.draw(template, random, 3)).toList();
      List<String> found = new ArrayList<>();
      for (String statement : statements) {
        difference(statement).ifPresent(text -> found.add(statement + "   " + text));
      }
      found.sort(Comparator.comparing(text -> draws == 0 ? text.hashCode() : text.length()));
      found.stream()
          .limit(Integer.getInteger("shown", 6))
          .forEach(
              text ->
                  differences.add(
                      "[" + found.size() + "] " + text.substring(0, Math.min(330, text.length()))));
    }
    assertEquals("", String.join("\n", differences));

    if (draws > 0 && (System.getProperty("seed") != null || System.getProperty("draws") != null)) {
      // The list is that of the usual draws.
      return;
    }
    Set<String> listed = new TreeSet<>();
    Script.lines(refusals).forEach(template -> listed.addAll(script.expand(template)));
    assertEquals(
        List.of(),
        refused.stream().filter(statement -> !listed.contains(statement)).toList(),
        "not in " + refusals);
    assertEquals(
        List.of(),
        listed.stream().filter(statement -> !refused.contains(statement)).toList(),
        "not refused, but in " + refusals);
  }

  private Optional<String> difference(String statement) throws SQLException {
    String[] sides = statement.split(" := | @ ");
    Expr expr = Parser.expression(sides[sides.length - 1], syntax);
    int column = table.names().indexOf(sides[0]);
    List<String> ours = new ArrayList<>();
    List<String> theirs = new ArrayList<>();
    boolean oneRow =
        statement.matches(
                ".*\\b(SUM|AVG|MIN|MAX|COUNT|STD\\w*|VAR\\w*|BIT_(AND|X?OR)|GROUP_CONCAT|JSON_\\w+AGG)\\(.*")
            || expr instanceof Expr.Literal && statement.contains(" := ");
    List<Object[]> rows = oneRow ? table.rows().subList(0, 1) : table.rows();
    for (Object[] row : rows) {
      ours.add(
          attempt(
              () ->
                  statement.contains(" @ ")
                      ? locate(column, expr, row)
                      : evaluate(sides.length == 1 ? -1 : column, expr, row),
              true));
    }
    if (ours.subList(0, Math.max(1, ours.size() - 1)).stream().allMatch(REFUSED::equals)) {
      refused.add(statement);
      return Optional.empty();
    } else if (statement.contains(" := ")) {
      for (int id = 0; id < rows.size(); id++) {
        String source =
            expr instanceof Expr.Literal
                ? "VALUES (" + sides[1] + ")"
                : "SELECT " + sides[1] + " FROM t WHERE id + 0 = " + id;
        theirs.add(attempt(() -> store(sides[0], source), false));
      }
    } else {
      String sql =
          sides.length == 1
              ? statement
              : "CASE WHEN %1$s < %2$s THEN -1 WHEN %1$s = %2$s THEN 0 WHEN %1$s > %2$s THEN 1 END"
                  .formatted(sides[0], sides[1]);
      theirs = select(sql, rows.size());
    }
    for (int i = 0; i < ours.size(); i++) {
      String want =
          statement.contains(" @ ") ? theirs.get(i).replaceFirst(":.*", "") : theirs.get(i);
      // The server evaluates constants first, so it reports their errors next to a NULL too.
      boolean failsEarly =
          ours.get(i).equals("NULL")
              && want.startsWith("error")
              && ours.contains(want)
              && theirs.stream().allMatch(want::equals);
      if (ours.get(i).equals(REFUSED)) {
        refused.add(SOME_ROWS + statement);
      } else if (!ours.get(i).equals(want) && !failsEarly) {
        return Optional.of("row " + i + " want " + want + " got " + ours.get(i));
      }
    }
    return Optional.empty();
  }

  private String evaluate(int column, Expr expr, Object[] row) throws SQLException {
    Compiled compiled = Compiled.of(expr, table, semantics);
    SqlType type = compiled.type();
    Conversion last = semantics.show(type);
    if (column >= 0) {
      type = table.types().get(column);
      last = semantics.assign(compiled.type(), type, "c");
    } else if (materialised) {
      type = semantics.materialised(type);
      last = semantics.convert(compiled.type(), type);
    }
    Run run = new Run(column >= 0 && strict);
    Object value = last.apply(compiled.evaluator().evaluate(index -> row[index], run), run);
    return value == null ? "NULL" : show(value, type);
  }

  /** The sign of a row's value against the located constant. */
  @SuppressWarnings("unchecked")
  private String locate(int column, Expr expr, Object[] row) throws SQLException {
    Compiled constant = Compiled.of(expr, table, semantics);
    SqlType type = table.types().get(column);
    Run run = new Run(false);
    Position position =
        semantics
            .locate(type, type, constant.type(), true)
            .orElseThrow(Unknown::operands)
            .locate(constant.evaluator().evaluate(null, run), run);
    if (row[column] == null || position instanceof Position.Unknown) {
      return "NULL";
    } else if (position instanceof Position.BeforeAll) {
      return "1";
    }
    Keys keys = semantics.keys(type);
    Object bound =
        position instanceof Position.At at ? at.value() : ((Position.After) position).value();
    int sign =
        Integer.signum(
            ((Comparable<Object>) keys.of(row[column], run)).compareTo(keys.of(bound, run)));
    return Integer.toString(sign == 0 && position instanceof Position.After ? -1 : sign);
  }

  private List<String> select(String expression, int count) {
    try {
      return query(
          materialised
              ? "SELECT " + expression + " x, id + 0 n FROM t GROUP BY x, n ORDER BY n"
              : "SELECT " + expression + " FROM t" + (count > 1 ? " ORDER BY id" : ""));
    } catch (SQLException inSomeRow) {
      return IntStream.range(0, count)
          .mapToObj(
              id ->
                  attempt(
                      () ->
                          query(
                                  "SELECT "
                                      + expression
                                      + " FROM t"
                                      + (count > 1 ? " WHERE id + 0 = " + id : ""))
                              .get(0),
                      false))
          .toList();
    }
  }

  private String store(String column, String source) throws SQLException {
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("INSERT INTO w (" + column + ") " + source);
      return query("SELECT " + column + " FROM w").get(0);
    } finally {
      connection.rollback();
    }
  }

  private List<String> query(String sql) throws SQLException {
    List<String> cells = new ArrayList<>();
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      ResultSet rows = statement.executeQuery(sql);
      while (rows.next()) {
        cells.add(show(rows));
      }
    }
    return cells;
  }

  private String attempt(Answer answer, boolean ours) {
    try {
      return answer.get();
    } catch (SQLException e) {
      SQLException error = ours ? translate(e) : e;
      return ours && Errors.REFUSED.equals(e.getSQLState())
          ? REFUSED
          : "error " + error.getSQLState() + " " + error.getErrorCode();
    } catch (RuntimeException e) {
      return e + " at " + e.getStackTrace()[0];
    }
  }
}

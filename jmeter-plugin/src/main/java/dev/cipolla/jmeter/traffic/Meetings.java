package dev.cipolla.jmeter.traffic;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import net.sf.jsqlparser.expression.BinaryExpression;
import net.sf.jsqlparser.expression.CastExpression;
import net.sf.jsqlparser.expression.Expression;
import net.sf.jsqlparser.expression.Function;
import net.sf.jsqlparser.expression.JdbcNamedParameter;
import net.sf.jsqlparser.expression.Parenthesis;
import net.sf.jsqlparser.expression.operators.relational.Between;
import net.sf.jsqlparser.expression.operators.relational.ComparisonOperator;
import net.sf.jsqlparser.expression.operators.relational.ExpressionList;
import net.sf.jsqlparser.expression.operators.relational.FullTextSearch;
import net.sf.jsqlparser.expression.operators.relational.InExpression;
import net.sf.jsqlparser.expression.operators.relational.LikeExpression;
import net.sf.jsqlparser.parser.CCJSqlParserUtil;
import net.sf.jsqlparser.parser.ParseException;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.Statement;
import net.sf.jsqlparser.statement.insert.Insert;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.update.Update;
import net.sf.jsqlparser.statement.update.UpdateSet;
import net.sf.jsqlparser.util.TablesNamesFinder;
import org.jspecify.annotations.Nullable;

/** Finds the column that each value of a statement meets, with JSqlParser. */
final class Meetings extends TablesNamesFinder {
  /** What the parser rejects, and what says nothing about values. */
  private static final Pattern LOCKING =
      Pattern.compile(
          "(?i) (LOCK IN SHARE MODE|FOR (UPDATE|SHARE)( OF [\\w`, ]+?)?( NOWAIT| SKIP LOCKED)?)(?=\\)|$)");

  private final Schema schema;
  private final List<Pending> pending = new ArrayList<>();
  private final List<Table> tables = new ArrayList<>();
  private Scope scope = new Scope(null, new ArrayList<>());

  /** How a value meets its column. */
  enum Role {
    EQUAL,
    LOW,
    HIGH,
    LIKE,
    INSERTED,
    ASSIGNED
  }

  /**
   * What a value is for.
   *
   * @param function applied to the column first, as in LOWER(name) = ?; or empty
   */
  record Use(Role role, Schema.Column column, String function) {}

  /**
   * What is known about a shape.
   *
   * @param problem why it cannot be part of the workload, or empty
   * @param uses by the value's place; a value that meets no column has none
   */
  record Reading(String problem, List<String> tables, Map<Integer, Use> uses) {}

  private record Scope(@Nullable Scope outer, List<Table> tables) {}

  /** Columns are looked up at the end, because a select list comes before its tables. */
  private record Pending(int place, Role role, Column column, String function, Scope scope) {}

  private Meetings(Schema schema) {
    this.schema = schema;
  }

  static Reading read(Masked statement, Schema schema) {
    if (statement.key().startsWith("call ")) {
      return new Reading(
          statement.key().matches("call \\S+ \\. .*") ? "names another database" : "",
          List.of(statement.key().split(" ")[1]),
          Map.of());
    }
    Meetings meetings = new Meetings(schema);
    Set<String> named;
    try {
      String sql =
          LOCKING
              .matcher(statement.sql())
              .replaceAll("")
              .replaceFirst("(?i)^REPLACE( INTO)? ", "INSERT INTO ");
      // Its complex mode takes exponential time on nested brackets.
      boolean complex = CCJSqlParserUtil.getNestingDepth(sql) <= 4;
      Statement tree = CCJSqlParserUtil.newParser(sql).withAllowComplexParsing(complex).Statement();
      named = meetings.getTables(tree);
    } catch (ParseException | RuntimeException e) {
      return new Reading("cannot be parsed", List.of(), Map.of());
    }
    if (named.stream().anyMatch(table -> !schema.has(table) && !table.equalsIgnoreCase("dual"))) {
      return new Reading(
          "names a table that " + schema.database() + " does not have", List.of(), Map.of());
    }
    Map<Integer, Use> uses = new HashMap<>();
    meetings.pending.forEach(
        each ->
            meetings
                .find(each.column(), each.scope())
                .ifPresent(
                    column ->
                        uses.put(each.place(), new Use(each.role(), column, each.function()))));
    return new Reading(
        "",
        meetings.tables.stream()
            .map(Table::getName)
            .filter(schema::has)
            .map(Lexer::unquoted)
            .distinct()
            .toList(),
        uses);
  }

  @Override
  public void visit(Table table) {
    scope.tables().add(table);
    tables.add(table);
    super.visit(table);
  }

  @Override
  public void visit(PlainSelect select) {
    Scope outer = scope;
    scope = new Scope(outer, new ArrayList<>());
    super.visit(select);
    scope = outer;
  }

  @Override
  public void visit(Insert insert) {
    super.visit(insert);
    if (insert.getSelect() instanceof Values values) {
      List<Column> columns =
          insert.getColumns() != null
              ? insert.getColumns()
              : schema.columns(insert.getTable().getName()).keySet().stream()
                  .map(Column::new)
                  .toList();
      pair(columns, values.getExpressions(), Role.INSERTED);
    }
    assign(insert.getSetUpdateSets(), Role.INSERTED);
    assign(insert.getDuplicateUpdateSets(), Role.ASSIGNED);
  }

  @Override
  public void visit(Update update) {
    super.visit(update);
    assign(update.getUpdateSets(), Role.ASSIGNED);
  }

  @Override
  public void visitBinaryExpression(BinaryExpression both) {
    if (both instanceof LikeExpression) {
      meet(both.getLeftExpression(), both.getRightExpression(), Role.LIKE);
    } else if (both instanceof ComparisonOperator) {
      String sign = both.getStringExpression();
      boolean above = sign.matches(">=?");
      boolean below = sign.matches("<=?");
      meet(
          both.getLeftExpression(),
          both.getRightExpression(),
          above ? Role.LOW : below ? Role.HIGH : Role.EQUAL);
      meet(
          both.getRightExpression(),
          both.getLeftExpression(),
          above ? Role.HIGH : below ? Role.LOW : Role.EQUAL);
    }
    super.visitBinaryExpression(both);
  }

  @Override
  public void visit(Between between) {
    meet(between.getLeftExpression(), between.getBetweenExpressionStart(), Role.LOW);
    meet(between.getLeftExpression(), between.getBetweenExpressionEnd(), Role.HIGH);
    super.visit(between);
  }

  @Override
  public void visit(InExpression in) {
    Expression right = in.getRightExpression();
    for (Expression item : right instanceof ExpressionList<?> items ? items : List.of(right)) {
      meet(in.getLeftExpression(), item, Role.EQUAL);
    }
    super.visit(in);
  }

  @Override
  public void visit(FullTextSearch search) {
    meet(search.getMatchColumns().get(0), search.getAgainstValue(), Role.EQUAL);
  }

  private void assign(@Nullable List<UpdateSet> sets, Role role) {
    for (UpdateSet set : sets == null ? List.<UpdateSet>of() : sets) {
      pair(set.getColumns(), set.getValues(), role);
      set.getValues().accept(this);
    }
  }

  private void pair(
      List<? extends Expression> columns, List<? extends Expression> values, Role role) {
    for (int i = 0; i < Math.min(columns.size(), values.size()); i++) {
      meet(columns.get(i), values.get(i), role);
    }
  }

  private void meet(Expression side, Expression value, Role role) {
    if (side instanceof ExpressionList<?> columns && value instanceof ExpressionList<?> values) {
      pair(columns, values, role);
    } else if (value instanceof Parenthesis inner) {
      meet(side, inner.getExpression(), role);
    } else if (value instanceof CastExpression cast) {
      meet(side, cast.getLeftExpression(), role);
    } else if (value instanceof Function call
        && call.getParameters() != null
        && call.getName().matches("(?i)lower|upper|trim|concat|coalesce|ifnull|date")) {
      call.getParameters()
          .forEach(argument -> meet(side, argument, role == Role.LIKE ? Role.EQUAL : role));
    } else if (value instanceof JdbcNamedParameter parameter) {
      int place = Integer.parseInt(parameter.getName().substring(1));
      if (side instanceof Column column) {
        pending.add(new Pending(place, role, column, "", scope));
      } else if (side instanceof Function call
          && call.getParameters() != null
          && call.getParameters().size() == 1
          && call.getParameters().get(0) instanceof Column column
          && !call.getName().equalsIgnoreCase("count")) {
        pending.add(
            new Pending(
                place,
                role,
                column,
                call.getName().matches("(?i)sum|avg|min|max") ? "" : call.getName(),
                scope));
      }
    }
  }

  private Optional<Schema.Column> find(Column column, Scope from) {
    String qualifier =
        column.getTable() == null || column.getTable().getName() == null
            ? ""
            : Lexer.unquoted(column.getTable().getName());
    String name = Lexer.unquoted(column.getColumnName());
    for (Scope at = from; at != null; at = at.outer()) {
      for (Table table : at.tables()) {
        boolean meant =
            qualifier.isEmpty()
                || qualifier.equals(
                    Lexer.unquoted(
                        table.getAlias() == null ? table.getName() : table.getAlias().getName()));
        if (meant && schema.columns(table.getName()).containsKey(name)) {
          return Optional.ofNullable(schema.columns(table.getName()).get(name));
        }
      }
    }
    // A derived table's column usually keeps the name that it has inside.
    return tables.stream()
        .map(table -> schema.columns(table.getName()).get(name))
        .filter(Objects::nonNull)
        .findFirst();
  }
}

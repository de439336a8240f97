package dev.cipolla.ddl;

import dev.cipolla.dialect.Listings;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.plan.CorrectedView;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement that reads system views and no protected table. The server runs it with corrected
 * views written in, unless it needs cells that the server must not see; then it is planned.
 */
public final class SystemQuery {
  private static final Set<String> READING =
      Set.of("SELECT", "INSERT", "REPLACE", "UPDATE", "DELETE", "SET", "DO");

  /** These name a system view without reading it now. */
  private static final Set<String> ABOUT_OBJECTS =
      Set.of(
          "CREATE",
          "ALTER",
          "DROP",
          "SHOW",
          "DESC",
          "DESCRIBE",
          "EXPLAIN",
          "ANALYZE",
          "GRANT",
          "REVOKE");

  private final DdlContext ddl;
  private final Shape shape;
  private final List<Value> parameters;
  private final Map<String, Optional<CorrectedView>> views = new HashMap<>();

  private SystemQuery(Runner runner, Shape shape, List<Value> parameters) {
    this.parameters = parameters;
    this.ddl = new DdlContext(runner, () -> runner.store().current().schema(), false);
    this.shape = shape;
  }

  /** Whether the statement runs a query that names a view which needs correcting. */
  public static boolean takes(Shape shape) {
    return !ABOUT_OBJECTS.contains(shape.verb())
        && shape.words().contains(SystemView.DATABASE)
        && !named(shape.tokens()).isEmpty();
  }

  /** The views that the tokens name. */
  static List<SystemView> named(Tokens tokens) {
    List<SystemView> found = new ArrayList<>();
    for (int i = 0;
        tokens.syntax().has(Feature.SHOW_STATEMENTS) && tokens.get(i).kind() != Token.Kind.END;
        i++) {
      if (isQualifier(tokens, i)) {
        SystemView.Part.named(tokens.get(i + 2).text()).ifPresent(part -> found.add(part.view()));
      }
    }
    return found;
  }

  private static boolean isQualifier(Tokens tokens, int at) {
    return tokens.get(at).isName()
        && tokens.get(at).text().equalsIgnoreCase(SystemView.DATABASE)
        && tokens.get(at + 1).is(".")
        && tokens.get(at + 2).isName();
  }

  public static Result run(Runner runner, Shape shape, List<Value> parameters, Control control)
      throws SQLException {
    if (!READING.contains(shape.verb())) {
      throw Errors.refusal(
          shape.verb()
              + " with a query on information_schema, which would show it the physical tables",
          "Run that query by itself, or put it into a procedure.");
    }
    if (runner.environment().modes().contains("SQL_SELECT_LIMIT")) {
      throw Errors.refusal(
          "to read definitions under sql_select_limit, which would cut short what it reads",
          "Set it to DEFAULT, and use LIMIT or Statement.setMaxRows.");
    }
    runner.store().refresh(runner.raw());
    SystemQuery query = new SystemQuery(runner, shape, parameters);
    String sql = query.corrected();
    Result result =
        sql != null ? runner.send(sql, parameters, control).get(0) : query.plan(control);
    return result instanceof Result.Rows rows
        ? new Result.Rows(query.relabel(rows.columns()), rows.cursor())
        : result;
  }

  /** The columns of a query on system views, which is not run; none for any other statement. */
  public static List<ResultColumn> describe(Runner runner, String sql, List<Value> parameters)
      throws SQLException {
    Shape shape = Shape.split(sql, runner.environment().syntax()).get(0);
    if (!shape.verb().equals("SELECT") || !takes(shape)) {
      return List.of();
    }
    SystemQuery query = new SystemQuery(runner, shape, parameters);
    return query.relabel(runner.describe(shape.parse(), query.values(), Set.of()).columns());
  }

  /** Null if the statement needs cells that the server must not see. */
  private @Nullable String corrected() throws SQLException {
    Tokens tokens = shape.tokens();
    boolean wholeRows = usesWholeRows(tokens);
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    for (; !tokens.atEnd(); tokens.next()) {
      int at = tokens.position();
      CorrectedView view = isQualifier(tokens, at) ? view(tokens.peek(2).text(), wholeRows) : null;
      if (view == null) {
        continue;
      } else if (!view.withheld().isEmpty()) {
        return null;
      }
      sql.append(tokens.source(copied, at)).append(' ');
      tokens.seek(at + 3);
      if (!tokens.at(".")) {
        sql.append(wholeRows ? visibleColumns(view) : view.sql()).append(' ');
      }
      if (!tokens.at("AS") && !tokens.atIdentifier()) {
        // The server takes the name of a system view in any case.
        sql.append(ddl.dialect.quote(view.table().name())).append(tokens.at(".") ? "" : " ");
      }
      copied = at + 3;
      tokens.seek(at + 2);
    }
    return qualifiersInUpperCase(sql.append(tokens.source(copied, tokens.position())).toString());
  }

  /** A derived table's alias is matched by case, though the name that it replaces is not. */
  private String qualifiersInUpperCase(String sql) throws SQLException {
    StringBuilder text = new StringBuilder(sql);
    for (Tokens tokens = Tokens.of(sql, shape.syntax()); !tokens.atEnd(); ) {
      Token token = tokens.next();
      String name = token.text().toUpperCase(Locale.ROOT);
      if (token.isName() && tokens.at(".") && views.containsKey(name) && !isAlias(token.text())) {
        text.replace(
            token.start(),
            token.end(),
            sql.substring(token.start(), token.end()).toUpperCase(Locale.ROOT));
      }
    }
    return text.toString();
  }

  private boolean isAlias(String name) {
    for (Tokens tokens = shape.tokens(); !tokens.atEnd(); ) {
      if (tokens.next().text().equals(name) && !tokens.peek(-2).is(".") && !tokens.at(".")) {
        return true;
      }
    }
    return false;
  }

  private String visibleColumns(CorrectedView view) {
    return view.table().columns().stream()
        .filter(column -> !column.invisible())
        .map(column -> ddl.dialect.quote(column.name()))
        .collect(Collectors.joining(", ", "(SELECT ", " FROM " + view.sql() + " corrected)"));
  }

  private @Nullable CorrectedView view(String written, boolean wholeRows) throws SQLException {
    String name = written.contains(":") ? written : written.toUpperCase(Locale.ROOT);
    if (!views.containsKey(name)) {
      views.put(
          name,
          SystemViews.correct(
              ddl,
              name,
              column ->
                  (wholeRows && !Names.isReserved(column))
                      || shape.words().contains(column.toLowerCase(Locale.ROOT)),
              onlyTable()));
    }
    return views.getOrDefault(name, Optional.empty()).orElse(null);
  }

  /** The table that a simple query asks about, which spares it the rows of all others. */
  private @Nullable String onlyTable() throws SQLException {
    Query.Select select = named(shape.tokens()).size() == 1 ? readingSelect() : null;
    if (select == null
        || !(select.from() instanceof From.Named from)
        || !SystemView.DATABASE.equalsIgnoreCase(from.database())
        || SystemView.Part.named(from.name()).isEmpty()) {
      return null;
    }
    String asked = askedTable(select.where());
    // The server may take another spelling for the same name.
    boolean exact =
        asked != null
            && asked.matches("\\w+")
            && Stream.concat(
                    ddl.schema().tables().stream().map(Table::name),
                    ddl.schema().views().stream().map(View::name))
                .allMatch(
                    name ->
                        name.equals(asked)
                            || (name.matches("\\w+") && !name.equalsIgnoreCase(asked)));
    return exact ? asked : null;
  }

  /** The last SELECT that starts before the system view's name, as in SET @n = (SELECT ...). */
  private Query.@Nullable Select readingSelect() throws SQLException {
    if (shape.placeholders() > 0) {
      return firstSelect();
    }
    Tokens tokens = shape.tokens();
    int start = 0;
    for (int at = 0; !isQualifier(tokens, at); at++) {
      start = tokens.get(at).is("SELECT") ? at : start;
    }
    tokens.seek(start);
    try {
      return Parser.statement(tokens, new ArrayList<>()) instanceof Statement.Select query
              && query.query().body() instanceof Query.Select select
          ? select
          : null;
    } catch (SQLFeatureNotSupportedException onlyTheServerReadsIt) {
      return null;
    }
  }

  private @Nullable String askedTable(@Nullable Expr condition) {
    if (!(condition instanceof Expr.Call call)) {
      return null;
    } else if (call.name().equals(Op.AND)) {
      return call.arguments().stream()
          .map(this::askedTable)
          .filter(Objects::nonNull)
          .findFirst()
          .orElse(null);
    } else if (!call.name().equals(Op.EQ)
        || !(call.arguments().get(0) instanceof Expr.Name name)
        || !name.parts().get(name.parts().size() - 1).equalsIgnoreCase("table_name")) {
      return null;
    }
    Expr other = call.arguments().get(1);
    Value value =
        other instanceof Expr.Parameter parameter
            ? shape.values(parameters).get(parameter.index())
            : other instanceof Expr.Literal literal ? literal.value() : Value.NULL;
    return value.content() instanceof String text ? text : null;
  }

  private static boolean usesWholeRows(Tokens tokens) {
    for (int i = 0; tokens.get(i).kind() != Token.Kind.END; i++) {
      Token before = tokens.get(i - 1);
      boolean star =
          tokens.get(i).is("*")
              && Stream.of("SELECT", "DISTINCT", "ALL", ",", ".").anyMatch(before::is)
              && !tokens.get(i - 3).is("EXISTS");
      if (star || tokens.get(i).is("NATURAL") || tokens.get(i).is("TABLE")) {
        return true;
      }
    }
    return false;
  }

  private Result plan(Control control) throws SQLException {
    if (shape.verb().equals("SET") || shape.verb().equals("DO")) {
      throw Errors.refusal(
          shape.verb() + " with the defaults, members or texts of protected definitions",
          "Read them with SELECT.");
    }
    return ddl.runner.run(shape.parse(), values(), Set.of(), control);
  }

  private Map<String, Value> values() {
    Map<String, Value> values = new LinkedHashMap<>();
    shape.values(parameters).forEach(value -> values.put("parameter " + values.size(), value));
    return values;
  }

  /** Gives the columns the labels that the statement would have had as it was written. */
  private List<ResultColumn> relabel(List<ResultColumn> found) throws SQLException {
    Query.Select select = firstSelect();
    if (select == null) {
      return found;
    }
    Listings listings = ddl.schemas.listings().orElseThrow();
    List<ResultColumn> columns = new ArrayList<>(found);
    int position = 0;
    for (Query.Item item : select.items()) {
      if (!(item instanceof Query.Single single)) {
        position += columns.size() - select.items().size() + 1;
        continue;
      } else if (position < columns.size() && !single.aliased()) {
        ResultColumn column = columns.get(position);
        String label =
            !(single.expr() instanceof Expr.Name name)
                ? labelAsWritten(single, position)
                : isSystemColumn(select.from(), name.parts())
                    ? listings.systemLabel(name.parts().get(name.parts().size() - 1))
                    : column.label();
        columns.set(
            position,
            new ResultColumn(
                label, column.type(), column.nullable(), column.origin(), column.secret()));
      }
      position++;
    }
    return columns;
  }

  /** The tree has a placeholder for a number. */
  private String labelAsWritten(Query.Single item, int position) {
    return shape.selectConstants().stream()
        .filter(constant -> constant.position() == position)
        .flatMap(constant -> Stream.ofNullable(constant.label()))
        .findFirst()
        .orElse(item.label());
  }

  private Query.@Nullable Select firstSelect() throws SQLException {
    Statement statement;
    try {
      statement = shape.parse();
    } catch (SQLFeatureNotSupportedException onlyTheServerReadsIt) {
      return null;
    }
    Query.Body body = statement instanceof Statement.Select select ? select.query().body() : null;
    while (body != null && !(body instanceof Query.Select)) {
      body =
          body instanceof Query.SetOperation set
              ? set.left()
              : ((Query.Nested) body).query().body();
    }
    return body instanceof Query.Select select
            && select.items().stream().filter(Query.Star.class::isInstance).count() < 2
        ? select
        : null;
  }

  private boolean isSystemColumn(@Nullable From from, List<String> name) throws SQLException {
    if (from instanceof From.Join join) {
      return isSystemColumn(join.left(), name) || isSystemColumn(join.right(), name);
    }
    if (!(from instanceof From.Named table)
        || !SystemView.DATABASE.equalsIgnoreCase(table.database())
        || (name.size() > 1 && !name.get(name.size() - 2).equalsIgnoreCase(table.exposedName()))) {
      return false;
    }
    SystemView.Part part = SystemView.Part.named(table.name()).orElse(null);
    List<Column> columns =
        part == null
            ? List.of()
            : ddl.schemas
                .listings()
                .orElseThrow()
                .systemViews()
                .columns(ddl.raw, part.view(), ddl.schemas);
    return columns.stream().anyMatch(column -> column.isNamed(name.get(name.size() - 1)));
  }
}

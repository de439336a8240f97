package dev.cipolla.ddl;

import dev.cipolla.change.Workbench;
import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.QueryTrait;
import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Result;
import dev.cipolla.plan.ResultColumn;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Job;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Views. One that reads a protected table lives in the catalog, and the server never sees it. */
final class Views {
  private Views() {}

  static Result create(Request request, boolean replaces, boolean alters) throws SQLException {
    DdlContext ddl = request.ddl;
    Tokens tokens = request.tokens;
    boolean ifAbsent = tokens.accept("IF", "NOT", "EXISTS");
    String name = ddl.tableName(tokens);
    int start = tokens.position();
    String body = SqlText.until(tokens);
    tokens.seek(start);
    boolean isProtected = readsProtected(ddl, body);
    requireSources(ddl, body);
    if (tokens.accept("RENAME", "TO")) {
      requireUnprotectedName(ddl, ddl.tableName(tokens));
      tokens.seek(start);
    } else if (!isProtected) {
      requireUnprotectedName(ddl, name);
    }
    if (!isProtected && ddl.schema().view(name).isEmpty()) {
      return request.forward();
    } else if (name.contains(".")) {
      throw Errors.refusal(
          "a view over protected tables in another database", "Create it in this one.");
    }
    DdlContext.requireUnreserved(name);
    return request.change(
        bench -> {
          Optional<View> old = bench.schema().view(name);
          boolean onServer = ddl.find(name).isPresent();
          if ((old.isPresent() || onServer) && ifAbsent) {
            return request.note(DdlContext.taken(name));
          } else if ((old.isPresent() || onServer) && !replaces && !alters) {
            throw DdlContext.taken(name);
          } else if (onServer
              && ddl.schemas.names(ddl.raw, true).stream().noneMatch(name::equalsIgnoreCase)) {
            throw notAView(name);
          } else if (alters && old.isEmpty() && !onServer) {
            throw ddl.missing(name);
          }
          View view =
              isProtected ? design(ddl, bench.schema().withView(name, null), name, tokens) : null;
          if (view == null) {
            int first = tokens.get(1).is("OR") ? 3 : 1;
            String header = SqlText.standard(tokens, first, start);
            Sql.execute(ddl.raw, "CREATE OR REPLACE " + header + " " + body);
          }
          bench.editor().write(bench.schema().withView(name, view));
          if (view != null && onServer) {
            Sql.execute(ddl.raw, "DROP VIEW " + ddl.dialect.quote(name));
          }
          if (old.isPresent()) {
            fence(ddl, bench, old.get().sql());
          }
          return Result.Count.NONE;
        });
  }

  private static void requireUnprotectedName(DdlContext ddl, String name) throws SQLException {
    if (ddl.schema().policy().protects(name) && ddl.schema().table(name).isEmpty()) {
      throw exposed(name);
    }
  }

  /** Refuses a view that shows plain data under a name that the policy protects. */
  static void requireNothingExposed(DdlContext ddl, View view, List<ResultColumn> results)
      throws SQLException {
    for (int i = 0; i < results.size(); i++) {
      if (!results.get(i).secret()
          && !ddl.schema().policy().rule(view.name(), view.columns().get(i)).isPlain()) {
        throw exposed(view.name());
      }
    }
  }

  private static SQLException exposed(String name) {
    return Errors.refusal(
        "a view of plain columns under the name " + name + ", which the policy protects",
        "Choose another name, or protect the columns that it reads.");
  }

  /** Whether the SQL reads a table that is or will be protected, or a view of the catalog. */
  static boolean readsProtected(DdlContext ddl, String sql) throws SQLException {
    Set<String> sources = sources(sql, ddl.dialect);
    Schema schema = ddl.schema();
    return !SystemQuery.named(Tokens.of(sql, ddl.dialect.syntax())).isEmpty()
        || Routines.calledFunction(schema, Lexer.tokenize(sql, ddl.dialect.syntax())).isPresent()
        || Triggers.areReachedThrough(schema, SqlText.names(sql, ddl.dialect.syntax()))
        || Stream.concat(
                schema.tables().stream().map(Table::name).filter(ddl::guards),
                schema.views().stream().map(View::name))
            .anyMatch(name -> sources.contains(name.toLowerCase(Locale.ROOT)));
  }

  /**
   * The server must not see constants that are meant for a protected table which is still to come.
   */
  private static void requireSources(DdlContext ddl, String sql) throws SQLException {
    for (String source : sources(sql, ddl.dialect)) {
      if (ddl.schema().policy().protects(source)
          && Stream.of(
                  ddl.schemas.names(ddl.raw, false),
                  ddl.schemas.names(ddl.raw, true),
                  ddl.schema().views().stream().map(View::name).toList())
              .flatMap(List::stream)
              .noneMatch(source::equalsIgnoreCase)) {
        throw ddl.missing(source);
      }
    }
  }

  /** The names of what the SQL reads or writes, in lower case. */
  static Set<String> sources(String sql, Dialect dialect) throws SQLException {
    Set<String> names = new HashSet<>();
    for (Shape shape : Shape.split(sql, dialect.syntax())) {
      shape.tableNames().forEach(name -> names.add(name.toLowerCase(Locale.ROOT)));
    }
    return names;
  }

  /** Reads what follows the view's name, and plans its query against {@code schema}. */
  static View design(DdlContext ddl, Schema schema, String name, Tokens tokens)
      throws SQLException {
    List<String> listed = tokens.at("(") ? tokens.identifierList() : List.of();
    tokens.expect("AS");
    int from = tokens.position();
    Parser.query(tokens);
    String sql = SqlText.standard(tokens, from, tokens.position());
    View.CheckOption check = checkOption(tokens);
    tokens.expectEnd();
    Stars stars = new Stars(ddl.planning(schema), sql);
    List<ResultColumn> results = stars.describe(sql);
    List<String> labels = results.stream().map(ResultColumn::label).toList();
    if (listed.size() < labels.size()
        && ddl.dialect.queries().has(QueryTrait.FILLS_TRAILING_COLUMNS)) {
      listed = Stream.concat(listed.stream(), labels.stream().skip(listed.size())).toList();
    } else if (!listed.isEmpty() && listed.size() != labels.size()) {
      throw Fault.COLUMN_LIST_COUNT.error(
          "In definition of view, SELECT list and column names list have different column counts");
    }
    List<String> columns = new ArrayList<>();
    for (String label : listed.isEmpty() ? labels : listed) {
      if (columns.stream().anyMatch(label::equalsIgnoreCase)) {
        throw Fault.DUPLICATE_COLUMN.error("Duplicate column name '" + label + "'");
      }
      columns.add(
          label.length() > 64 || label.isEmpty() ? "Name_exp_" + (columns.size() + 1) : label);
    }
    String written = stars.expanded();
    Definer definer = definer(ddl, tokens, from);
    String query =
        definer == null || definer.invoker()
            ? written
            : definer.asCurrentUser(written, ddl.dialect.syntax());
    View view = new View(name, List.copyOf(columns), query, written, definer, check);
    if (check != View.CheckOption.NONE && !isUpdatable(ddl, view)) {
      throw Fault.CHECK_OPTION_NOT_UPDATABLE.error(
          "CHECK OPTION on non-updatable view '" + name + "'");
    }
    requireNothingExposed(ddl, view, results);
    return view;
  }

  private static View.CheckOption checkOption(Tokens tokens) throws SQLException {
    if (tokens.accept("WITH", "READ", "ONLY") || !tokens.accept("WITH")) {
      return View.CheckOption.NONE;
    }
    boolean local = !tokens.accept("CASCADED") && tokens.accept("LOCAL");
    tokens.expect("CHECK", "OPTION");
    return local ? View.CheckOption.LOCAL : View.CheckOption.CASCADED;
  }

  /** Reads the clauses that stand before a view's query. */
  private static @Nullable Definer definer(DdlContext ddl, Tokens tokens, int end)
      throws SQLException {
    Optional<ServerRoutines> server = ddl.schemas.routines(ddl.raw);
    if (server.isEmpty()) {
      return null;
    }
    String named = Definer.named(tokens, end);
    return new Definer(
        named != null ? named : server.get().settingsOfSession().definer().account(),
        IntStream.range(0, end)
            .anyMatch(i -> tokens.get(i).is("SECURITY") && tokens.get(i + 1).is("INVOKER")));
  }

  /** A column of a view; it is {@code secret} if it derives from protected data. */
  record Output(Column column, boolean secret) {}

  /** As on the server, a view whose tables are gone has no columns. */
  static List<Output> outputs(DdlContext ddl, View view) throws SQLException {
    List<ResultColumn> results;
    try {
      results = new Stars(ddl.runner, view.sql()).describe(view.sql());
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("08")) {
        throw e;
      }
      return List.of();
    }
    List<Output> outputs = new ArrayList<>();
    for (ResultColumn result : results) {
      Column column = DdlContext.columnFor(result).withName(view.columns().get(outputs.size()));
      ResultColumn.Origin origin = result.origin();
      Optional<Table> table = origin == null ? Optional.empty() : ddl.find(origin.table());
      if (origin != null && table.isPresent()) {
        column =
            Defaults.shown(ddl, table.get())
                .column(origin.column())
                .orElse(column)
                .withName(column.name())
                .withNullable(column.nullable());
        column =
            column.generated()
                ? Column.plain(column.name(), column.type(), column.nullable(), "")
                : column;
      }
      if (table.isEmpty()) {
        column = computed(ddl, view, column, outputs.size());
      }
      if (column.autoIncrement()) {
        column = column.withDefault("0");
      }
      outputs.add(new Output(column, result.secret()));
    }
    return outputs;
  }

  /** The server gives a text constant its length, and what cannot be NULL a default. */
  private static Column computed(DdlContext ddl, View view, Column column, int position)
      throws SQLException {
    SqlType type = column.type();
    if (Parser.query(view.sql(), ddl.dialect.syntax()).body() instanceof Query.Select select
        && position < select.items().size()
        && select.items().get(position) instanceof Query.Single single
        && single.expr() instanceof Expr.Literal literal
        && literal.value().content() instanceof String text) {
      type =
          SqlType.of(type.kind(), text.codePointCount(0, text.length()), 0)
              .withCollation(type.collation(), 2);
    }
    Column typed = Column.plain(column.name(), type, column.nullable(), "");
    boolean simple =
        type.kind().isInteger() || type.kind() == Kind.DECIMAL || type.kind() == Kind.VARCHAR;
    return column.nullable() || !simple || ddl.schemas.listings().isEmpty()
        ? typed
        : typed.withDefault(
            ddl.schemas.writer().literal(ddl.runner.semantics().implicitDefault(type), type));
  }

  /** Whether each of its rows stands for rows of its tables. */
  static boolean isUpdatable(DdlContext ddl, View view) throws SQLException {
    Query query = Parser.query(view.sql(), ddl.dialect.syntax());
    return query.limit() == null
        && query.body() instanceof Query.Select select
        && !select.distinct()
        && select.groupBy().isEmpty()
        && select.having() == null
        && select.items().stream()
            .noneMatch(item -> item instanceof Query.Single single && aggregates(single.expr()));
  }

  private static boolean aggregates(Expr expr) {
    return expr instanceof Expr.Aggregate
        || expr instanceof Expr.Windowed
        || (expr instanceof Expr.Call call
            && call.arguments().stream().anyMatch(Views::aggregates));
  }

  /** The tables and views of this database that a view reads. */
  static List<String> tablesOf(DdlContext ddl, View view) throws SQLException {
    List<String> names = new ArrayList<>();
    Query query = Parser.query(view.sql(), ddl.dialect.syntax());
    for (From.Named table : Mentions.of(new Statement.Select(query)).tables()) {
      String name =
          ddl.local((table.database() == null ? "" : table.database() + ".") + table.name());
      if (!names.contains(name) && !name.contains(".") && ddl.exists(name)) {
        names.add(name);
      }
    }
    return names;
  }

  /** The statement that creates it. */
  static String definition(View view, Dialect dialect) throws SQLException {
    boolean labelled =
        Parser.query(view.written(), dialect.syntax()).body() instanceof Query.Select select
            && view.columns()
                .equals(
                    select.items().stream()
                        .map(item -> item instanceof Query.Single single ? single.label() : "")
                        .toList());
    String columns =
        view.columns().stream().map(dialect::quote).collect(Collectors.joining(", ", " (", ")"));
    Definer definer = view.definer();
    return "CREATE "
        + (definer == null
            ? ""
            : "DEFINER="
                + definer.sql(dialect.syntax())
                + " SQL SECURITY "
                + definer.security()
                + " ")
        + "VIEW "
        + dialect.quote(view.name())
        + (labelled ? "" : columns)
        + " AS "
        + view.written()
        + (view.check() == View.CheckOption.NONE ? "" : " WITH " + view.check() + " CHECK OPTION");
  }

  static Result drop(Request request) throws SQLException {
    DdlContext ddl = request.ddl;
    boolean ifExists = request.tokens.accept("IF", "EXISTS");
    List<String> names = new ArrayList<>();
    do {
      names.add(ddl.tableName(request.tokens));
    } while (request.tokens.accept(","));
    if (names.stream().allMatch(name -> ddl.schema().view(name).isEmpty())) {
      return request.forward();
    }
    return request.change(
        bench -> {
          Schema before = bench.schema();
          Schema next = before;
          StringJoiner onServer =
              new StringJoiner(", ", ifExists ? "DROP VIEW IF EXISTS " : "DROP VIEW ", "")
                  .setEmptyValue("");
          StringJoiner dropped = new StringJoiner("; ");
          for (String name : names) {
            before
                .view(name)
                .ifPresentOrElse(
                    view -> dropped.add(view.sql()), () -> onServer.add(ddl.dialect.quote(name)));
            next = next.withView(name, null);
          }
          if (onServer.length() > 0) {
            Sql.execute(ddl.raw, onServer.toString());
          }
          bench.editor().write(next);
          fence(ddl, bench, dropped.toString());
          return Result.Count.NONE;
        });
  }

  /**
   * Makes other processes, whose plans rest on a definition that is gone, read the catalog again.
   */
  static void fence(DdlContext ddl, Workbench bench, String sql) throws SQLException {
    Set<String> words = SqlText.names(sql, ddl.dialect.syntax());
    Job job = bench.schema().job();
    bench.fence(
        bench.schema().tables().stream()
            .map(Table::name)
            .filter(
                name ->
                    words.contains(name.toLowerCase(Locale.ROOT))
                        && (job == null || !job.tables().contains(name)))
            .toList());
  }

  private static SQLException notAView(String name) {
    return Fault.NOT_A_TABLE.error("'" + name + "' is not VIEW");
  }
}

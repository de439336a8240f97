package dev.cipolla.ddl;

import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.dialect.Sql;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Result;
import dev.cipolla.routine.CatalogLogic;
import dev.cipolla.routine.Procedures;
import dev.cipolla.routine.ServerProcedures;
import dev.cipolla.routine.Signature;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Procedures, functions and events. The driver runs the routines that use protected columns. An
 * event cannot use them, since it runs when no driver is there.
 */
final class Routines {
  private Routines() {}

  static Result createProcedure(Request request) throws SQLException {
    DdlContext ddl = request.ddl;
    boolean ifAbsent = request.tokens.accept("IF", "NOT", "EXISTS");
    String name = name(ddl, request.tokens);
    SQLException taken = Fault.ROUTINE_EXISTS.error("PROCEDURE " + name + " already exists");

    if (obstacle(request).isEmpty() && ddl.schema().procedure(name).isEmpty()) {
      return request.forward();
    } else if (name.contains(".")) {
      throw Errors.refusal(
          "a procedure over protected tables in another database", "Create it in this one.");
    }
    Procedures.validate(request.runner, request.shape.text());
    return request.change(
        bench -> {
          Optional<Procedure> old = bench.schema().procedure(name);
          boolean replaces = request.tokens.get(2).is("REPLACE");
          if (replaces || (old.isEmpty() && !ddl.schemas.hasProcedure(ddl.raw, name))) {
            Dependents callers =
                Dependents.ofRoutine(
                    ddl.runner,
                    bench.schema().withProcedure(name, new Procedure(name, request.shape.text())),
                    Set.of());
            callers.put(withStandIn(ddl, name, request.shape.text()));
            callers.adopt(bench);
            if (old.isPresent()) {
              Views.fence(ddl, bench, old.orElseThrow().sql());
            }
            return Result.Count.NONE;
          } else if (ifAbsent) {
            return request.note(taken);
          }
          throw taken;
        });
  }

  static Result createFunction(Request request) throws SQLException {
    DdlContext ddl = request.ddl;
    ServerRoutines server =
        ddl.schemas.routines(ddl.raw).map(ServerRoutines::functions).orElse(null);
    if (server == null) {
      return createOnServer(request, "FUNCTION");
    }
    request.tokens.accept("IF", "NOT", "EXISTS");
    String name = name(ddl, request.tokens);
    if (obstacle(request).isEmpty() && ddl.schema().programs().function(name).isEmpty()) {
      return request.forward();
    } else if (name.contains(".")) {
      throw Errors.refusal(
          "a function over protected tables in another database", "Create it in this one.");
    }
    request.tokens.seek(0);
    String sql = SqlText.rest(request.tokens);
    String standIn = server.standIn(Signature.header(sql, ddl.dialect.syntax()));
    return request.change(
        bench -> {
          if (!request.tokens.get(2).is("REPLACE") && server.settingsOf(name).isPresent()) {
            // The server has the error, or the note of IF NOT EXISTS.
            return request.send(standIn);
          }
          Procedure function = new Procedure(name, sql, server.settingsOfSession());
          Schema future =
              bench.schema().withPrograms(bench.schema().programs().withFunction(name, function));
          CatalogLogic.validate(ddl.planning(future), function);
          Dependents callers = Dependents.ofRoutine(ddl.runner, future, Set.of());
          Result result = request.send(standIn);
          callers.changePrograms(
              programs ->
                  programs.withFunction(
                      name,
                      new Procedure(
                          name, sql, server.settingsOf(name).orElse(function.settings()))));
          callers.adopt(bench);
          return result;
        });
  }

  /** The stand-in holds a function's comment and characteristics, so ALTER goes to the server. */
  static Result dropOrAlterFunction(Request request, boolean drops) throws SQLException {
    DdlContext ddl = request.ddl;
    request.tokens.accept("IF", "EXISTS");
    String name = name(ddl, request.tokens);
    if (ddl.schema().programs().function(name).isEmpty()) {
      return request.forward();
    }
    ServerRoutines server = ddl.schemas.routines(ddl.raw).orElseThrow().functions();
    return request.change(
        bench -> {
          Procedure function = bench.schema().programs().function(name).orElse(null);
          if (function == null) {
            return request.forward();
          }
          Procedure next = null;
          if (drops) {
            server.drop(name);
          } else {
            request.forward();
            next =
                new Procedure(
                    function.name(),
                    altered(function, SqlText.rest(request.tokens), ddl.dialect.syntax()),
                    server.settingsOf(name).orElse(function.settings()));
          }
          bench
              .editor()
              .write(
                  bench.schema().withPrograms(bench.schema().programs().withFunction(name, next)));
          return Result.Count.NONE;
        });
  }

  /** Of two characteristics of one kind, the later counts. */
  private static String altered(Procedure routine, String characteristics, Syntax syntax)
      throws SQLException {
    return Signature.header(routine.sql(), syntax)
        + " "
        + characteristics
        + " "
        + Signature.body(routine, syntax);
  }

  /** Creates its stand-in, for which the server checks the rights and settles the definer. */
  static Procedure withStandIn(DdlContext ddl, String name, String sql) throws SQLException {
    Optional<ServerRoutines> server = ddl.schemas.routines(ddl.raw);
    if (server.isEmpty()) {
      return new Procedure(name, sql);
    }
    Sql.execute(ddl.raw, server.get().standIn(Signature.header(sql, ddl.dialect.syntax())));
    return new Procedure(name, sql, server.get().settingsOf(name).orElse(null));
  }

  /** Its CREATE statement, naming the definer even where that was left to the session. */
  static String definition(Procedure procedure, Syntax syntax) throws SQLException {
    Procedure.Settings settings = procedure.settings();
    if (settings == null) {
      return procedure.sql();
    }
    Tokens tokens = Tokens.of(procedure.sql(), syntax);
    tokens.until("PROCEDURE", "FUNCTION");
    return "CREATE DEFINER="
        + settings.definer().sql(syntax)
        + " "
        + procedure.sql().substring(tokens.peek().start());
  }

  static Result dropOrAlterProcedure(Request request, boolean drops) throws SQLException {
    request.tokens.accept("IF", "EXISTS");
    String name = name(request.ddl, request.tokens);
    Optional<Procedure> procedure = request.ddl.schema().procedure(name);
    if (procedure.isEmpty()) {
      return request.forward();
    } else if (!drops) {
      throw Errors.refusal(
          "ALTER PROCEDURE on " + name + ", which the driver runs", "Drop it and create it again.");
    }
    return request.change(
        bench -> {
          Optional<ServerRoutines> server = request.ddl.schemas.routines(request.ddl.raw);
          if (server.isPresent()) {
            server.get().drop(name);
          }
          bench.editor().write(bench.schema().withProcedure(name, null));
          Views.fence(request.ddl, bench, procedure.get().sql());
          return Result.Count.NONE;
        });
  }

  /** A routine's name keeps its case. */
  static String name(DdlContext ddl, Tokens tokens) throws SQLException {
    String local = ddl.tableName(tokens);
    return local.contains(".") ? local : tokens.peek(-1).text();
  }

  static Result createOnServer(Request request, String kind) throws SQLException {

    requireNoObstacle(
        request.ddl, "this " + kind.toLowerCase(Locale.ROOT) + ", which", request.shape.text());
    return request.forward();
  }

  private static boolean runsStrings(DdlContext ddl, String sql) throws SQLException {
    Schema schema = ddl.schema();
    return schema.protectsAnything()
        && ddl.schemas.routines(ddl.raw).isPresent()
        && !ServerProcedures.isStatic(
            Tokens.of(sql, ddl.dialect.syntax()),
            word ->
                ddl.guards(word)
                    || Stream.concat(
                            schema.tables().stream().map(Table::name),
                            schema.views().stream().map(View::name))
                        .anyMatch(word::equalsIgnoreCase));
  }

  static void requireNoObstacle(DdlContext ddl, String what, String sql) throws SQLException {
    Optional<String> obstacle = obstacle(ddl, sql);
    if (obstacle.isPresent()) {
      throw Errors.refusal(
          what + " " + obstacle.get(),
          what.contains("event")
              ? "An event runs when no driver is there to decrypt. Put its work into a procedure, and have a scheduler call that through the driver."
              : "The server runs it and cannot read protected data; move this work into a procedure or the application.");
    }
  }

  /** Why the server cannot keep this view or routine, if it cannot. */
  static Optional<String> obstacle(DdlContext ddl, SchemaObject object) throws SQLException {
    if (object.kind() == SchemaObject.Kind.VIEW) {
      Set<String> words = SqlText.names(object.sql(), ddl.dialect.syntax());
      if (Triggers.areReachedThrough(ddl.schema(), words)) {
        return Optional.of("lets writes pass triggers that the driver runs");
      }
      for (Table table : ddl.schema().tables()) {
        if (words.contains(table.name().toLowerCase(Locale.ROOT))
            && !CheckedColumns.of(ddl, table).isEmpty()) {
          return Optional.of("lets writes pass the CHECKs of " + table.name());
        }
      }
    }
    return obstacle(ddl, object.sql());
  }

  /** Why the server cannot keep the routine that a statement defines, if it cannot. */
  static Optional<String> obstacle(Request request) throws SQLException {
    Syntax written = request.shape.syntax();
    Syntax standard = written.standard();
    // What || means makes no difference here.
    Tokens tokens =
        Tokens.of(
            request.shape.text(),
            new Syntax(
                written.language(),
                written.version(),
                written.ansiQuotes(),
                written.backslashEscapes(),
                standard.pipesConcatenate()));
    return obstacle(request.ddl, SqlText.rest(tokens));
  }

  /** Why the server cannot run this SQL by itself, if it cannot. */
  static Optional<String> obstacle(DdlContext ddl, String sql) throws SQLException {
    Optional<OwnDefinitions> own =
        OwnDefinitions.of(ddl.dialect.syntax()).filter(OwnDefinitions::judgesPrograms);
    if (own.isPresent() && !sql.startsWith("CREATE VIEW")) {
      return own.get()
          .obstacle(ddl.schema(), sql, ddl.dialect.syntax())
          .map(name -> "uses the protected " + name);
    }
    Schema schema = ddl.schema();
    List<Token> tokens = Lexer.tokenize(sql, ddl.dialect.syntax());
    Set<String> words = SqlText.names(sql, ddl.dialect.syntax());
    Optional<String> logic =
        calledFunction(schema, tokens)
            .map(name -> "calls " + name + ", which works on protected tables")
            .or(() -> Triggers.skipped(schema, tokens, words));
    if (logic.isPresent()) {
      return logic;
    }
    for (String word : words) {
      if (schema.procedure(word).isPresent()
          || schema.views().stream().anyMatch(view -> view.name().equalsIgnoreCase(word))) {
        return Optional.of("uses " + word + ", which works on protected tables");
      }
      Optional<Table> table =
          schema.tables().stream().filter(known -> known.name().equalsIgnoreCase(word)).findFirst();
      if (!ddl.guards(table.map(Table::name).orElse(word))) {
        continue;
      }
      Predicate<String> isProtected =
          column ->
              table.isPresent()
                  ? table.get().column(column).filter(Column::isProtected).isPresent()
                  : !schema.policy().rule(word, column).isPlain();
      Optional<String> column = words.stream().filter(isProtected).sorted().findFirst();
      if (column.isPresent()) {
        return Optional.of(
            table.isPresent()
                ? "names the protected column " + word + "." + column.get()
                : "names the protected table " + word);
      } else if (usesWholeRows(tokens, word)) {
        return Optional.of("reads or writes whole rows of the protected table " + word);
      }
    }
    if (schema.policy().hasDefault() && createsTable(tokens)) {
      return Optional.of("creates a table, to which the driver must apply the policy's default");
    } else if (runsStrings(ddl, sql)) {
      return Optional.of("runs SQL from a string, and so could send protected values in the clear");
    }
    return readsDefinitions(ddl, sql)
        ? Optional.of("reads the definitions of protected tables from information_schema")
        : CheckedColumns.obstacle(ddl, sql);
  }

  private static boolean createsTable(List<Token> tokens) {
    return IntStream.range(1, tokens.size())
        .anyMatch(
            i ->
                tokens.get(i).is("TABLE")
                    && Stream.of("CREATE", "TEMPORARY", "REPLACE").anyMatch(tokens.get(i - 1)::is)
                    && !tokens.get(Math.max(0, i - 2)).is("DROP"));
  }

  /** The first function of the catalog that the SQL calls. */
  static Optional<String> calledFunction(Schema schema, List<Token> tokens) {
    return IntStream.range(1, tokens.size() - 1)
        .filter(
            i ->
                tokens.get(i).isName()
                    && (tokens.get(i + 1).is("(")
                        || schema.programs().answersTo(tokens.get(i).text()))
                    && !tokens.get(i - 1).is("FUNCTION"))
        .mapToObj(i -> tokens.get(i).text())
        .filter(name -> schema.programs().function(name).isPresent())
        .findFirst();
  }

  /** False if it reads no columns or keys there, or only those of plain tables that it names. */
  private static boolean readsDefinitions(DdlContext ddl, String sql) throws SQLException {
    Tokens tokens = Tokens.of(sql, ddl.dialect.syntax());
    if (!ddl.schema().protectsAnything()
        || SystemQuery.named(tokens).stream().noneMatch(SystemView::describesColumns)) {
      return false;
    }
    boolean namesTables = false;
    while (!tokens.atEnd()) {
      if (tokens.next().text().equalsIgnoreCase("table_name") && tokens.accept("=")) {
        Token name = tokens.peek();
        if (name.kind() == Token.Kind.STRING) {
          String table = ddl.dialect.foldTableName(name.text());
          namesTables = true;
          if (ddl.guards(table) || ddl.schema().view(table).isPresent()) {
            return true;
          }
        } else if (!tokens.peek(1).is(".")) {
          return true;
        }
      }
    }
    return !namesTables;
  }

  /** True for {@code *} and NATURAL anywhere, and for an INSERT into the table or DDL on it. */
  private static boolean usesWholeRows(List<Token> tokens, String table) {
    for (int i = 1; i < tokens.size(); i++) {
      Token before = tokens.get(i - 1);
      Token token = tokens.get(i);
      boolean star =
          token.is("*") && Stream.of("SELECT", "DISTINCT", "ALL", ",", ".").anyMatch(before::is);
      Token verb = before.is(".") && i >= 3 ? tokens.get(i - 3) : before;
      boolean target =
          token.isName()
              && token.text().equalsIgnoreCase(table)
              && Stream.of(
                      "INTO", "INSERT", "REPLACE", "IGNORE", "TABLE", "EXISTS", "LIKE", "VIEW",
                      "TO")
                  .anyMatch(verb::is);
      if (star || target || token.is("NATURAL")) {
        return true;
      }
    }
    return false;
  }
}

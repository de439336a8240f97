package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.TopLevel;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads the body of a procedure, function or trigger, and refuses the statements that have no
 * {@link Step}.
 */
final class BodyParser {
  private static final int MAX_NESTING = 100;
  private static final Expr NULL = new Expr.Literal(Value.NULL);

  private final Tokens in;
  private final String collation;
  private final List<Step> steps = new ArrayList<>();
  private int nesting;

  /** The first token of the statement that is being read. */
  private int start;

  /** The variable for a function's result, and the block that RETURN leaves. */
  private Target.@Nullable Local result;

  private final Step.Label whole = new Step.Label();

  BodyParser(Tokens in, String collation) {
    this.in = in;
    this.collation = collation;
  }

  /** Every step read so far. */
  List<Step> steps() {
    return List.copyOf(steps);
  }

  Step step(Scope scope) throws SQLException {
    if (++nesting > MAX_NESTING) {
      throw Errors.limit("a procedure that nests this deeply", MAX_NESTING, "Split it.");
    }
    int outer = start;
    start = in.position();
    Step step = in.peek().isName() && in.peek(1).is(":") ? labelled(scope) : unlabelled(scope);
    start = outer;
    nesting--;
    return noted(step);
  }

  /** The whole body of a function, which gives its result to the variable. */
  Step function(Scope scope, Target.Local variable, String name) throws SQLException {
    result = variable;
    Step body = step(scope);
    if (steps.stream().noneMatch(Step.Return.class::isInstance)) {
      throw Fault.NO_RETURN.error("No RETURN found in FUNCTION " + name);
    }
    Step fallsOff =
        new Step.Action(
            machine -> {
              throw Fault.ENDED_WITHOUT_RETURN.error("FUNCTION " + name + " ended without RETURN");
            });
    return new Step.Block(whole, List.of(), List.of(), List.of(body, fallsOff));
  }

  /** A statement takes only the variables that it names, as each is a parameter of its plan. */
  private Map<String, Target.Local> variablesNamed(Scope scope) {
    Set<String> words = new HashSet<>();
    for (int i = start; i < in.position(); i++) {
      if (in.get(i).isName()) {
        words.add(Scope.fold(in.get(i).text()));
      }
    }
    return scope.variablesAmong(words);
  }

  private Sql sql(Scope scope, Statement statement) {
    return new Sql(statement, variablesNamed(scope));
  }

  private Sql expression(Scope scope, Expr expression) {
    return Sql.of(expression, variablesNamed(scope));
  }

  private Step returning(Scope scope) throws SQLException {
    in.expect("RETURN");
    if (result == null) {
      throw Fault.MISPLACED_RETURN.error("RETURN is only allowed in a FUNCTION");
    }
    Step.Assign assign = new Step.Assign(List.of(result), expression(scope, Parser.expression(in)));
    noted(assign);
    return new Step.Return(assign, whole);
  }

  private Step evaluation(Scope scope) throws SQLException {
    in.expect("DO");
    List<Step> body = new ArrayList<>();
    do {
      body.add(noted(new Step.Assign(List.of(), expression(scope, Parser.expression(in)))));
    } while (in.accept(","));
    return new Step.Block(new Step.Label(), List.of(), List.of(), body);
  }

  private Step diagnose(Scope scope) throws SQLException {
    in.expect("GET");
    boolean stacked = !in.accept("CURRENT") && in.accept("STACKED");
    in.expect("DIAGNOSTICS");
    Sql condition = in.accept("CONDITION") ? expression(scope, Parser.expression(in)) : null;
    Set<String> known =
        condition == null ? DiagnosticsArea.STATEMENT_ITEMS : DiagnosticsArea.CONDITION_ITEMS;
    List<Step.Item> items = new ArrayList<>();
    do {
      Target target = scope.target(in.next());
      in.expect("=");
      if (!known.contains(in.peek().key())) {
        throw in.unsupported("the item " + in.peek() + " of GET DIAGNOSTICS");
      }
      if (in.at("MESSAGE_TEXT")) {
        noted(
            new Step.Assign(
                List.of(target),
                Sql.of(
                    new Expr.Name(List.of("message")),
                    Map.of("message", DiagnosticsArea.MESSAGE))));
      }
      items.add(new Step.Item(target, in.next().key()));
    } while (in.accept(","));
    return new Step.Diagnose(stacked, condition, items);
  }

  /** A query with SQL_CALC_FOUND_ROWS runs again without its LIMIT, for the count. */
  private Step counting(Sql page, Sql all) {
    noted(new Step.Run(page));
    noted(new Step.Run(all));
    return new Step.Action(
        machine -> {
          machine.run(page);
          machine.countRows(all);
        });
  }

  private Step noted(Step step) {
    steps.add(step);
    return step;
  }

  private Step labelled(Scope outer) throws SQLException {
    String name = in.identifier();
    in.expect(":");
    Scope scope = outer.nested();
    Step.Label label = new Step.Label();
    scope.labels.put(Scope.fold(name), label);
    Step step = in.at("BEGIN") ? block(scope, label) : loop(scope, label);
    if (in.peek().isName() && !in.identifier().equalsIgnoreCase(name)) {
      throw Fault.LABEL_MISMATCH.error("End-label without match");
    }
    return step;
  }

  private Step unlabelled(Scope scope) throws SQLException {
    return switch (in.peek().key()) {
      case "BEGIN" -> block(scope.nested(), new Step.Label());
      case "LOOP", "WHILE", "REPEAT" -> loop(scope, new Step.Label());
      case "IF" -> conditional(scope);
      case "CASE" -> selection(scope);
      case "LEAVE", "ITERATE" -> {
        boolean iterate = in.next().is("ITERATE");
        yield scope.jump(in.identifier(), iterate);
      }
      case "SET" -> assignments(scope);
      case "CALL" -> call(scope);
      case "CREATE", "ALTER", "TRUNCATE", "RENAME" -> VerbatimParser.definition(in, scope);
      case "DROP" ->
          in.peek(1).is("PREPARE")
              ? VerbatimParser.dynamic(in, scope)
              : VerbatimParser.definition(in, scope);
      case "PREPARE", "EXECUTE", "DEALLOCATE" -> VerbatimParser.dynamic(in, scope);
      case "RETURN" -> returning(scope);
      case "DO" -> evaluation(scope);
      case "GET" -> diagnose(scope);
      case "SIGNAL", "RESIGNAL" -> signal(scope);
      case "OPEN", "FETCH", "CLOSE" -> cursorStep(scope);
      case "START", "COMMIT", "ROLLBACK", "SAVEPOINT", "RELEASE" ->
          new Step.Transaction(in.until(";"));
      case "SELECT", "WITH", "(", "TABLE", "INSERT", "REPLACE", "UPDATE", "DELETE" -> {
        List<Token> into = new ArrayList<>();
        TopLevel read = Parser.topLevel(in, into);
        Sql sql = sql(scope, read.statement());
        List<Target> targets = new ArrayList<>();
        for (Token token : into) {
          targets.add(scope.target(token));
        }
        if (read.countsAllRows() && !into.isEmpty()) {
          throw in.unsupported("SQL_CALC_FOUND_ROWS with INTO");
        }
        yield read.countsAllRows()
            ? counting(sql, sql(scope, read.unlimited()))
            : into.isEmpty() ? new Step.Run(sql) : new Step.SelectInto(sql, targets);
      }
      default -> throw in.unsupported("a routine's statement that starts with " + in.peek());
    };
  }

  /** Statements with their semicolons, up to a word that ends the list. */
  private List<Step> list(Scope scope) throws SQLException {
    List<Step> body = new ArrayList<>();
    while (!(in.at("END") || in.at("ELSE") || in.at("ELSEIF") || in.at("WHEN") || in.at("UNTIL"))) {
      body.add(step(scope));
      in.expect(";");
    }
    return body;
  }

  private Step block(Scope scope, Step.Label label) throws SQLException {
    in.expect("BEGIN");
    List<Step> declarations = new ArrayList<>();
    List<Step.Handler> handlers = new ArrayList<>();
    while (in.accept("DECLARE")) {
      if (in.peek(1).is("HANDLER")) {
        handlers.add(handler(scope));
      } else if (in.peek(1).is("CONDITION")) {
        String name = Scope.fold(in.identifier());
        in.expect("CONDITION", "FOR");
        scope.conditions.put(name, condition(scope));
      } else {
        declarations.add(noted(in.peek(1).is("CURSOR") ? cursor(scope) : variables(scope)));
      }
      in.expect(";");
    }
    List<Step> body = list(scope);
    in.expect("END");
    return new Step.Block(label, declarations, handlers, body);
  }

  private Step variables(Scope scope) throws SQLException {
    List<String> names = new ArrayList<>();
    do {
      names.add(in.identifier());
    } while (in.accept(","));
    SqlType type = Signature.type(in, collation);
    Sql value = expression(scope, in.accept("DEFAULT") ? Parser.expression(in) : NULL);
    List<Target> targets = new ArrayList<>();
    for (String name : names) {
      targets.add(scope.declare(name, type));
    }
    return new Step.Assign(targets, value);
  }

  private Step cursor(Scope scope) throws SQLException {
    String name = Scope.fold(in.identifier());
    in.expect("CURSOR", "FOR");
    Sql query = sql(scope, new Statement.Select(Parser.query(in)));
    Step.DeclaredCursor cursor = new Step.DeclaredCursor(new Step.Label(), query);
    scope.cursors.put(name, cursor);
    return new Step.Close(cursor, true);
  }

  private Step cursorStep(Scope scope) throws SQLException {
    String verb = in.next().key();
    if (verb.equals("FETCH") && !in.accept("NEXT", "FROM")) {
      in.accept("FROM");
    }
    Step.DeclaredCursor cursor = scope.cursor(in.identifier());
    if (!verb.equals("FETCH")) {
      return verb.equals("OPEN") ? new Step.Open(cursor) : new Step.Close(cursor, false);
    }
    in.expect("INTO");
    List<Target> targets = new ArrayList<>();
    do {
      targets.add(scope.target(in.next()));
    } while (in.accept(","));
    return new Step.Fetch(cursor, targets);
  }

  private Step.Handler handler(Scope scope) throws SQLException {
    boolean exits = in.at("EXIT");
    in.expect(exits ? "EXIT" : "CONTINUE", "HANDLER", "FOR");
    List<Step.Condition> conditions = new ArrayList<>();
    do {
      conditions.add(condition(scope));
    } while (in.accept(","));
    Scope inner = scope.nested();
    inner.labels.clear();
    return new Step.Handler(exits, conditions, step(inner));
  }

  private Step.Condition condition(Scope scope) throws SQLException {
    if (in.accept("SQLSTATE")) {
      in.accept("VALUE");
      String state = in.string();
      if (!state.matches("(?!00)[0-9A-Z]{5}")) {
        throw Fault.BAD_STATE.error("Bad SQLSTATE");
      }
      return new Step.Condition(0, state);
    } else if (in.accept("SQLEXCEPTION")) {
      return new Step.Condition(0, "");
    } else if (in.accept("NOT", "FOUND")) {
      return new Step.Condition(0, "02");
    } else if (in.at("SQLWARNING")) {
      // The driver does not raise every warning that the server would.
      throw in.unsupported("a handler for SQLWARNING");
    }
    return in.peek().isNumber()
        ? new Step.Condition((int) in.integer(), "")
        : scope.condition(in.identifier());
  }

  private Step loop(Scope scope, Step.Label label) throws SQLException {
    scope.loops.add(label);
    String kind = in.at("WHILE") ? "WHILE" : in.at("REPEAT") ? "REPEAT" : "LOOP";
    in.expect(kind);
    Sql before = null;
    if (kind.equals("WHILE")) {
      before = truth(scope, Parser.expression(in));
      in.expect("DO");
    }
    List<Step> body = list(scope);
    Sql until = null;
    if (kind.equals("REPEAT")) {
      in.expect("UNTIL");
      until = truth(scope, Parser.expression(in));
    }
    in.expect("END", kind);
    return new Step.Loop(label, before, body, until);
  }

  private Step conditional(Scope scope) throws SQLException {
    in.expect("IF");
    List<Step.Branch> branches = new ArrayList<>();
    do {
      branches.add(branch(scope, Parser.expression(in)));
    } while (in.accept("ELSEIF"));
    List<Step> otherwise = in.accept("ELSE") ? list(scope) : List.of();
    in.expect("END", "IF");
    return new Step.Choice(branches, otherwise);
  }

  private Step selection(Scope scope) throws SQLException {
    in.expect("CASE");
    Expr operand = in.at("WHEN") ? null : Parser.expression(in);
    List<Step.Branch> branches = new ArrayList<>();
    do {
      in.expect("WHEN");
      Expr test = Parser.expression(in);
      branches.add(branch(scope, operand == null ? test : Expr.Call.of(Op.EQ, operand, test)));
    } while (in.at("WHEN"));
    List<Step> otherwise = in.accept("ELSE") ? list(scope) : null;
    in.expect("END", "CASE");
    return new Step.Choice(branches, otherwise);
  }

  private Step.Branch branch(Scope scope, Expr condition) throws SQLException {
    in.expect("THEN");
    return new Step.Branch(truth(scope, condition), list(scope));
  }

  private Sql truth(Scope scope, Expr condition) {
    return expression(scope, Expr.Call.of("IS TRUE", condition));
  }

  private Step assignments(Scope scope) throws SQLException {
    in.expect("SET");
    List<Step> body = new ArrayList<>();
    do {
      if (!VariableName.isUser(in.peek())
          && !scope.variables.containsKey(Scope.fold(in.peek().text()))) {
        body.add(noted(VerbatimParser.setting(in, scope)));
        continue;
      }
      Target target = scope.target(in.next());
      in.expect(in.at(":=") ? ":=" : "=");
      body.add(noted(new Step.Assign(List.of(target), expression(scope, Parser.expression(in)))));
    } while (in.accept(","));
    return new Step.Block(new Step.Label(), List.of(), List.of(), body);
  }

  private Step call(Scope scope) throws SQLException {
    in.expect("CALL");
    List<String> name = in.qualifiedName();
    List<Sql> arguments = new ArrayList<>();
    if (!in.accept("(", ")") && in.accept("(")) {
      do {
        arguments.add(expression(scope, Parser.expression(in)));
      } while (in.accept(","));
      in.expect(")");
    }
    return new Step.Call(name, arguments);
  }

  private Step signal(Scope scope) throws SQLException {
    boolean again = in.next().is("RESIGNAL");
    String state = null;
    if (!again || !(in.at("SET") || in.at(";") || in.atEnd())) {
      state = condition(scope).state();
      if (state.length() != 5) {
        throw Fault.CONDITION_WITHOUT_STATE.error(
            "SIGNAL/RESIGNAL can only use a CONDITION defined with SQLSTATE");
      }
    }
    Map<String, Sql> items = new HashMap<>();
    if (in.accept("SET")) {
      do {
        String item = in.identifier().toUpperCase(Locale.ROOT);
        in.expect("=");
        items.put(item, expression(scope, Parser.expression(in)));
      } while (in.accept(","));
    }
    // JDBC shows none of the other items.
    return new Step.Signal(again, state, items.get("MESSAGE_TEXT"), items.get("MYSQL_ERRNO"));
  }
}

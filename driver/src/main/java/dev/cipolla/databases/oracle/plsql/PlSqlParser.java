package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.eval.OracleErrors;
import dev.cipolla.error.Errors;
import dev.cipolla.exec.Runner;
import dev.cipolla.routine.Routine;
import dev.cipolla.routine.Scope;
import dev.cipolla.routine.Signature;
import dev.cipolla.routine.Sql;
import dev.cipolla.routine.Step;
import dev.cipolla.routine.Target;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Names;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Parser;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a PL/SQL routine or block, and refuses the statements that have no {@link Step}. */
final class PlSqlParser {
  private static final int MAX_NESTING = 100;
  private static final String LOOP = "innermost loop";
  private static final String BODY = "whole body";

  /** Each has Oracle's code, the driver's own for it, and H2's. */
  private static final Map<String, List<Integer>> EXCEPTIONS =
      Map.of(
          "NO_DATA_FOUND", List.of(1403),
          "TOO_MANY_ROWS", List.of(1422, 1427, 1242, 90053),
          "DUP_VAL_ON_INDEX", List.of(1, 1062, 23505),
          "ZERO_DIVIDE", List.of(1476, 1365, 22012));

  private final PlSqlSource source;
  private final Tokens in;
  private final PlSqlCursors cursors;
  private int nesting;

  /** The package whose declarations these are. */
  private @Nullable String owner;

  private Target.@Nullable Local result;
  private boolean withinStatement;

  private PlSqlParser(PlSqlSource source) {
    this.source = source;
    this.in = source.in;
    this.cursors = new PlSqlCursors(source);
  }

  static Routine parse(String sql, Runner runner) throws SQLException {
    Tokens written = Tokens.of(sql, runner.dialect().syntax());
    long placeholders =
        Lexer.tokenize(sql, written.syntax()).stream()
            .filter(token -> token.kind() == Token.Kind.PLACEHOLDER)
            .count();
    return of(written, runner).routine(placeholders);
  }

  private static PlSqlParser of(Tokens written, Runner runner) throws SQLException {
    Tokens whole = CallArguments.complete(PlSqlText.rewrite(written), runner.catalog().schema());
    return new PlSqlParser(new PlSqlSource(whole, runner));
  }

  static PlSqlTypes.Head head(String sql, Runner runner) throws SQLException {
    PlSqlParser parser =
        new PlSqlParser(new PlSqlSource(Tokens.of(sql, runner.dialect().syntax()), runner));
    return PlSqlTypes.head(parser.in, name -> parser.anchor(new Scope(), name));
  }

  /** Reads the block of a trigger, whose scope has the variables of its rows. */
  static Routine trigger(String block, Scope scope, List<Target.Local> row, Runner runner)
      throws SQLException {
    PlSqlParser parser = of(Tokens.of(block, runner.dialect().syntax()), runner);
    parser.withinStatement = true;
    return parser.body(new Signature("", List.of()), row, scope);
  }

  /** A routine that does no more than a package's declarations do, so that these are checked. */
  static Routine declarations(Procedure stored, Runner runner) throws SQLException {
    return parse(
        "CREATE PROCEDURE "
            + SqlText.name(stored.name() + ".", runner.dialect().syntax())
            + " IS BEGIN NULL; END",
        runner);
  }

  private Routine routine(long placeholders) throws SQLException {
    Scope scope = new Scope();
    Signature signature =
        in.at("CREATE")
            ? PlSqlTypes.head(in, name -> anchor(scope, name)).signature()
            : new Signature("", List.of());
    List<Target.Local> parameters = new ArrayList<>();
    for (Signature.Parameter parameter : signature.parameters()) {
      parameters.add(scope.declare(parameter.name(), parameter.type()));
      scope.variables.put(
          Scope.fold(signature.name().replaceFirst(".*\\.", "") + "." + parameter.name()),
          parameters.get(parameters.size() - 1));
    }
    for (int i = 0; i < placeholders; i++) {
      parameters.add(PlSqlSource.define(scope, PlSqlText.placeholder(i), null));
    }
    if (signature.returns() != null) {
      result = new Target.Local(signature.name(), signature.returns());
      parameters.add(result);
      withinStatement = true;
    }
    return body(signature, parameters, scope);
  }

  private Routine body(Signature signature, List<Target.Local> parameters, Scope scope)
      throws SQLException {
    List<Step> constants = new ArrayList<>();
    Set<String> words = SqlText.names(in.sql(), in.syntax());
    for (Procedure stored : source.packages()) {
      boolean own = signature.name().startsWith(stored.name() + ".");
      if (own || words.contains(Scope.fold(stored.name()))) {
        include(stored, own, scope, constants);
      }
    }
    Step.Label whole = new Step.Label();
    scope.labels.put(BODY, whole);
    scope.variables.put(Scope.fold(PlSqlText.ROW_COUNT), source.rowCount);
    List<Step> steps = new ArrayList<>(List.of(block(scope.nested(), new Step.Label())));
    in.expectEnd();
    if (result != null) {
      steps.add(failure(6503, "PL/SQL: Function returned without value"));
    }
    return new Routine(
        signature,
        List.copyOf(parameters),
        new Step.Block(whole, constants, List.of(), steps),
        List.copyOf(source.steps),
        null,
        null);
  }

  /** Declares a package's constants and exceptions. Its {@code own} members also see the body's. */
  private void include(Procedure stored, boolean own, Scope scope, List<Step> constants)
      throws SQLException {
    Scope inner = new Scope();
    for (String half : PackageSource.halves(stored).subList(0, own ? 2 : 1)) {
      PlSqlParser parser =
          new PlSqlParser(source.reading(PackageSource.of(half, in.syntax()).declarations()));
      parser.owner = stored.name();
      while (!parser.in.atEnd()) {
        parser.declare(inner, constants);
        parser.in.expect(";");
      }
    }
    for (String prefix : own ? List.of("", stored.name() + ".") : List.of(stored.name() + ".")) {
      inner.variables.forEach(
          (name, constant) -> scope.variables.putIfAbsent(Scope.fold(prefix) + name, constant));
      inner.conditions.forEach(
          (name, exception) -> scope.conditions.put(Scope.fold(prefix) + name, exception));
    }
  }

  private SqlType anchor(Scope scope, List<String> name) throws SQLException {
    int last = name.size() - 1;
    Target.Local variable = scope.variables.get(Scope.fold(String.join(".", name)));
    SqlType type =
        variable != null
            ? variable.type()
            : last == 0
                ? null
                : source
                    .table(last > 1 ? name.get(0) : null, name.get(last - 1))
                    .column(name.get(last))
                    .map(Column::type)
                    .orElse(null);
    if (type == null || type.kind() == Kind.OPAQUE) {
      throw in.unsupported("%TYPE of " + String.join(".", name));
    }
    return type;
  }

  private Step block(Scope scope, Step.Label label) throws SQLException {
    in.accept("DECLARE");
    List<Step> declarations = new ArrayList<>();
    while (!in.accept("BEGIN")) {
      declare(scope, declarations);
      in.expect(";");
    }
    List<Step> body = list(scope);
    List<Step.Handler> handlers = new ArrayList<>();
    if (in.accept("EXCEPTION")) {
      while (in.accept("WHEN")) {
        List<Step.Condition> conditions = new ArrayList<>();
        do {
          conditions.addAll(conditions(scope));
        } while (in.accept("OR"));
        in.expect("THEN");
        handlers.add(new Step.Handler(true, conditions, sequence(list(scope))));
      }
    }
    in.expect("END");
    if (in.peek().isName()) {
      in.next();
    }
    return new Step.Block(label, declarations, handlers, body);
  }

  private void declare(Scope scope, List<Step> declarations) throws SQLException {
    if (Stream.of("TYPE", "SUBTYPE", "PROCEDURE", "FUNCTION").anyMatch(in::at)) {
      throw in.unsupported("the declaration of a " + in.peek().key());
    } else if (in.accept("CURSOR")) {
      declarations.add(cursors.declare(scope));
      return;
    } else if (in.accept("PRAGMA")) {
      numberException(scope);
      return;
    }
    String name = in.identifier();
    if (in.accept("EXCEPTION")) {
      // A state of its own tells it from other declared exceptions, which share one code.
      scope.conditions.put(
          Scope.fold(name),
          new Step.Condition(
              0, "65" + (owner == null ? Names.random(8) : owner + "." + name + ";")));
      return;
    }
    in.accept("CONSTANT");
    SqlType type = PlSqlTypes.type(in, anchored -> anchor(scope, anchored));
    Sql value =
        scope.expression(
            in.acceptAny(":=", "DEFAULT") ? Parser.expression(in) : new Expr.Literal(Value.NULL));
    declarations.add(source.assignment(scope.declare(name, type), value));
  }

  private void numberException(Scope scope) throws SQLException {
    if (!in.accept("EXCEPTION_INIT", "(")) {
      throw in.unsupported("PRAGMA " + in.peek().key());
    }
    String name = in.identifier();
    in.expect(",", "-");
    long code = in.integer();
    // The driver may raise any other error itself, and by a code of its own.
    if (code / 1000 != 20 && !Set.of(54L, 2291L, 2292L).contains(code)) {
      throw in.unsupported("EXCEPTION_INIT for this error");
    }
    in.expect(")");
    scope.conditions.put(Scope.fold(name), new Step.Condition((int) code, ""));
  }

  private List<Step.Condition> conditions(Scope scope) throws SQLException {
    String name = String.join(".", in.qualifiedName());
    Step.Condition declared = scope.conditions.get(Scope.fold(name));
    List<Integer> codes = EXCEPTIONS.get(name);
    if (declared != null) {
      return List.of(declared);
    } else if (codes != null) {
      return codes.stream().map(code -> new Step.Condition(code, "")).toList();
    } else if (!name.equals("OTHERS")) {
      throw in.unsupported("the exception " + name);
    }
    return List.of(new Step.Condition(0, ""), new Step.Condition(0, "02"));
  }

  private static Step sequence(List<Step> steps) {
    return new Step.Block(new Step.Label(), List.of(), List.of(), steps);
  }

  /** Statements with their semicolons, up to a word that ends the list. */
  private List<Step> list(Scope scope) throws SQLException {
    if (++nesting > MAX_NESTING) {
      throw Errors.limit("PL/SQL that nests this deeply", MAX_NESTING, "Split it.");
    }
    List<Step> steps = new ArrayList<>();
    while (Stream.of("END", "ELSE", "ELSIF", "WHEN", "EXCEPTION").noneMatch(in::at)) {
      steps.add(statement(scope));
      in.expect(";");
    }
    nesting--;
    return steps;
  }

  private Step statement(Scope scope) throws SQLException {
    if (in.peek(1).is(":=")) {
      Target target = scope.target(in.next());
      in.next();
      return source.assignment(target, scope.expression(Parser.expression(in)));
    }
    return switch (in.peek().key()) {
      case "BEGIN", "DECLARE" -> block(scope.nested(), new Step.Label());
      case "IF", "CASE" -> choice(scope);
      case "LOOP", "WHILE", "FOR" -> loop(scope.nested());
      case "EXIT", "CONTINUE", "RETURN", "NULL" -> jump(scope);
      case "RAISE", "RAISE_APPLICATION_ERROR" -> raise(scope);
      case "OPEN", "FETCH", "CLOSE" -> cursors.statement(scope);
      case "COMMIT", "ROLLBACK", "SAVEPOINT" -> {
        if (withinStatement) {
          throw in.unsupported(in.peek().key() + " in a function or trigger");
        }
        yield new Step.Transaction(in.until(";"));
      }
      case "SELECT", "WITH" -> cursors.selectInto(scope);
      case "INSERT", "UPDATE", "DELETE" -> new Returning(source, scope.nested()).write();
      case "MERGE" -> new Merge(source, scope.nested()).read();
      default -> call(scope);
    };
  }

  private Step.Branch branch(Scope scope, Expr condition, List<Step> body) {
    return new Step.Branch(
        source.noted(new Step.Run(scope.expression(Expr.Call.of("IS TRUE", condition)))).sql(),
        body);
  }

  private Step choice(Scope scope) throws SQLException {
    boolean selects = in.next().is("CASE");
    Expr operand = selects && !in.at("WHEN") ? Parser.expression(in) : null;
    List<Step.Branch> branches = new ArrayList<>();
    while ((!selects && branches.isEmpty()) || in.accept(selects ? "WHEN" : "ELSIF")) {
      Expr test = Parser.expression(in);
      in.expect("THEN");
      branches.add(
          branch(scope, operand == null ? test : Expr.Call.of(Op.EQ, operand, test), list(scope)));
    }
    List<Step> otherwise =
        in.accept("ELSE")
            ? list(scope)
            : selects ? List.of(failure(6592, "CASE not found")) : List.of();
    in.expect("END", selects ? "CASE" : "IF");
    return new Step.Choice(branches, otherwise);
  }

  private static Step failure(int code, String message) {
    return new Step.Action(
        machine -> {
          throw OracleErrors.error(code, message);
        });
  }

  /** Each round starts with the steps that advance the loop, and then tests whether to go on. */
  private Step loop(Scope scope) throws SQLException {
    Step.Label label = new Step.Label();
    List<Step> start = new ArrayList<>();
    List<Step> round = new ArrayList<>();
    Expr goesOn = null;
    if (in.accept("WHILE")) {
      goesOn = Parser.expression(in);
    } else if (in.accept("FOR")) {
      String name = in.identifier();
      in.expect("IN");
      boolean rows = in.at("(", "SELECT") || in.at("(", "WITH") || in.peek(1).is("LOOP");
      goesOn = rows ? cursors.iterate(scope, name, start, round) : count(scope, name, start, round);
    }
    if (goesOn != null) {
      round.add(
          new Step.Choice(
              List.of(branch(scope, goesOn, List.of())), List.of(new Step.Jump(label, false))));
    }
    in.expect("LOOP");
    scope.labels.put(LOOP, label);
    round.addAll(list(scope));
    in.expect("END", "LOOP");
    start.add(new Step.Loop(label, null, round, null));
    return sequence(start);
  }

  private Expr count(Scope scope, String name, List<Step> start, List<Step> round)
      throws SQLException {
    boolean down = in.accept("REVERSE");
    Sql low = scope.expression(Parser.expression(in));
    in.expect("..");
    Sql high = scope.expression(Parser.expression(in));
    Target counter = PlSqlSource.define(scope, name, SqlType.BIGINT);
    Expr current = new Expr.Name(List.of(name));
    Expr one = new Expr.Literal(Value.of(1));
    start.add(
        source.assignment(
            PlSqlSource.define(scope, name + " end", SqlType.BIGINT), down ? low : high));
    start.add(source.assignment(counter, down ? high : low));
    start.add(
        source.assignment(counter, scope.expression(Expr.Call.of(down ? "+" : "-", current, one))));
    round.add(
        source.assignment(counter, scope.expression(Expr.Call.of(down ? "-" : "+", current, one))));
    return Expr.Call.of(down ? Op.GE : Op.LE, current, new Expr.Name(List.of(name + " end")));
  }

  private Step jump(Scope scope) throws SQLException {
    String verb = in.next().key();
    Step.Label label = scope.labels.get(verb.equals("RETURN") ? BODY : LOOP);
    if (verb.equals("NULL")) {
      return sequence(List.of());
    } else if (label == null) {
      throw in.unsupported(verb + " outside a loop");
    }
    Step jump = new Step.Jump(label, verb.equals("CONTINUE"));
    if (verb.equals("RETURN") && result != null) {
      return sequence(
          List.of(source.assignment(result, scope.expression(Parser.expression(in))), jump));
    }
    return in.accept("WHEN")
        ? new Step.Choice(List.of(branch(scope, Parser.expression(in), List.of(jump))), List.of())
        : jump;
  }

  private Step raise(Scope scope) throws SQLException {
    if (in.accept("RAISE")) {
      if (in.at(";")) {
        return new Step.Signal(true, null, null, null);
      }
      String name = in.peek().text();
      Step.Condition condition = conditions(scope).get(0);
      return condition.code() != 0
          ? failure(condition.code(), name)
          : new Step.Action(
              machine -> {
                throw new SQLException(
                    "ORA-06510: unhandled user-defined exception", condition.state(), 6510);
              });
    }
    in.expect("RAISE_APPLICATION_ERROR", "(", "-");
    int code = (int) in.integer();
    in.expect(",");
    Sql message = source.noted(new Step.Run(scope.expression(Parser.expression(in)))).sql();
    in.expect(")");
    return new Step.Action(
        machine -> {
          throw OracleErrors.error(
              code, Objects.toString(machine.evaluate(message, List.of()).content(), ""));
        });
  }

  private Step call(Scope scope) throws SQLException {
    List<String> name = in.qualifiedName();
    List<Sql> arguments = new ArrayList<>();
    if (in.accept("(")) {
      while (!in.at(")") && (arguments.isEmpty() || in.accept(","))) {
        arguments.add(scope.expression(Parser.expression(in)));
      }
      in.expect(")");
    }
    return source.noted(new Step.Call(name, arguments));
  }
}

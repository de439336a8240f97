package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.eval.OracleErrors;
import dev.cipolla.error.Errors;
import dev.cipolla.routine.Signature;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Writes out each call of a catalog's routine, with all its arguments and in their order. */
record CallArguments(Tokens in, Schema schema) {
  private static final int MAX_NESTING = 200;

  static Tokens complete(Tokens in, Schema schema) throws SQLException {
    StringBuilder text = new StringBuilder();
    while (!in.atEnd()) {
      text.append(new CallArguments(in, schema).piece(0));
    }
    return Tokens.of(text.toString(), in.syntax());
  }

  /** Takes a call, or else one token, with the blanks before it. */
  private String piece(int depth) throws SQLException {
    int at = in.position();
    if (in.at("=>")) {
      throw in.unsupported("a named argument for a routine of the server's");
    } else if (depth > MAX_NESTING) {
      throw Errors.limit("calls that nest this deeply", MAX_NESTING, "Split the statement.");
    }
    String gap = at == 0 ? "" : in.sql().substring(in.get(at - 1).end(), in.peek().start());
    Token previous = in.get(Math.max(0, at - 1));
    int length = in.peek(1).is(".") ? 3 : 1;
    String name = in.peek().text() + (length > 1 ? "." + in.peek(2).text() : "");
    Optional<Procedure> callee = Optional.empty();
    if (in.peek().isName() && PackageSource.startsStatement(previous)) {
      callee =
          schema
              .procedure(name)
              .filter(found -> in.peek(length).is("(") || in.peek(length).is(";"));
    } else if (in.peek().isName()
        && in.peek(length).is("(")
        && Stream.of(".", "INTO", "FUNCTION", "PROCEDURE").noneMatch(previous::is)) {
      callee = schema.programs().function(name).filter(found -> !PackageSource.isPackage(found));
    }
    in.seek(at + (callee.isPresent() ? length : 1));
    String start = gap + in.source(at, in.position());
    return callee.isPresent()
        ? start + "(" + String.join(", ", arguments(callee.get(), depth)) + ")"
        : start;
  }

  private List<String> arguments(Procedure callee, int depth) throws SQLException {
    PlSqlTypes.Head head =
        PlSqlTypes.head(Tokens.of(callee.sql(), in.syntax()), anchor -> SqlType.OPAQUE);
    List<String> names =
        head.signature().parameters().stream().map(Signature.Parameter::name).toList();
    Map<String, String> given = new HashMap<>();
    boolean fits = true;
    if (!in.accept("(", ")") && in.accept("(")) {
      do {
        String name = given.size() < names.size() ? names.get(given.size()) : "";
        if (in.peek(1).is("=>")) {
          name = in.identifier();
          in.next();
        }
        fits &= given.put(name, argument(depth)) == null && names.contains(name);
      } while (in.accept(","));
      in.expect(")");
    }
    List<String> arguments = new ArrayList<>();
    for (String name : names) {
      String argument = given.getOrDefault(name, head.defaults().get(name));
      if ("".equals(argument)) {
        throw Errors.refusal(
            "a call of "
                + callee.name()
                + " that leaves out "
                + name
                + ", whose default is computed",
            "Give that argument.");
      }
      fits &= argument != null;
      arguments.add(String.valueOf(argument));
    }
    if (!fits) {
      throw OracleErrors.error(
          6550, "PLS-00306: wrong number or types of arguments in call to '" + callee.name() + "'");
    }
    return arguments;
  }

  private String argument(int depth) throws SQLException {
    StringBuilder text = new StringBuilder(" ");
    for (int open = 0; !in.atEnd() && (open > 0 || !(in.at(",") || in.at(")"))); ) {
      open += in.at("(") ? 1 : in.at(")") ? -1 : 0;
      text.append(piece(depth + 1));
    }
    return text.toString();
  }
}

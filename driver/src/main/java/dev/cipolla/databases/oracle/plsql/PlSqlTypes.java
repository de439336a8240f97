package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.routine.Signature;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the head of a PL/SQL procedure, and the types of parameters and variables. */
final class PlSqlTypes {
  private static final int LONGEST = 32_767;

  private PlSqlTypes() {}

  /** Finds the type that {@code name%TYPE} stands for. */
  @FunctionalInterface
  interface Anchors {
    SqlType of(List<String> name) throws SQLException;
  }

  /** {@code defaults} are by parameter, and empty for those that only the routine can compute. */
  record Head(Signature signature, Map<String, String> defaults) {}

  /** Reads CREATE PROCEDURE or FUNCTION up to its declarations. */
  static Head head(Tokens in, Anchors anchors) throws SQLException {
    in.until("PROCEDURE", "FUNCTION");
    boolean function = in.next().is("FUNCTION");
    in.accept("IF", "NOT", "EXISTS");
    List<String> name = in.qualifiedName();
    List<Signature.Parameter> parameters = new ArrayList<>();
    Map<String, String> defaults = new HashMap<>();
    if (in.accept("(")) {
      do {
        String parameter = in.identifier();
        Signature.Mode mode =
            in.accept("IN", "OUT")
                ? Signature.Mode.INOUT
                : in.accept("OUT") ? Signature.Mode.OUT : Signature.Mode.IN;
        in.accept("IN");
        if (function && mode != Signature.Mode.IN) {
          throw in.unsupported("a function's OUT parameter");
        }
        parameters.add(
            new Signature.Parameter(parameter, mode, unconstrained(type(in, anchors), in)));
        if (in.acceptAny(":=", "DEFAULT")) {
          defaults.put(parameter, constant(in));
        }
      } while (in.accept(","));
      in.expect(")");
    }
    SqlType returns = null;
    if (function) {
      in.expect("RETURN");
      returns = unconstrained(type(in, anchors), in);
    }
    while (!in.acceptAny("IS", "AS")) {
      if (!in.acceptAny(
          "AUTHID",
          "DEFINER",
          "CURRENT_USER",
          "DETERMINISTIC",
          "PARALLEL_ENABLE",
          "RESULT_CACHE")) {
        throw in.unsupported("this clause in the heading of a routine");
      }
    }
    return new Head(
        new Signature(name.get(name.size() - 1), List.copyOf(parameters), returns), defaults);
  }

  /** Takes a default, and gives it if it means the same where the routine is called. */
  private static String constant(Tokens in) {
    int start = in.position();
    String text = in.until(",");
    return IntStream.range(start, in.position())
            .mapToObj(in::get)
            .allMatch(
                token ->
                    !token.isName()
                        || Stream.of("NULL", "SYSDATE", "USER", "DATE", "TIMESTAMP")
                            .anyMatch(token::is))
        ? text
        : "";
  }

  static SqlType type(Tokens in, Anchors anchors) throws SQLException {
    int start = in.position();
    List<String> name = in.qualifiedName();
    if (in.accept("%", "TYPE")) {
      return anchors.of(name);
    } else if (in.at("(")) {
      in.balanced();
    }
    String text = in.source(start, in.position());
    SqlType type =
        Set.of("PLS_INTEGER", "BINARY_INTEGER").contains(name.get(0))
            ? SqlType.of(Kind.INT)
            : OracleTypes.parse(text);
    if (type.kind() == Kind.OPAQUE) {
      in.seek(start);
      throw in.unsupported("a variable of this type");
    }
    return type;
  }

  /** A parameter takes no length, precision or scale from its type. */
  private static SqlType unconstrained(SqlType type, Tokens in) throws SQLException {
    return switch (type.kind()) {
      case CHAR ->
          throw in.unsupported("a CHAR parameter or result, whose length is its argument's,");
      case VARCHAR -> SqlType.text(Kind.VARCHAR, LONGEST, Collations.CODE_POINT_ORDER);
      case VARBINARY -> SqlType.of(Kind.VARBINARY, LONGEST, 0);
      case DECIMAL -> OracleTypes.NUMBER;
      default -> OracleTypes.isTimestamp(type) ? OracleTypes.timestamp(9) : type;
    };
  }
}

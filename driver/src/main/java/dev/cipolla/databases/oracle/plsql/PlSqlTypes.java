package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.routine.Signature;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads the head of a PL/SQL procedure, and the types of parameters and variables. */
final class PlSqlTypes {
  private static final int LONGEST = 32_767;

  private PlSqlTypes() {}

  /** Finds the type that {@code name%TYPE} stands for. */
  @FunctionalInterface
  interface Anchors {
    SqlType of(List<String> name) throws SQLException;
  }

  /** Reads CREATE PROCEDURE up to its declarations. */
  static Signature signature(Tokens in, Anchors anchors) throws SQLException {
    in.until("PROCEDURE");
    in.expect("PROCEDURE");
    in.accept("IF", "NOT", "EXISTS");
    List<String> name = in.qualifiedName();
    List<Signature.Parameter> parameters = new ArrayList<>();
    if (in.accept("(")) {
      do {
        String parameter = in.identifier();
        Signature.Mode mode =
            in.accept("IN", "OUT")
                ? Signature.Mode.INOUT
                : in.accept("OUT") ? Signature.Mode.OUT : Signature.Mode.IN;
        in.accept("IN");
        parameters.add(
            new Signature.Parameter(parameter, mode, unconstrained(type(in, anchors), in)));
      } while (in.accept(","));
      in.expect(")");
    }
    if (in.accept("AUTHID")) {
      in.identifier();
    }
    in.expect(in.at("IS") ? "IS" : "AS");
    return new Signature(name.get(name.size() - 1), List.copyOf(parameters));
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
      case CHAR -> throw in.unsupported("a CHAR parameter, whose length is its argument's,");
      case VARCHAR -> SqlType.text(Kind.VARCHAR, LONGEST, Collations.CODE_POINT_ORDER);
      case VARBINARY -> SqlType.of(Kind.VARBINARY, LONGEST, 0);
      case DECIMAL -> OracleTypes.NUMBER;
      default -> OracleTypes.isTimestamp(type) ? OracleTypes.timestamp(9) : type;
    };
  }
}

package dev.cipolla.routine;

import dev.cipolla.schema.Members;
import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A routine's name and parameters, and a function's type. */
public record Signature(String name, List<Parameter> parameters, @Nullable SqlType returns) {
  public Signature(String name, List<Parameter> parameters) {
    this(name, parameters, null);
  }

  /** The words that can follow the first one of a type. */
  private static final Set<String> TYPE_WORDS =
      Set.of(
          "PRECISION",
          "VARYING",
          "CHAR",
          "CHARACTER",
          "VARCHAR",
          "VARBINARY",
          "UNSIGNED",
          "SIGNED",
          "ZEROFILL",
          "BINARY",
          "ASCII",
          "UNICODE");

  public enum Mode {
    IN,
    OUT,
    INOUT
  }

  public record Parameter(String name, Mode mode, SqlType type) {}

  /** Of a procedure in the catalog. Text has a collation only where one was declared. */
  public static Signature of(Procedure procedure, Syntax syntax) throws SQLException {
    return of(procedure, syntax, null);
  }

  /** As it is in a database that has this collation. */
  public static Signature of(Procedure procedure, Syntax syntax, @Nullable String collation)
      throws SQLException {
    Tokens in = Tokens.of(procedure.sql(), syntax.standard());
    return RoutineLanguage.of(syntax).signature(in, collation);
  }

  /** The text that follows a procedure's signature and characteristics. */
  public static String body(Procedure procedure, Syntax syntax) throws SQLException {
    if (Units.of(syntax).isPresent()) {
      // The heading of a whole statement hides nothing from those who look for what it names.
      return procedure.sql();
    }
    Tokens in = Tokens.of(procedure.sql(), syntax.standard());
    read(in, null);
    return procedure.sql().substring(in.peek().start()).strip();
  }

  /** A CREATE PROCEDURE up to its body. */
  public static String header(String sql, Syntax syntax) throws SQLException {
    Tokens in = Tokens.of(sql, syntax.standard());
    read(in, null);
    return in.source(0, in.position());
  }

  /**
   * Reads CREATE PROCEDURE or FUNCTION up to its body.
   *
   * @param collation the database's, for text that declares none
   */
  public static Signature read(Tokens in, @Nullable String collation) throws SQLException {
    in.expect("CREATE");
    in.accept("OR", "REPLACE");
    if (in.accept("DEFINER")) {
      in.until("PROCEDURE", "FUNCTION");
    }
    boolean function = in.accept("FUNCTION");
    if (!function) {
      in.expect("PROCEDURE");
    }
    in.accept("IF", "NOT", "EXISTS");
    List<String> name = in.qualifiedName();
    List<Parameter> parameters = new ArrayList<>();
    in.expect("(");
    if (!in.at(")")) {
      do {
        Mode mode = in.accept("OUT") ? Mode.OUT : in.accept("INOUT") ? Mode.INOUT : Mode.IN;
        in.accept("IN");
        parameters.add(new Parameter(in.identifier(), mode, type(in, collation)));
      } while (in.accept(","));
    }
    in.expect(")");
    SqlType returns = null;
    if (function) {
      in.expect("RETURNS");
      returns = type(in, collation);
    }
    skipCharacteristics(in);
    return new Signature(name.get(name.size() - 1), List.copyOf(parameters), returns);
  }

  private static void skipCharacteristics(Tokens in) throws SQLException {
    while (true) {
      if (in.accept("COMMENT")) {
        in.string();
      } else if (in.accept("SQL", "SECURITY")) {
        in.identifier();
      } else if (!(in.accept("LANGUAGE", "SQL")
          || in.accept("DETERMINISTIC")
          || in.accept("NOT", "DETERMINISTIC")
          || in.accept("CONTAINS", "SQL")
          || in.accept("NO", "SQL")
          || in.accept("READS", "SQL", "DATA")
          || in.accept("MODIFIES", "SQL", "DATA"))) {
        return;
      }
    }
  }

  /** The type of a parameter or a variable. */
  static SqlType type(Tokens in, @Nullable String databaseCollation) throws SQLException {
    int start = in.position();
    in.identifier();
    while (in.at("(") || (TYPE_WORDS.contains(in.peek().key()) && !in.at("CHARACTER", "SET"))) {
      if (in.at("(")) {
        in.balanced();
      } else {
        in.next();
      }
    }
    String text = in.source(start, in.position());
    String collation = databaseCollation;
    if (in.accept("CHARACTER", "SET") || in.accept("CHARSET")) {
      collation = defaultCollation(in.next().text().toLowerCase(Locale.ROOT), in.syntax());
    }
    if (in.accept("COLLATE")) {
      collation = in.next().text();
    }
    SqlType type =
        RoutineLanguage.of(in.syntax())
            .type(Members.spelledOut(text, collation, in.syntax()), collation);
    if (type.kind() == Kind.OPAQUE) {
      in.seek(start);
      throw in.unsupported("a variable of this type");
    }
    return type;
  }

  private static String defaultCollation(String charset, Syntax syntax) {

    return switch (charset) {
      case "binary" -> "binary";
      case "latin1" -> "latin1_swedish_ci";
      default -> syntax.language().defaultCollation(charset, syntax.version());
    };
  }
}

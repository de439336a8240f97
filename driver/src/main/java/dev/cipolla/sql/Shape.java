package dev.cipolla.sql;

import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One statement after the lexer, with the literals that do not affect its plan lifted out as
 * parameters. Making a shape is cheap, accepts any statement, and fails only on text that does not
 * lex.
 */
public interface Shape {
  /** Splits a string at its semicolons, but not inside the body of a routine or trigger. */
  static List<Shape> split(String sql, Syntax syntax) throws SQLException {
    return LexedShape.split(sql, syntax);
  }

  /** The statement as it was written. */
  String text();

  Syntax syntax();

  /** Equal for statements that give the same tree: those that differ in lifted literals alone. */
  String key();

  /**
   * The first keyword in upper case. It is SELECT, UPDATE or DELETE after WITH, SELECT for "(",
   * TABLE and VALUES, and CALL for JDBC's call escapes.
   */
  String verb();

  /**
   * Every word and quoted identifier, unquoted and in lower case, those in executable comments
   * included.
   */
  Set<String> words();

  /**
   * The names in table or procedure position (after FROM, JOIN, INTO, UPDATE, CALL and so on), as
   * far as a lexer can tell.
   */
  Set<String> tableNames();

  /** How many {@code ?} the application wrote. */
  int placeholders();

  /** The application's parameters, followed by the lifted literals. */
  List<Value> values(List<Value> parameters);

  /** The items of its select list from which a number has been lifted. */
  List<SelectConstants.Item> selectConstants();

  /** A new cursor at the statement's first token. It ends before the semicolon. */
  Tokens tokens();

  /** Parses a query or a write; refuses all else. */
  Statement parse() throws SQLException;

  /** As {@link #parse}, and also takes INTO with user variables, and SQL_CALC_FOUND_ROWS. */
  TopLevel parseTopLevel() throws SQLException;

  /** Null if it is no statement about the session. */
  @Nullable SessionStatement parseSessionStatement() throws SQLException;

  default StatementKind kind() {
    return StatementKind.of(verb());
  }
}

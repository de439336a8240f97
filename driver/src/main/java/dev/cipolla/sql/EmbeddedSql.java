package dev.cipolla.sql;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the SQL inside a statement that has no tree, such as SHOW or MariaDB's compound ones. */
public final class EmbeddedSql {
  private static final Set<String> QUERY_STARTS = Keywords.setOf("SELECT WITH TABLE VALUES");
  private static final Set<String> WITH_BODY =
      Keywords.setOf("VIEW PROCEDURE FUNCTION TRIGGER EVENT");
  private static final Set<String> PARTITIONINGS = Keywords.setOf("HASH RANGE LIST");

  private EmbeddedSql() {}

  /**
   * The outermost subqueries, but for the body of a view or routine and the query that fills a new
   * table. One that cannot be read is refused.
   */
  public static List<Query> subqueries(Shape shape) throws SQLException {
    Tokens in = shape.tokens();
    List<Query> found = new ArrayList<>();
    String object = definedObject(shape);
    if (WITH_BODY.contains(object)) {
      return found;
    }
    int end =
        shape.verb().equals("CREATE") && object.equals("TABLE")
            ? startOfRows(shape)
            : Integer.MAX_VALUE;
    while (!in.atEnd() && in.position() < end) {
      if (in.at("(") && QUERY_STARTS.contains(in.peek(1).key())) {
        in.next();
        found.add(Parser.query(in));
        in.expect(")");
        if (in.at("UNION") || in.at("INTERSECT") || in.at("EXCEPT") || in.at("ORDER")) {
          throw in.unsupported("a subquery that starts with a query in parentheses");
        }
      } else {
        in.next();
      }
    }
    return found;
  }

  /** TABLE, VIEW or a kind of routine, for a CREATE or ALTER of one. Otherwise it is empty. */
  public static String definedObject(Shape shape) {
    Tokens in = shape.tokens();
    if (in.acceptAny("CREATE", "ALTER")) {
      for (; !in.atEnd() && !in.at("INDEX"); in.next()) {
        if (in.at("TABLE") || WITH_BODY.contains(in.peek().key())) {
          return in.peek().key();
        }
      }
    }
    return "";
  }

  /** Where the query of CREATE TABLE starts, or else its end. */
  private static int startOfRows(Shape shape) {
    Tokens in = shape.tokens();
    Parentheses parentheses = new Parentheses(in);
    while (!in.atEnd() && !in.at("AS") && !in.at("SELECT")) {
      int opens = 0;
      while (in.peek(opens).is("(")) {
        opens++;
      }
      if (opens > 0
          && QUERY_STARTS.contains(in.peek(opens).key())
          && !PARTITIONINGS.contains(in.peek(-1).key())) {
        break;
      }
      in.seek(1 + (opens > 0 ? parentheses.closing(in.position()) : in.position()));
    }
    return in.position();
  }

  /** Whether any part of the statement has the server run SQL from a string. */
  public static boolean isDynamic(Shape shape) {
    for (Tokens in = shape.tokens(); !in.atEnd(); in.next()) {
      if (in.at("EXECUTE", "IMMEDIATE")
          || (in.at("PREPARE") && in.peek(1).isName() && in.peek(2).is("FROM"))) {
        return true;
      }
    }
    return false;
  }
}

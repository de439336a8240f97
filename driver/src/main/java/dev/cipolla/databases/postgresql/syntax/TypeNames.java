package dev.cipolla.databases.postgresql.syntax;

import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.Set;

/** Reads the name of a type into one spelling, which is SQL again. */
public final class TypeNames {
  private static final Set<String> FIELDS =
      Set.of("YEAR", "MONTH", "DAY", "HOUR", "MINUTE", "SECOND");

  private TypeNames() {}

  static boolean atTimeZone(Tokens in) {
    return (in.at("TIME") || in.at("TIMESTAMP"))
        && (in.peek(1).is("WITH") || in.peek(1).is("WITHOUT"))
        && in.peek(2).is("TIME");
  }

  public static String read(Tokens in) throws SQLException {
    if (in.peek().text().equals("pg_catalog") && in.peek(1).is(".")) {
      in.seek(in.position() + 2);
    }
    boolean interval = in.at("INTERVAL");
    StringBuilder type = new StringBuilder(name(in));
    while (in.accept(".")) {
      type.append('.').append(name(in));
    }
    if (in.at("PRECISION") || in.at("VARYING")) {
      type.append(' ').append(in.next().text());
    }
    type.append(interval ? intervalFields(in) : "");
    if (in.accept("(")) {
      type.append('(')
          .append(in.integer())
          .append(in.accept(",") ? "," + (in.accept("-") ? "-" : "") + in.integer() : "")
          .append(')');
      in.expect(")");
    }
    if (in.accept("WITH", "TIME", "ZONE")) {
      type.append(" with time zone");
    }
    in.accept("WITHOUT", "TIME", "ZONE");
    boolean array = in.accept("ARRAY");
    while (in.accept("[")) {
      array = true;
      if (!in.at("]")) {
        in.integer();
      }
      in.expect("]");
    }
    // In capitals, as the planner knows this cast to keep the order of its values.
    return array ? type + "[]" : type.toString().equals("date") ? "DATE" : type.toString();
  }

  private static String name(Tokens in) throws SQLException {
    boolean quoted = in.peek().kind() == Token.Kind.QUOTED;
    return quoted ? PgNames.quote(in.identifier()) : in.identifier();
  }

  static String intervalFields(Tokens in) {
    if (!FIELDS.contains(in.peek().key())) {
      return "";
    }
    String first = " " + in.next().text();
    return FIELDS.contains(in.peek(1).key()) && in.accept("TO")
        ? first + " to " + in.next().text()
        : first;
  }
}

package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.error.Errors;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The specification or the body of a package, taken apart. It may have no state, since the driver's
 * connections do not share Oracle's sessions with the server's own PL/SQL.
 *
 * @param declarations its constants and exceptions, each with its semicolon
 */
record PackageSource(String declarations, List<Member> members) {
  /** Stands between the specification and the body in the catalog. */
  static final String BORDER = "\n--cipolla_body\n";

  /** Ends the name of a member that the specification does not list. */
  private static final String PRIVATE = "$PRIVATE";

  private static final Set<String> STATEMENT_STARTS = Set.of(";", "BEGIN", "THEN", "ELSE", "LOOP");

  /** {@code rest} follows the name. It has no body where the member is only declared. */
  record Member(boolean function, String name, String rest, boolean hasBody) {}

  static boolean isPackage(Procedure stored) {
    return stored.sql().contains(BORDER);
  }

  /** The statements of the specification and of the body. One that is missing is empty. */
  static List<String> halves(Procedure stored) {
    return List.of(stored.sql().split(BORDER, 2));
  }

  static boolean startsStatement(Token previous) {
    return STATEMENT_STARTS.contains(previous.key());
  }

  static PackageSource of(String sql, Syntax syntax) throws SQLException {
    StringBuilder declarations = new StringBuilder();
    List<Member> members = new ArrayList<>();
    Tokens in = Tokens.of(sql, syntax);
    in.until("IS", "AS");
    in.acceptAny("IS", "AS");
    while (!in.atEnd() && !in.at("END")) {
      int start = in.position();
      if (in.at("PROCEDURE") || in.at("FUNCTION")) {
        members.add(member(in));
      } else if (in.at("PRAGMA", "RESTRICT_REFERENCES")) {
        in.until(";");
      } else {
        requireStateless(in);
        declarations.append(in.source(start, in.position())).append("; ");
      }
      in.expect(";");
    }
    return new PackageSource(declarations.toString(), members);
  }

  private static void requireStateless(Tokens in) throws SQLException {
    if (in.peek(1).is("CONSTANT")) {
      in.until(":=", "DEFAULT", ";");
      while (!in.atEnd() && !in.at(";")) {
        // The driver works a constant out anew for each call.
        if ((in.peek(1).is("(") && in.peek().isName())
            || Stream.of(
                    "SYSDATE",
                    "SYSTIMESTAMP",
                    "CURRENT_DATE",
                    "CURRENT_TIMESTAMP",
                    "LOCALTIMESTAMP",
                    "NEXTVAL")
                .anyMatch(in::at)) {
          throw in.unsupported("a package's constant that is computed by a function");
        }
        in.next();
      }
    } else if (in.peek(1).is("EXCEPTION") || in.at("PRAGMA", "EXCEPTION_INIT")) {
      in.until(";");
    } else {
      throw in.unsupported(
          in.at("BEGIN") ? "a package's initialization" : "a package's variable, cursor or type");
    }
  }

  private static Member member(Tokens in) throws SQLException {
    boolean function = in.next().is("FUNCTION");
    if (in.peek().kind() != Token.Kind.WORD) {
      throw in.unsupported("a quoted name of a package's member");
    }
    String name = in.identifier();
    int start = in.position();
    in.until(";", "IS", "AS");
    boolean hasBody = !in.at(";");
    if (hasBody) {
      in.until("BEGIN", "PROCEDURE", "FUNCTION");
      if (!in.accept("BEGIN")) {
        throw in.unsupported("a subprogram within another");
      }
      for (int depth = 1; depth > 0 && !in.atEnd(); ) {
        if (!in.accept("END", "IF") && !in.accept("END", "LOOP")) {
          Token token = in.accept("END", "CASE") ? in.peek(-2) : in.next();
          depth += token.is("END") ? -1 : token.is("BEGIN") || token.is("CASE") ? 1 : 0;
        }
      }
      in.until(";");
    }
    return new Member(function, name, in.source(start, in.position()), hasBody);
  }

  /** The members of this body as routines of their own, named "PACKAGE.MEMBER". */
  List<Procedure> routines(String owner, PackageSource specification, Syntax syntax)
      throws SQLException {
    Map<String, Member> defined = new LinkedHashMap<>();
    Map<String, String> names = new HashMap<>();
    for (Member member : members) {
      if (member.hasBody() && defined.put(member.name(), member) != null) {
        throw Errors.refusal(
            "the overloaded " + owner + "." + member.name() + " in a package on protected tables",
            "Give each its own name.");
      }
      boolean listed =
          specification.members().stream().anyMatch(known -> known.name().equals(member.name()));
      names.put(member.name(), owner + "." + member.name() + (listed ? "" : PRIVATE));
    }
    List<Procedure> routines = new ArrayList<>();
    for (Member member : defined.values()) {
      String name = Objects.requireNonNull(names.get(member.name()));
      String head =
          "CREATE "
              + (member.function() ? "FUNCTION " : "PROCEDURE ")
              + SqlText.name(name, syntax)
              + " ";
      String sql = head + qualified(Tokens.of(member.rest(), syntax), owner, defined, names);
      routines.add(new Procedure(name, sql, member.function() ? Procedure.Settings.NONE : null));
    }
    return routines;
  }

  /** A member's text, with the full name at each call of another. */
  private static String qualified(
      Tokens in, String owner, Map<String, Member> defined, Map<String, String> names) {
    StringBuilder text = new StringBuilder();
    Set<String> declared = new HashSet<>();
    boolean declaring = true;
    boolean inSql = false;
    int copied = 0;
    while (!in.atEnd()) {
      Token previous = in.get(Math.max(0, in.position() - 1));
      int start = in.peek().start();
      if (in.peek().text().equals(owner)
          && in.peek(1).is(".")
          && defined.containsKey(in.peek(2).text())) {
        in.seek(in.position() + 2);
      }
      Token token = in.next();
      declaring = token.is("DECLARE") || (declaring && !token.is("BEGIN"));
      inSql =
          !token.is(";")
              && (inSql
                  || Stream.of("SELECT", "INSERT", "UPDATE", "DELETE", "MERGE")
                      .anyMatch(token::is));
      Member member =
          token.isName() && !previous.is(".") && !previous.is("END")
              ? defined.get(token.text())
              : null;
      if (member == null) {
        continue;
      } else if (previous.is("FOR")
          || (declaring
              && Stream.of("(", ",", ";", "IS", "AS", "DECLARE").anyMatch(previous::is)
              && in.peek().isName())) {
        declared.add(token.text());
      }
      // In SQL, a name without parentheses may be a column's, which would come first.
      boolean calls =
          member.function()
              ? in.at("(")
                  ? !previous.is("INTO")
                  : !inSql && !member.rest().startsWith("(") && !in.at(".") && !in.at("=>")
              : startsStatement(previous) && (in.at("(") || in.at(";"));
      if (calls && !declared.contains(token.text())) {
        text.append(in.sql(), copied, start).append(names.get(member.name()));
        copied = token.end();
      }
    }
    return text + in.sql().substring(copied);
  }
}

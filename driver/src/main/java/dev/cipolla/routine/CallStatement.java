package dev.cipolla.routine;

import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A CALL, or JDBC's escape for one.
 *
 * @param name the procedure's, after its database if that was written
 * @param returns whether it calls a function, whose result is the first placeholder
 */
public record CallStatement(List<String> name, List<Argument> arguments, boolean returns) {
  /**
   * One argument as written.
   *
   * @param sql with each placeholder written as a quoted name: {@code `?0`}, {@code `?1`}
   * @param placeholder its number from 0 if the whole argument is a placeholder, and else -1
   */
  public record Argument(String sql, int placeholder) {
    @Override
    public String toString() {
      return "Argument[" + placeholder + "]";
    }
  }

  public static CallStatement of(Shape shape) throws SQLException {
    Tokens in = shape.tokens();
    boolean escaped = in.accept("{");
    boolean returns = escaped && in.peek().kind() == Token.Kind.PLACEHOLDER && in.peek(1).is("=");
    in.seek(in.position() + (returns ? 2 : 0));
    in.expect("CALL");
    List<String> name = in.qualifiedName();
    List<Argument> arguments = new ArrayList<>();
    int placeholders = returns ? 1 : 0;
    if (!in.accept("(", ")") && in.accept("(")) {
      do {
        int start = in.position();
        in.until(",");
        StringBuilder sql = new StringBuilder();
        int copied = start;
        for (int i = start; i < in.position(); i++) {
          if (in.get(i).kind() == Token.Kind.PLACEHOLDER) {
            sql.append(in.source(copied, i)).append(" `?").append(placeholders++).append("` ");
            copied = i + 1;
          }
        }
        boolean whole = copied > start && in.position() == start + 1;
        sql.append(in.source(copied, in.position()));
        arguments.add(new Argument(sql.toString(), whole ? placeholders - 1 : -1));
      } while (in.accept(","));
      in.expect(")");
    }
    if (escaped) {
      in.expect("}");
    }
    in.expectEnd();
    return new CallStatement(name, List.copyOf(arguments), returns);
  }

  public String procedure() {
    return name.get(name.size() - 1);
  }
}

package dev.cipolla.databases.oracle;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Grammar;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads Oracle's pseudocolumns, sequences, outer join marks, LISTAGG and CONNECT BY. */
final class OracleOperands implements Language.Operands {
  private final Grammar grammar;

  /** For each sequence that has been named, whether it was for NEXTVAL. */
  private final Map<String, Boolean> sequences = new HashMap<>();

  OracleOperands(Grammar grammar) {
    this.grammar = grammar;
  }

  @Override
  public @Nullable Expr operand() throws SQLException {
    Tokens in = grammar.in;
    if (in.accept("ROWNUM")) {
      return Expr.Call.of(OracleQueries.ROWNUM);
    } else if (in.acceptAny(Hierarchy.LEVEL, Hierarchy.LEAF)) {
      return Expr.Call.of(in.peek(-1).key());
    } else if (in.at(Hierarchy.PRIOR) || in.at(Hierarchy.ROOT)) {
      int siblings = grammar.enter();
      Expr call = Expr.Call.of(in.next().key(), grammar.operands.operand());
      grammar.leave(siblings);
      return call;
    } else if (in.at("CONNECT_BY_ISCYCLE")
        || in.at("PERCENT_RANK", "(")
        || in.at("CUME_DIST", "(")) {
      throw in.unsupported(in.peek().key());
    } else if (in.accept("LISTAGG", "(")) {
      return list();
    } else if (!in.atIdentifier()) {
      return null;
    }
    int last = 0;
    while (in.peek(last + 1).is(".") && in.peek(last + 2).isName()) {
      last += 2;
    }
    if (in.peek(last + 1).is("(") && in.peek(last + 2).is("+") && in.peek(last + 3).is(")")) {
      Expr column = grammar.operands.column();
      in.expect("(", "+", ")");
      return Expr.Call.of(OracleQueries.OUTER, column);
    }
    String word = in.peek(last).kind() == Token.Kind.WORD ? in.peek(last).text() : "";
    if (last > 0 && (word.equals("ROWID") || word.equals("ORA_ROWSCN"))) {
      throw in.unsupported(word);
    }
    return last > 0 && (word.equals("NEXTVAL") || word.equals("CURRVAL"))
        ? sequence(word, last)
        : null;
  }

  @Override
  public @Nullable Expr afterWhere(@Nullable Expr where) throws SQLException {
    Tokens in = grammar.in;
    if (!in.at("START", "WITH") && !in.at("CONNECT", "BY")) {
      return where;
    }
    Expr start = in.accept("START", "WITH") ? grammar.expression() : null;
    in.expect("CONNECT", "BY");
    String option = in.accept("NOCYCLE") ? "NOCYCLE" : null;
    Expr connects = grammar.expression();
    if (start == null) {
      start = in.accept("START", "WITH") ? grammar.expression() : Hierarchy.ALWAYS;
    }
    List<Query.Ordering> siblings =
        in.accept("ORDER", "SIBLINGS", "BY") ? grammar.queries.orderings() : List.of();
    return new Expr.Call(
        Hierarchy.CLAUSES,
        option,
        List.of(
            where == null ? Hierarchy.ALWAYS : where,
            start,
            connects,
            Hierarchy.window("ROW_NUMBER", siblings)));
  }

  private Expr sequence(String word, int last) throws SQLException {
    Tokens in = grammar.in;
    boolean next = word.equals("NEXTVAL");
    Boolean earlier = sequences.put(in.peek(last - 2).text(), next);
    // Oracle takes one number for a row, however often the statement names the sequence.
    if (earlier != null && (earlier || next)) {
      throw in.unsupported("a second use of a sequence beside its NEXTVAL");
    }
    String name = in.source(in.position(), in.position() + last - 1);
    in.seek(in.position() + last + 1);
    return new Expr.Call(word, name, List.of());
  }

  private Expr list() throws SQLException {
    Tokens in = grammar.in;
    boolean distinct = in.accept("DISTINCT");
    Expr value = grammar.expression();
    String separator = in.accept(",") ? in.string() : "";
    in.expect(")", "WITHIN", "GROUP", "(");
    List<Query.Ordering> order = grammar.queries.orderBy();
    in.expect(")");
    return new Expr.Aggregate("LISTAGG", distinct, List.of(value), order, separator);
  }
}

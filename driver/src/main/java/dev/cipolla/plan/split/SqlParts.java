package dev.cipolla.plan.split;

import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.value.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Lets SQL with values be put together as plain strings. A value stands in the text as a numbered
 * mark, and {@link #finish} turns the marks that are left into placeholders, in their final order.
 */
public final class SqlParts {
  // No database allows NUL in a name, and no literal with it is spelt out.
  private static final char MARK = '\0';

  private final QueryDialect dialect;
  private final List<Part> parts = new ArrayList<>();

  /** A placeholder with its argument, or else a literal. */
  private record Part(String text, ServerSql.@Nullable Argument argument, @Nullable Term literal) {}

  SqlParts(QueryDialect dialect) {
    this.dialect = dialect;
  }

  static boolean hasValue(String sql) {
    return sql.indexOf(MARK) >= 0;
  }

  /** A term that the server sees as it is. */
  public String shown(Term term, Evaluator value) {
    String literal =
        term instanceof Term.Constant constant ? dialect.literal(constant.value()) : null;
    String placeholder = dialect.placeholder(term.type());
    if (!placeholder.contains("?")) {
      return add(new Part(placeholder, null, null));
    }
    Evaluator typed =
        term.type().kind() != Kind.BOOLEAN
            ? value
            : (row, context) ->
                value.evaluate(row, context) instanceof Long truth ? (Object) (truth != 0) : null;
    return literal != null
        ? add(new Part(literal, null, term))
        : add(placeholder, typed, new ServerSql.Clear(term));
  }

  /** An encrypted form of the term. */
  public String hidden(Term term, Evaluator ciphertext) {
    return add("?", ciphertext, new ServerSql.Encrypted(term));
  }

  /** Any number of encrypted forms of the term. With none, the server gets {@code otherwise}. */
  String hiddenList(Term term, Evaluator ciphertexts, String otherwise) {
    return add(
        ServerSql.LIST + otherwise + ServerSql.LIST, ciphertexts, new ServerSql.Encrypted(term));
  }

  /** A value that is no part of the statement's data, such as a public key. */
  public String bound(Evaluator value) {
    return add("?", value, new ServerSql.Generated());
  }

  /** Whether a condition without columns holds. */
  String outcome(Term condition, Evaluator truth) {
    return add("?", truth, new ServerSql.Outcome(condition));
  }

  /** The marked value, unless {@code instead} gives one. */
  public String unless(String mark, Evaluator instead) {
    Part part = parts.get(Integer.parseInt(mark, 1, mark.length() - 1, 10));
    ServerSql.Argument usual = Objects.requireNonNull(part.argument());
    return add(
        part.text(),
        (row, context) -> {
          Object value = instead.evaluate(row, context);
          return value != null ? value : usual.evaluate(row, context);
        },
        usual.label());
  }

  private String add(String text, Evaluator value, ServerSql.Label label) {
    return add(new Part(text, new ServerSql.Argument(value, label), null));
  }

  private String add(Part part) {
    parts.add(part);
    return MARK + Integer.toString(parts.size() - 1) + MARK;
  }

  public ServerSql finish(String sql) {
    StringBuilder text = new StringBuilder();
    List<ServerSql.Argument> bindings = new ArrayList<>();
    List<Term> literals = new ArrayList<>();
    int from = 0;
    for (int open = sql.indexOf(MARK); open >= 0; open = sql.indexOf(MARK, from)) {
      int close = sql.indexOf(MARK, open + 1);
      Part part = parts.get(Integer.parseInt(sql, open + 1, close, 10));
      text.append(sql, from, open).append(part.text());
      Optional.ofNullable(part.argument()).ifPresent(bindings::add);
      Optional.ofNullable(part.literal()).ifPresent(literals::add);
      from = close + 1;
    }
    return new ServerSql(text.append(sql, from, sql.length()).toString(), bindings, literals);
  }
}

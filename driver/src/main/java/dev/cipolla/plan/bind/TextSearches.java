package dev.cipolla.plan.bind;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.TextSearch;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Binds MATCH ... AGAINST where it is a condition on a protected column. */
public final class TextSearches {
  private TextSearches() {}

  /** Null unless the condition is a MATCH on a protected column, alone or followed by "> 0". */
  static @Nullable Term bind(Expr.Call condition, TermBinder terms, Binding binding)
      throws SQLException {
    if (condition.name().equals("MATCH")) {
      return search(condition, terms, binding);
    }
    Term search =
        (condition.name().equals(Op.GT) || condition.name().equals(Op.NE))
                && condition.arguments().get(0) instanceof Expr.Call call
                && call.name().equals("MATCH")
            ? search(call, terms, binding)
            : null;
    if (search == null) {
      return null;
    }
    Term least =
        Binding.checked(
            terms.bind(condition.arguments().get(1)),
            (value, context) -> {
              if (!(value instanceof Number number && number.doubleValue() == 0)) {
                throw Errors.refusal(
                    "to compare the relevance of a search of "
                        + Terms.describe(search.operands().get(0))
                        + ", which the policy protects",
                    "Use MATCH as a condition, or compare it with 0.");
              }
              return value;
            });
    return binding.call(Op.AND, search, binding.call(Op.NOT, binding.call(Op.IS_NULL, least)));
  }

  /** Null if the server can search, since no column is protected. */
  private static @Nullable Term search(Expr.Call match, TermBinder terms, Binding binding)
      throws SQLException {
    List<Term> columns = terms.bind(match.arguments().subList(0, match.arguments().size() - 1));
    if (!binding.secrets().anyProtected(columns)) {
      return null;
    }
    Term query = terms.bind(match.arguments().get(columns.size()));
    if (!Terms.symbols(query).isEmpty()) {
      throw Fault.WRONG_ARGUMENTS.error("Incorrect arguments to AGAINST");
    }
    List<Term> operands = Stream.concat(columns.stream(), Stream.of(query)).toList();
    boolean ownParser =
        index(columns, binding).options().toUpperCase(Locale.ROOT).contains("PARSER");
    Optional<TextSearch> search =
        ownParser
            ? Optional.empty()
            : binding
                .semantics()
                .textSearch(match.option(), operands.stream().map(Term::type).toList());
    if (search.isEmpty()) {
      throw Errors.refusal(
          "this full-text search of "
              + Terms.describe(columns.get(0))
              + ", which the policy protects, so that the driver must search",
          "Use the built-in parser and stopwords, no query expansion, and a collation that ignores accents or is binary.");
    }
    Term.Call test = new Term.Call(TextSearch.NAME, match.option(), operands, search.get().test());
    binding.secrets().note(test);
    return test;
  }

  private static Table.Index index(List<Term> columns, Binding binding) throws SQLException {
    Set<Term> wanted = columns.stream().map(TextSearches::source).collect(Collectors.toSet());
    for (Relation.Scan scan : binding.scans()) {
      for (Table.Index index : scan.table().indexes()) {
        if (index.kind() == Table.IndexKind.FULLTEXT
            && index.columns().stream()
                .map(name -> scan.symbol(scan.table().column(name).orElseThrow()).ref())
                .collect(Collectors.toSet())
                .equals(wanted)) {
          return index;
        }
      }
    }
    throw Fault.NO_FULLTEXT_INDEX.error("Can't find FULLTEXT index matching the column list");
  }

  private static Term source(Term column) {
    return column instanceof Term.Ref ref
            && ref.symbol().isColumn()
            && ref.symbol().sources().size() == 1
        ? source(ref.symbol().sources().get(0))
        : column;
  }

  /**
   * Refuses a query whose rows the database would sort by a score that the driver does not have.
   */
  public static void requireOwnOrder(Relation rows) throws SQLException {
    if (rows instanceof Relation.Project project) {
      requireOwnOrder(project.input());
    } else if (rows instanceof Relation.Limit limit) {
      requireOwnOrder(limit.input());
    } else if (rows instanceof Relation.Filter filter) {
      for (Term condition : filter.conditions()) {
        if (condition instanceof Term.Call call
            && call.is(TextSearch.NAME)
            && call.option() == null) {
          throw Errors.refusal(
              "to sort by the relevance of a search of "
                  + Terms.describe(call.operands().get(0))
                  + ", which the policy protects",
              "Add an ORDER BY, or search IN BOOLEAN MODE.");
        }
      }
    }
  }
}

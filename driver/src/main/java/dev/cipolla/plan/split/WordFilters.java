package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.TextSearch;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Narrows MATCH ... AGAINST to the rows whose search cells may hold its words. */
record WordFilters(Workspace workspace, Renderer renderer) {
  /** A search for any of more words than this is not narrowed. */
  private static final int ALTERNATIVES = 4;

  /** A condition that holds at least where the search does, or null. */
  @Nullable String candidates(Term.Call match) throws SQLException {
    List<Term> columns = match.operands().subList(0, match.operands().size() - 1);
    Term query = renderer.expand(match.operands().get(columns.size()));
    TextSearch search =
        workspace
            .semantics()
            .textSearch(match.option(), match.operands().stream().map(Term::type).toList())
            .orElseThrow();
    if (!Terms.isConstant(query) || !query.type().kind().isText()) {
      return null;
    }
    Evaluator text = TermCompiler.constant(query, workspace);
    StringJoiner any = new StringJoiner(" OR ", "(", ")");
    for (Term term : columns) {
      if (!(renderer.remote(term) instanceof Remote.Encrypted column)) {
        return null;
      } else if (!column.has(Form.SEARCH)) {
        workspace.notes().wants(column.source(), "search");
        return null;
      }
      ColumnCipher cipher = column.source().cipher(workspace);
      Cell cell = column.source().storage().open(Form.SEARCH).orElseThrow();
      for (int i = 0; i < ALTERNATIVES; i++) {
        int index = i;
        Evaluator mask =
            (row, context) -> {
              List<String> words =
                  text.evaluate(row, context) instanceof String value
                      ? alternative(search.words().of(value), index, columns.size())
                      : null;
              return words == null ? null : cipher.wordMask(cell, words);
            };
        any.add(
            workspace
                .queries()
                .hasBits(column.cell(Form.SEARCH), workspace.parts().hidden(query, mask)));
      }
    }
    return any.toString();
  }

  /** The words that one column must hold for this alternative; null if there is no such one. */
  private static @Nullable List<String> alternative(
      List<List<String>> all, int index, int columns) {
    if (index >= all.size() || all.size() > ALTERNATIVES) {
      return index >= all.size() ? null : List.of();
    }
    // The words may be spread over several columns, so there the longest stands for all.
    return columns == 1
        ? all.get(index)
        : all.get(index).stream().max(Comparator.comparingInt(String::length)).stream().toList();
  }
}

package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.value.CaseVariants;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Narrows LIKE on an encrypted column: by its trigrams, or else by the order of the pattern's start
 * and by equality with a pattern that has no wildcard. The driver checks each row again.
 *
 * @param caseBlind the change of case that is applied to the column, if there is one
 */
record PatternTests(
    Workspace workspace,
    Remote.Encrypted column,
    Term pattern,
    int escape,
    @Nullable CaseBlindTests caseBlind) {
  /** The text before the first wildcard, and whether that is all. */
  private record Start(String text, boolean isAll) {}

  private interface Token {
    @Nullable Object of(String pattern) throws SQLException;
  }

  @Nullable String candidates(Renderer renderer) throws SQLException {
    ColumnCipher cipher = column.source().cipher(workspace);
    SqlParts parts = workspace.parts();
    if (column.has(Form.SEARCH)) {
      return workspace
          .queries()
          .hasBits(
              column.cell(Form.SEARCH),
              parts.hidden(pattern, token(text -> cipher.searchMask(text, escape), null)));
    }
    SqlType type = column.source().storage().type();
    String name = type.collation();
    Collation collation =
        name == null || !type.members().isEmpty() || !(column.has(Form.OPE) || column.has(Form.DET))
            ? null
            : workspace.binding().schemas().catalog().collation(name).orElse(null);
    if (collation == null || !collation.weighsEachCharacter()) {
      return null;
    }
    List<String> tests = new ArrayList<>();
    for (boolean last : column.has(Form.OPE) ? List.of(false, true) : List.<Boolean>of()) {
      Evaluator bound =
          token(text -> cipher.startToken(collation.equalityKey(start(text).text()), last), null);
      tests.add(column.cell(Form.OPE) + (last ? " <= " : " >= ") + parts.hidden(pattern, bound));
    }
    if (column.has(Form.DET) && !SqlParts.hasValue(column.cell(Form.DET))) {
      Evaluator list =
          token(
              text ->
                  start(text).isAll()
                      ? Collections.singletonList(
                          cipher.token(Form.DET, new Position.At(start(text).text())))
                      : List.of(),
              List.of());
      tests.add(
          column.cell(Form.DET)
              + " IN ("
              + parts.hiddenList(pattern, list, column.cell(Form.DET))
              + ")");
    }
    renderer.noteGuess();
    return tests.isEmpty() ? null : "(" + String.join(" AND ", tests) + ")";
  }

  private Evaluator token(Token token, @Nullable Object forNull) throws SQLException {
    Evaluator text = TermCompiler.constant(pattern, workspace);
    CaseVariants variants = caseBlind == null ? null : caseBlind.variants();
    return (row, context) ->
        text.evaluate(row, context) instanceof String value
            ? token.of(variants == null ? value : variants.before(value, escape))
            : forNull;
  }

  private Start start(String text) {
    StringBuilder start = new StringBuilder();
    boolean isAll = true;
    int[] characters = text.codePoints().toArray();
    for (int i = 0; i < characters.length; i++) {
      boolean escaped = characters[i] == escape;
      int character = !escaped ? characters[i] : ++i < characters.length ? characters[i] : 0;
      boolean wildcard = character == '%' || character == '_';
      if (escaped && ((!wildcard && character != escape) || escape == '%' || escape == '_')) {
        // A database may raise an error for this, which takes a row to be tested.
        return new Start("", false);
      }
      isAll &= escaped || !wildcard;
      if (isAll) {
        start.appendCodePoint(character);
      }
    }
    return new Start(start.toString(), isAll);
  }
}

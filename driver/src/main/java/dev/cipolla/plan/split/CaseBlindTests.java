package dev.cipolla.plan.split;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Semantics;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Storage;
import dev.cipolla.value.CaseVariants;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Narrows tests of UPPER or LOWER of an encrypted column by the column's own onions, where its
 * collation ignores case. The driver checks each row again.
 *
 * @param inner the column that the function is applied to
 */
record CaseBlindTests(
    Workspace workspace, Term inner, Remote.Encrypted column, CaseVariants variants) {
  /** Null unless the term is such a function. */
  static @Nullable CaseBlindTests of(Term term, Renderer renderer, Workspace workspace)
      throws SQLException {
    boolean upper = term.is("UPPER") || term.is("UCASE");
    if (!(upper || term.is("LOWER") || term.is("LCASE"))
        || !(renderer.remote(term.operands().get(0)) instanceof Remote.Encrypted column)) {
      return null;
    }
    SqlType type = column.source().storage().type();
    String name = type.collation();
    Optional<Collation> collation =
        name != null && type.members().isEmpty() && CaseVariants.appliesTo(name)
            ? workspace.binding().schemas().catalog().collation(name)
            : Optional.empty();
    return collation
        .map(
            known ->
                new CaseBlindTests(
                    workspace, term.operands().get(0), column, CaseVariants.of(known, upper)))
        .orElse(null);
  }

  /** A condition that holds wherever the function's value equals one of the constants. */
  @Nullable String among(List<Term> constants) throws SQLException {
    Form form = column.has(Form.DET) ? Form.DET : Form.OPE;
    if (!column.has(form)) {
      workspace.notes().wants(column.source(), "eq");
      return null;
    }
    Storage.Encrypted storage = column.source().storage();
    ColumnCipher cipher = column.source().cipher(workspace);
    String cell = column.cell(form);
    StringJoiner tokens = new StringJoiner(", ", "(" + cell + " IN (", "))");
    for (Term constant : constants) {
      Optional<Semantics.Locator> locator =
          Terms.isConstant(constant) && constant.type().kind().isText()
              ? workspace
                  .semantics()
                  .locate(storage.type(), storage.encoding().type(), constant.type(), false)
              : Optional.empty();
      if (locator.isEmpty() || SqlParts.hasValue(cell)) {
        return null;
      }
      Evaluator value = TermCompiler.constant(constant, workspace);
      Evaluator list =
          (row, context) ->
              tokens(locator.get().locate(value.evaluate(row, context), context), form, cipher);
      tokens.add(workspace.parts().hiddenList(constant, list, cell));
    }
    return tokens.toString();
  }

  private List<byte @Nullable []> tokens(Position position, Form form, ColumnCipher cipher)
      throws SQLException {
    List<byte @Nullable []> tokens = new ArrayList<>();
    if (!(position instanceof Position.At at && at.value() instanceof String text)) {
      return tokens;
    }
    for (String variant : variants.before(text)) {
      tokens.add(cipher.token(form, new Position.At(variant)));
    }
    return tokens;
  }
}

package dev.cipolla.plan.write;

import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Column;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a write's conditions say of a table's keys by setting columns equal to constants. */
final class FixedKeys {
  private FixedKeys() {}

  /**
   * Whether they give a whole unique key, each column by a constant that one value at most equals.
   */
  static boolean pickOneRow(Relation.Scan scan, List<Term> conditions) {
    Map<Column, Term> fixed = fixed(scan, conditions);
    // Many texts equal one number, as '1' and '01' do.
    fixed
        .entrySet()
        .removeIf(
            entry ->
                !entry.getKey().isProtected()
                    && entry.getKey().type().kind().isText()
                    && !entry.getValue().type().kind().isText());
    return TableKeys.unique(scan.table()).stream().anyMatch(fixed.keySet()::containsAll);
  }

  /** Whether they give the first column of an index. */
  static boolean startIndex(Relation.Scan scan, List<Term> conditions) {
    Set<Column> fixed = fixed(scan, conditions).keySet();
    return scan.table().indexes().stream()
        .map(index -> index.parts().get(0))
        .anyMatch(
            part ->
                part.cell() != null
                    && fixed.stream().anyMatch(column -> column.isNamed(part.text())));
  }

  /**
   * The constant for each column of the primary key; none unless each stands for the stored key as
   * it is.
   */
  static Map<Column, Term> primary(Relation.Scan scan, List<Term> conditions) {
    Map<Column, Term> fixed = fixed(scan, conditions);
    fixed.keySet().retainAll(scan.table().keyColumns());
    return fixed.size() == scan.table().keyColumns().size()
            && fixed.entrySet().stream()
                .allMatch(entry -> isAsStored(entry.getKey(), entry.getValue().type()))
        ? fixed
        : Map.of();
  }

  /** Equal texts share a DET cell, but may be spelt differently in a plain column. */
  private static boolean isAsStored(Column column, SqlType constant) {
    Kind kind = column.type().kind();
    return column.shadow() == null
        && (kind.isInteger()
            ? constant.kind().isInteger()
            : kind == Kind.VARCHAR && constant.kind() == kind && column.isProtected());
  }

  private static Map<Column, Term> fixed(Relation.Scan scan, List<Term> conditions) {
    Map<Column, Term> fixed = new HashMap<>();
    for (Term condition : conditions) {
      for (int side = 0; side < 2 && condition.is(Op.EQ); side++) {
        Term other = condition.operands().get(1 - side);
        if (condition.operands().get(side) instanceof Term.Ref ref
            && scan.columns().contains(ref.symbol())
            && Terms.isConstant(other)
            && !Terms.isUnstable(other)) {
          fixed.put(scan.table().columns().get(scan.columns().indexOf(ref.symbol())), other);
        }
      }
    }
    return fixed;
  }
}

package dev.cipolla.plan.bind;

import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Term;
import java.util.List;

/** A bound query or FROM clause: its rows, and the fields that it offers. */
public record Bound(Relation relation, List<Field> fields) {
  public List<Term> terms() {
    return fields.stream().map(Field::term).toList();
  }

  public Relation.Branch branch() {
    return new Relation.Branch(relation, terms());
  }
}

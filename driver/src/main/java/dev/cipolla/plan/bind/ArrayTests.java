package dev.cipolla.plan.bind;

import dev.cipolla.eval.Scalar;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Writes a test of protected data against a constant array out as tests of its elements, so that
 * onions can serve.
 */
final class ArrayTests {
  private ArrayTests() {}

  /** The operands are the value and the array. The plan is then for that array alone. */
  static Term bind(Expr.Call call, List<Term> operands, Binding binding, boolean filters)
      throws SQLException {
    Term value = operands.get(0);
    Term array = operands.get(1);
    Value given =
        binding.secrets().anyProtected(operands)
            ? binding.valueOf(array.is("CAST") ? array.operands().get(0) : array)
            : null;
    List<Value> elements =
        given == null ? null : binding.semantics().elements(given, array.type()).orElse(null);
    if (elements == null) {
      Term whole = binding.call(call.name(), call.option(), operands);
      return new Term.Call(
          call.name(),
          call.option(),
          whole.operands(),
          new Scalar(binding.truthType(), null, true));
    }
    binding.secrets().mark(array);
    boolean every = call.name().equals(Op.EVERY_ELEMENT);
    String operator = Objects.requireNonNull(call.option());
    List<Term> items = elements.stream().map(binding::constant).toList();
    if (items.isEmpty()) {
      return binding.constant(Value.of(every));
    } else if (items.size() > 1 && operator.equals(every ? Op.NE : Op.EQ)) {
      Term among =
          binding.test(Op.IN, Stream.concat(Stream.of(value), items.stream()).toList(), filters);
      return every ? binding.call(Op.NOT, among) : among;
    }
    List<Term> tests = new ArrayList<>();
    for (Term item : items) {
      tests.add(binding.call(operator, value, item));
    }
    return binding.connect(every ? Op.AND : Op.OR, tests);
  }
}

package dev.cipolla.policy;

import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What the server may learn about one column. The RND form is in neither set, because it reveals
 * nothing to choose.
 *
 * @param open the onions that the server can use
 * @param sealed the onions that are stored under an outer random layer
 */
public record Rule(boolean isPlain, Set<Form> open, Set<Form> sealed) {
  public static final Rule PLAIN = new Rule(true, Set.of(), Set.of());
  static final List<Form> ONIONS = List.of(Form.DET, Form.OPE, Form.HOM, Form.SEARCH);

  public Rule {
    open = Set.copyOf(open);
    sealed = Set.copyOf(sealed);
  }

  /** The rule that these cells carry out. */
  public static Rule of(List<Cell> cells) {
    return new Rule(false, forms(cells, false), forms(cells, true));
  }

  private static Set<Form> forms(List<Cell> cells, boolean sealed) {
    return cells.stream()
        .filter(cell -> cell.sealed() == sealed && cell.form() != Form.RND)
        .map(Cell::form)
        .collect(Collectors.toSet());
  }

  /** The policy's word for an onion. */
  public static String word(Form form, boolean sealed) {
    String word =
        switch (form) {
          case RND -> "value";
          case DET -> "eq";
          case OPE -> "order";
          case HOM -> "sum";
          case SEARCH -> "search";
        };
    return sealed ? "sealed-" + word : word;
  }

  public List<String> words() {
    List<String> words = new ArrayList<>();
    for (Form form : ONIONS) {
      if (open.contains(form) || sealed.contains(form)) {
        words.add(word(form, sealed.contains(form)));
      }
    }
    return words;
  }

  /** True if the server would learn something that the other rule hides. */
  public boolean revealsMoreThan(Rule other) {
    return !other.isPlain && (isPlain || open.stream().anyMatch(other::hides));
  }

  private boolean hides(Form form) {
    // Sums reveal nothing, and a text's order covers only its start, so it implies no equality.
    return form != Form.HOM && !open.contains(form);
  }

  /** As a policy spells it. */
  @Override
  public String toString() {
    return isPlain ? "plain" : words().toString();
  }
}

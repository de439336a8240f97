package dev.cipolla.policy;

import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Granularity;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What the server may learn about one column. The RND form is in neither set, because it reveals
 * nothing to choose.
 *
 * @param open the onions that the server can use
 * @param sealed the onions that are stored under an outer random layer
 * @param granularity the width of its buckets, or the precision of its order
 * @param bound whether its table is bound to its primary key
 */
public record Rule(
    boolean isPlain,
    Set<Form> open,
    Set<Form> sealed,
    @Nullable Granularity granularity,
    boolean bound) {
  public static final Rule PLAIN = new Rule(true, Set.of(), Set.of());
  static final List<Form> ONIONS = List.of(Form.DET, Form.OPE, Form.BUCKET, Form.HOM, Form.SEARCH);

  public Rule {
    open = Set.copyOf(open);
    sealed = Set.copyOf(sealed);
  }

  public Rule(boolean isPlain, Set<Form> open, Set<Form> sealed) {
    this(isPlain, open, sealed, null, false);
  }

  public Rule withOnions(Set<Form> newOpen, Set<Form> newSealed) {
    return new Rule(false, newOpen, newSealed, granularity, bound);
  }

  /** The same rule in a bound table. */
  Rule binding() {
    return isPlain ? this : new Rule(false, open, sealed, granularity, true);
  }

  /** Whether the two are equal, their tables' binding aside. */
  public boolean hasOnionsOf(Rule other) {
    return binding().equals(other.binding());
  }

  /** Whether stored format 1 has no place for it. */
  public boolean needsFormatTwo() {
    return granularity != null || bound;
  }

  /** The granularity, if it is that onion's. */
  public @Nullable Granularity granularity(Form form) {
    return form == Form.OPE || form == Form.BUCKET ? granularity : null;
  }

  /** The rule that these cells carry out. */
  public static Rule of(List<Cell> cells) {
    return new Rule(
        false,
        forms(cells, false),
        forms(cells, true),
        Cell.granularityOf(cells),
        cells.stream().anyMatch(Cell::bound));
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
          case BUCKET -> "buckets";
          case HOM -> "sum";
          case SEARCH -> "search";
        };
    return sealed ? "sealed-" + word : word;
  }

  public List<String> words() {
    List<String> words = new ArrayList<>();
    for (Form form : ONIONS) {
      if (open.contains(form) || sealed.contains(form)) {
        words.add(spelling(form));
      }
    }
    return words;
  }

  /** The word for one of its onions, with its width. */
  String spelling(Form form) {
    return word(form, sealed.contains(form))
        + (granularity(form) == null ? "" : "(" + granularity + ")");
  }

  /** True if the server could learn or change something that the other rule keeps it from. */
  public boolean revealsMoreThan(Rule other) {
    return !other.isPlain
        && (isPlain
            || (other.bound && !bound)
            || open.stream().anyMatch(form -> other.hides(form, granularity(form))));
  }

  private boolean hides(Form form, @Nullable Granularity width) {
    if (form == Form.OPE || form == Form.BUCKET) {
      boolean asFine = granularity == null || (width != null && width.isMultipleOf(granularity));
      return !(asFine && (open.contains(form) || open.contains(Form.OPE)));
    }
    // Sums reveal nothing, and a text's order covers only its start, so it implies no equality.
    return form != Form.HOM && !open.contains(form);
  }

  /** As a policy spells it. */
  @Override
  public String toString() {
    return isPlain ? "plain" : words() + (bound ? ", bound" : "");
  }
}

package dev.cipolla.plan.split;

import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import java.util.HashMap;
import java.util.Map;

/**
 * Decides when a computed column may be written out wherever it is used. If each of some nested
 * queries uses the column of the one below twice, that doubles the terms at each level.
 */
final class Inlining {
  private static final int FREE_GROWTH = 500;
  private static final int MAX_REPEATS = 8;

  private Inlining() {}

  /**
   * Whether the definitions stay in proportion to the statement once those below are written out.
   */
  static boolean fits(Map<Symbol, Term> definitions, Map<Symbol, Term> below) {
    long written = 0;
    for (Term term : below.values()) {
      written += size(term);
    }
    Map<Symbol, Long> sizes = new HashMap<>();
    for (Term term : definitions.values()) {
      if (expandedSize(term, below, sizes) > FREE_GROWTH + MAX_REPEATS * (written + size(term))) {
        return false;
      }
    }
    return true;
  }

  /**
   * Whether writing out these definitions alone adds little more to the term than one copy of each.
   */
  static boolean fits(Term term, Map<Symbol, Term> definitions) {
    Map<Symbol, Long> sizes = new HashMap<>();
    long inlined =
        Terms.size(
            term,
            symbol ->
                sizes.computeIfAbsent(
                    symbol, own -> size(definitions.getOrDefault(own, own.ref()))));
    return inlined
        <= FREE_GROWTH + size(term) + sizes.values().stream().mapToLong(size -> size).sum();
  }

  private static long size(Term term) {
    return Terms.size(term, symbol -> 1);
  }

  private static long expandedSize(
      Term term, Map<Symbol, Term> definitions, Map<Symbol, Long> sizes) {
    return Terms.size(
        term,
        symbol -> {
          Long size = sizes.get(symbol);
          if (size == null) {
            Term definition = definitions.get(symbol);
            size = definition == null ? 1 : expandedSize(definition, definitions, sizes);
            sizes.put(symbol, size);
          }
          return size;
        });
  }
}

package dev.cipolla.admin.train;

import dev.cipolla.onion.Form;
import dev.cipolla.policy.ColumnName;

/** An open onion on a column. */
record Need(ColumnName column, Form form) {
  /** Ranks the onions by what they reveal. */
  int exposure() {
    return switch (form) {
      case RND, HOM -> 0;
      case DET -> 1;
      case BUCKET -> 2;
      case SEARCH -> 3;
      case OPE -> 4;
    };
  }
}

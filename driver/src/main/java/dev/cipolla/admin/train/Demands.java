package dev.cipolla.admin.train;

import dev.cipolla.policy.ColumnName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What the statements of a workload ask of the server. */
final class Demands {
  /** One way to narrow a query: the onions that it takes, and the share of rows that it leaves. */
  record Filter(Set<Need> needs, double share) {}

  /** A query, of whose filters one selective one is enough. */
  record Narrowing(String statement, List<Filter> filters) {}

  record Join(String statement, ColumnName left, ColumnName right) {}

  record Sum(String statement, ColumnName column) {}

  final List<Narrowing> narrowings = new ArrayList<>();
  final List<Join> joins = new ArrayList<>();
  final List<Sum> sums = new ArrayList<>();
}

package dev.cipolla.admin.train;

import dev.cipolla.onion.Form;
import dev.cipolla.policy.ColumnName;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Chooses onions for a workload's demands, and writes them as a policy with the reasons. */
final class Proposal {
  private static final int NAMED_STATEMENTS = 8;

  /** An onion for one statement's filter. */
  record Use(String statement, Need need) {}

  private final Tables tables;
  private final Set<ColumnName> protectedColumns;
  private final double maxShare;

  /** Each chosen onion, with the keys and statements that need it. */
  private final Map<Need, Set<String>> reasons = new LinkedHashMap<>();

  /** Columns that share a key, by foreign keys and then by joins. */
  private final Map<ColumnName, ColumnName> groups = new HashMap<>();

  private final Map<List<ColumnName>, Set<String>> joins = new LinkedHashMap<>();
  private final Set<String> notes = new LinkedHashSet<>();
  private final Set<Use> filterUses = new LinkedHashSet<>();

  Proposal(Tables tables, Set<ColumnName> protectedColumns, double maxShare) {
    this.tables = tables;
    this.protectedColumns = protectedColumns;
    this.maxShare = maxShare;
  }

  void keepKeys() {
    for (List<ColumnName> key : tables.uniqueKeys) {
      key.forEach(column -> grant(new Need(column, Form.DET), "a unique key"));
    }
    for (List<ColumnName> pair : tables.foreignKeys) {
      pair.forEach(column -> grant(new Need(column, Form.DET), "a foreign key"));
      merge(pair.get(0), pair.get(1));
    }
  }

  void keepJoins(List<Demands.Join> demanded) {
    for (Demands.Join join : demanded) {
      List<ColumnName> pair = List.of(join.left(), join.right());
      if (pair.stream().noneMatch(protectedColumns::contains)) {
        continue;
      }
      Tables.Facts left = tables.facts(join.left());
      Tables.Facts right = tables.facts(join.right());
      if (!protectedColumns.containsAll(pair)
          || !left.forms().equals(right.forms())
          || !left.forms().contains(Form.DET)) {
        notes.add(join.statement() + ": the driver joins " + join.left() + " and " + join.right());
        continue;
      }
      pair.forEach(column -> grant(new Need(column, Form.DET), join.statement()));
      if (merge(join.left(), join.right()) || joins.containsKey(pair)) {
        joins.computeIfAbsent(pair, key -> new LinkedHashSet<>()).add(join.statement());
      }
    }
  }

  void keepSums(List<Demands.Sum> sums) {
    for (Demands.Sum sum : sums) {
      Need need = new Need(sum.column(), Form.HOM);
      if (isPossible(need)) {
        grant(need, sum.statement());
      }
    }
  }

  /**
   * Starts from every onion that a selective filter could use, and takes away the most revealing
   * ones for as long as each query keeps such a filter. So no onion that remains can be spared.
   */
  void keepFilters(List<Demands.Narrowing> narrowings, Set<Use> useless) {
    List<Demands.Narrowing> selective = new ArrayList<>();
    Map<Need, Integer> uses = new LinkedHashMap<>();
    for (Demands.Narrowing query : narrowings) {
      List<Demands.Filter> usable =
          query.filters().stream()
              .filter(f -> f.share() <= maxShare && f.needs().stream().allMatch(this::isPossible))
              .filter(
                  f ->
                      f.needs().stream()
                          .noneMatch(
                              need ->
                                  useless.contains(new Use(query.statement(), need))
                                      || (need.form() == Form.DET
                                          && useless.contains(
                                              new Use(
                                                  query.statement(),
                                                  new Need(need.column(), Form.OPE))))))
              .toList();
      usable.forEach(filter -> filter.needs().forEach(need -> uses.merge(need, 1, Integer::sum)));
      if (!usable.isEmpty()) {
        selective.add(new Demands.Narrowing(query.statement(), usable));
      } else if (query.filters().stream().noneMatch(filter -> allows(reasons.keySet(), filter))) {
        notes.add(query.statement() + ": no filter is selective enough, so the driver filters");
      }
    }
    Set<Need> kept = new HashSet<>(uses.keySet());
    kept.addAll(reasons.keySet());
    Comparator<Need> mostRevealing =
        Comparator.comparingInt(Need::exposure)
            .reversed()
            .thenComparing(need -> uses.getOrDefault(need, 0))
            .thenComparing(need -> need.column().toString());
    for (Need need : uses.keySet().stream().sorted(mostRevealing).toList()) {
      if (!reasons.containsKey(need)) {
        kept.remove(need);
        if (!selective.stream().allMatch(query -> firstAllowed(kept, query).isPresent())) {
          kept.add(need);
        }
      }
    }
    for (Demands.Narrowing query : selective) {
      for (Need need : firstAllowed(kept, query).orElseThrow().needs()) {
        Need granted = kept.contains(need) ? need : new Need(need.column(), Form.OPE);
        grant(granted, query.statement());
        if (protectedColumns.contains(need.column())) {
          filterUses.add(new Use(query.statement(), granted));
        }
      }
    }
  }

  Set<Use> filterUses() {
    return filterUses;
  }

  private Optional<Demands.Filter> firstAllowed(Set<Need> onions, Demands.Narrowing query) {
    return query.filters().stream().filter(filter -> allows(onions, filter)).findFirst();
  }

  private boolean allows(Set<Need> onions, Demands.Filter filter) {
    for (Need need : filter.needs()) {
      // Except on text, an order onion answers equality too, and all that buckets do.
      boolean byOrder =
          (need.form() == Form.DET || need.form() == Form.BUCKET)
              && !tables.facts(need.column()).text()
              && onions.contains(new Need(need.column(), Form.OPE));
      if (protectedColumns.contains(need.column()) && !onions.contains(need) && !byOrder) {
        return false;
      }
    }
    return true;
  }

  private boolean isPossible(Need need) {
    return !protectedColumns.contains(need.column())
        || tables.facts(need.column()).forms().contains(need.form());
  }

  private void grant(Need need, String reason) {
    if (protectedColumns.contains(need.column())) {
      reasons.computeIfAbsent(need, key -> new LinkedHashSet<>()).add(reason);
    }
  }

  /** False if the two were in one group already. */
  private boolean merge(ColumnName left, ColumnName right) {
    boolean apart = !root(left).equals(root(right));
    if (apart) {
      groups.put(root(left), root(right));
    }
    return apart;
  }

  private ColumnName root(ColumnName column) {
    ColumnName parent = groups.get(column);
    return parent == null ? column : root(parent);
  }

  /** The policy's own text, with a comment on each line that opens an onion or shares a key. */
  String text() throws SQLException {
    Policy policy = Policy.EMPTY;
    List<String> comments = new ArrayList<>(List.of(""));
    String table = "";
    for (ColumnName column : protectedColumns) {
      Set<Form> open = EnumSet.noneOf(Form.class);
      List<String> why = new ArrayList<>();
      for (Form form : Form.values()) {
        Set<String> needers = reasons.get(new Need(column, form));
        if (needers != null) {
          open.add(form);
          why.add(Rule.word(form, false) + ": " + listed(needers));
        }
      }
      policy =
          policy.with(
              column.table(),
              column.column(),
              new Rule(
                  false,
                  open,
                  Set.of(),
                  open.contains(Form.BUCKET) ? tables.bucketWidth(column) : null,
                  false));
      if (!column.table().equals(table)) {
        comments.add("");
        table = column.table();
      }
      comments.add(String.join("; ", why));
    }
    comments.add("");
    joins.values().forEach(statements -> comments.add(listed(statements)));
    StringBuilder text = new StringBuilder();
    Iterator<String> comment = comments.iterator();
    for (String line : policy.withJoins(List.copyOf(joins.keySet())).text().lines().toList()) {
      // A very long name takes two lines, of which the first starts with a question mark.
      String why = line.stripLeading().startsWith("? ") ? "" : comment.next();
      text.append(line).append(why.isEmpty() ? "" : "  # " + oneLine(why)).append('\n');
    }
    notes.forEach(note -> text.append("# ").append(oneLine(note)).append('\n'));
    return text.toString();
  }

  private static String listed(Set<String> names) {
    String first = String.join(", ", names.stream().limit(NAMED_STATEMENTS).toList());
    int more = names.size() - NAMED_STATEMENTS;
    return more > 0 ? first + " and " + more + " more" : first;
  }

  private static String oneLine(String text) {
    return text.replaceAll("\\R|\\p{Cntrl}", " ");
  }
}

package dev.cipolla.plan.split;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.QueryDialect;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Semantics;
import dev.cipolla.plan.Fetch;
import dev.cipolla.plan.Fetched;
import dev.cipolla.plan.Run;
import dev.cipolla.plan.ServerSql;
import dev.cipolla.plan.bind.Binding;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.schema.Storage;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the parts of one plan share while it is being made. */
public final class Workspace {
  private final Binding binding;
  private final SqlParts parts;
  private final boolean writes;
  private final Map<Relation.Scan, String> aliases = new IdentityHashMap<>();
  private final Map<Symbol, Integer> outerSlots = new HashMap<>();
  private final Map<Term, Integer> serverValueIndexes = new HashMap<>();
  private final List<Fetch> serverValues = new ArrayList<>();
  private final Set<Term> localSubqueries = new HashSet<>();
  private final Notes notes = new Notes();
  private final Set<String> ownNames = new HashSet<>();
  private final Map<String, Integer> uses = new HashMap<>();
  private int names;
  private boolean dropsSkipLockedRows;
  private boolean unrepeatable;
  private int growthSlot = -1;

  /**
   * {@code writes} if the values are to be stored, so that an error in computing one must not pass
   * as NULL.
   */
  public Workspace(Binding binding, boolean writes) {
    this.binding = binding;
    this.parts = new SqlParts(binding.schemas().dialect().queries());
    this.writes = writes;
  }

  public Binding binding() {
    return binding;
  }

  public SqlParts parts() {
    return parts;
  }

  public Notes notes() {
    return notes;
  }

  public List<Fetch> serverValues() {
    return serverValues;
  }

  public Dialect dialect() {
    return binding.schemas().dialect();
  }

  public QueryDialect queries() {
    return dialect().queries();
  }

  Semantics semantics() {
    return binding.semantics();
  }

  boolean writes() {
    return writes;
  }

  /** Notes that the driver leaves out some of the stage's rows after the server has read them. */
  void noteDroppedRows(Stage stage) {
    dropsSkipLockedRows |=
        binding.scans().stream()
            .anyMatch(
                scan -> scan.skipsLocked() && !Collections.disjoint(scan.columns(), stage.symbols));
  }

  /** Whether the server would lock rows under SKIP LOCKED that the statement does not take. */
  boolean dropsSkipLockedRows() {
    return dropsSkipLockedRows;
  }

  /** Notes a function that may have effects, so that the statement must run only once. */
  void noteUnrepeatable() {
    unrepeatable = true;
  }

  /** The slot for {@link Plan.Select#growthSlot}. */
  int takeGrowthSlot() {
    growthSlot = growthSlot >= 0 ? growthSlot : binding.slot(SqlType.BIGINT, false).index();
    return growthSlot;
  }

  /** -1 if no read is cut short, or if the statement cannot be run a second time. */
  public int growthSlot() {
    return unrepeatable ? -1 : growthSlot;
  }

  /** Subqueries that could not go to the server; they are not tried again. */
  Set<Term> localSubqueries() {
    return localSubqueries;
  }

  /**
   * Has the driver run the term's subqueries that give a value, so that it sees each one's error.
   */
  public void runValueSubqueriesLocally(Term term) {
    if (term instanceof Term.Subquery subquery && subquery.use() == Term.Use.VALUE) {
      localSubqueries.add(subquery);
    }
    term.operands().forEach(this::runValueSubqueriesLocally);
  }

  String newAlias() {
    String alias = "t" + ++names;
    // Inside a subquery, the alias would hide a table that goes by its own name.
    return ownNames.contains(alias) ? newAlias() : alias;
  }

  /** Lets the table go by its own name, as the target of a one-table write must. */
  public void unalias(Relation.Scan scan) {
    aliases.put(scan, name(scan));
    ownNames.add(scan.table().name().toLowerCase(Locale.ROOT));
  }

  public String alias(Relation.Scan scan) {
    String alias = aliases.get(scan);
    if (alias == null) {
      String name = name(scan);
      int use = uses.merge(name, 1, Integer::sum) - 1;
      alias = binding.schemas().alias(scan.database(), scan.table().name(), use);
      alias = alias != null && !aliases.containsValue(alias) ? alias : newAlias();
      aliases.put(scan, alias);
    }
    return alias;
  }

  public String name(Relation.Scan scan) {
    String derived = binding().derivedTable(scan);
    if (derived != null) {
      return derived;
    }
    return (scan.database() == null ? "" : dialect().quote(scan.database()) + ".")
        + dialect().quote(scan.table().name());
  }

  int outerSlot(Symbol symbol) {
    return outerSlots.computeIfAbsent(symbol, unused -> outerSlots.size());
  }

  int outerSlots() {
    return outerSlots.size();
  }

  /**
   * Has the server compute a term without columns before the statement runs; null if it may not see
   * it.
   */
  @Nullable Evaluator serverValue(Term term) throws SQLException {
    if (!serverValueIndexes.containsKey(term)) {
      String sql = Renderer.withoutTables(this).clear(term);
      if (sql == null) {
        return null;
      }
      serverValueIndexes.put(term, serverValues.size());
      ServerSql query =
          parts.finish("SELECT " + queries().fetchable(sql, term.type()) + queries().fromNothing());
      serverValues.add(
          new Fetch(query, List.of(List.of(new Fetched(1, term.type(), null))), 0, List.of()));
    }
    int index = Objects.requireNonNull(serverValueIndexes.get(term));
    return (row, context) -> Run.of(context).serverValue(index);
  }

  /**
   * Whether it is a constant that is made of a {@link #serverValue}, which must not be read anew.
   */
  boolean isAskedBeforehand(Term term) {
    return !serverValueIndexes.isEmpty()
        && Terms.isConstant(term)
        && Terms.isComputableBeforehand(term)
        && Terms.contains(term, serverValueIndexes::containsKey);
  }

  /** The type in which the server has a value of this type. */
  SqlType serverType(Remote remote, SqlType type) {
    if (remote instanceof Remote.Encrypted column) {
      Storage.Encrypted stored = column.source().storage();
      return queries().cellType(stored.encoding().width(stored.readable(), stored.type()));
    }
    return remote instanceof Remote.Clear ? type : SqlType.BYTES;
  }
}

package dev.cipolla.plan.split;

import dev.cipolla.eval.Aggregator;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.plan.tree.Relation;
import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.TableKeys;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.plan.tree.Terms;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tries to group a block's rows on the server. */
final class ServerAggregation {
  private final Workspace workspace;
  private final Block block;
  private final Renderer renderer;
  private boolean oneGroup;
  private final Map<Term, Remote> results = new HashMap<>();
  private final Map<Symbol, Term> definitions = new HashMap<>();

  private ServerAggregation(ServerStage stage) {
    this.block = stage.block();
    this.workspace = block.workspace;
    this.renderer = stage.renderer();
  }

  /** Groups the stage's block, or leaves it as it was and gives false. */
  static boolean apply(Relation.Aggregate aggregate, ServerStage stage) throws SQLException {
    return aggregate.rollup().isEmpty() && new ServerAggregation(stage).group(aggregate);
  }

  /**
   * For a lone MIN or MAX, the one row at the end of the column's index; else the stage as it is.
   */
  static ServerStage narrowed(Relation.Aggregate aggregate, ServerStage stage) throws SQLException {
    Block block = stage.block();
    Relation.AggregateCall call =
        aggregate.keys().isEmpty() && aggregate.calls().size() == 1
            ? aggregate.calls().get(0)
            : null;
    if (call == null
        || !(call.name().equals("MIN") || call.name().equals("MAX"))
        || block.lock != null
        || !(stage.renderer().remote(call.arguments().get(0)) instanceof Remote.Encrypted column)
        || block.correlated
        || !column.source().isIndexed(Form.OPE)
        || new ServerAggregation(stage).extreme(call, column) == null) {
      return stage;
    }
    block.where.add(column.cell(Form.OPE) + " IS NOT NULL");
    block.orderBy.clear();
    block.orderBy.add(column.cell(Form.OPE) + (call.name().equals("MAX") ? " DESC" : ""));
    block.limit = block.workspace.queries().limit("1", null);
    return Objects.requireNonNull(stage.opened());
  }

  private boolean group(Relation.Aggregate aggregate) throws SQLException {
    boolean strict =
        workspace.queries().requiresFullGrouping(workspace.binding().schemas().environment());
    List<String> keys = new ArrayList<>();
    oneGroup = aggregate.keys().isEmpty();
    boolean possible = true;
    Set<Symbol> decided =
        decidedBy(
            aggregate.keys().stream().map(key -> Terms.unconverted(renderer.expand(key))).toList(),
            workspace);
    for (Term key : aggregate.keys()) {
      if (!block.isConstant(key)) {
        String identity = Terms.isUnstable(key) ? null : renderer.comparisons().identity(key);
        Term own = renderer.expand(key);
        boolean redundant =
            identity == null
                && !Terms.isUnstable(own)
                && !Terms.hasSubquery(own)
                && decided.containsAll(Terms.symbols(own));
        possible &= (identity != null || redundant) && !isLarge(key);
        if (!redundant) {
          keys.add(String.valueOf(identity));
        }
        Optional.ofNullable(renderer.remote(key))
            .ifPresent(remote -> results.put(key, representative(key, remote, keys, strict)));
      }
    }
    for (Relation.AggregateCall call : aggregate.calls()) {
      possible &= add(call);
    }
    if (!possible || keys.isEmpty() != aggregate.keys().isEmpty()) {
      return false;
    }
    block.columns.replaceAll((term, remote) -> representative(term, remote, keys, strict));
    block.columns.putAll(results);
    block.definitions.putAll(definitions);
    block.groupBy.addAll(keys);
    block.orderBy.clear();
    block.grouped = true;
    block.identity = () -> keys;
    block.repeatable &= strict;
    block.narrowed = true;
    block.selective = true;
    return true;
  }

  /** The columns of each table of which a whole unique key is among the grouping keys. */
  static Set<Symbol> decidedBy(List<Term> grouped, Workspace workspace) {
    Set<Symbol> decided = new HashSet<>();
    for (Relation.Scan scan : workspace.binding().scans()) {
      if (TableKeys.strict(scan.table()).stream()
          .anyMatch(
              key ->
                  key.stream().allMatch(column -> grouped.contains(scan.symbol(column).ref())))) {
        decided.addAll(scan.columns());
      }
    }
    return decided;
  }

  private boolean isLarge(Term term) throws SQLException {
    return renderer.remote(term) instanceof Remote.Encrypted column
        && workspace.serverType(column, term.type()).kind() == Kind.BLOB;
  }

  private Remote representative(Term term, Remote remote, List<String> keys, boolean strict) {
    SqlType type = remote instanceof Remote.Clear ? term.type() : SqlType.BYTES;
    return (oneGroup ? remote.optional() : remote)
        .through(sql -> representative(sql, type, keys, strict));
  }

  private String representative(String sql, SqlType type, List<String> keys, boolean strict) {
    boolean bareKey = keys.contains(sql) && !sql.contains("(") && !SqlParts.hasValue(sql);
    return bareKey || !strict ? sql : workspace.queries().anyValue(sql, type);
  }

  private boolean add(Relation.AggregateCall call) throws SQLException {
    Remote remote = null;
    if (call.name().equals("COUNT")) {
      remote = count(call);
    } else if (call.arguments().size() == 1
        && renderer.remote(call.arguments().get(0)) instanceof Remote.Encrypted column) {
      if (call.name().equals("MIN") || call.name().equals("MAX")) {
        remote = extreme(call, column);
      } else if (!call.distinct() && (call.name().equals("SUM") || call.name().equals("AVG"))) {
        return sum(call, column);
      }
    } else if (!call.name().equals("GROUPING") && !call.name().equals("LISTAGG")) {
      remote = clear(call);
    }
    if (remote != null) {
      results.put(call.result().ref(), remote);
    }
    return remote != null;
  }

  private @Nullable Remote count(Relation.AggregateCall call) throws SQLException {
    List<String> arguments = new ArrayList<>();
    for (Term argument : call.arguments()) {
      Remote remote = renderer.remote(argument);
      String sql =
          call.distinct()
              ? renderer.comparisons().identity(argument)
              : remote == null ? null : remote.value().get();
      if (sql == null || (!call.distinct() && isLarge(argument))) {
        return null;
      }
      arguments.add(sql);
    }
    return Remote.Clear.of(
        "COUNT("
            + (call.distinct() ? "DISTINCT " : "")
            + (arguments.isEmpty() ? "*" : String.join(", ", arguments))
            + ")");
  }

  private @Nullable Remote extreme(Relation.AggregateCall call, Remote.Encrypted column)
      throws SQLException {
    Term argument = call.arguments().get(0);
    // MIN and MAX take an ENUM as text, not in the order of its cells.
    if (argument.type().kind() == Kind.ENUM || renderer.comparisons().rank(argument) == null) {
      return null;
    }
    int width = column.source().cipher(workspace).orderWidth();
    Function<String, String> at =
        sql ->
            argument.type().kind().hasDate()
                ? workspace.queries().valueAtDate(call.name(), column.cell(Form.OPE), width, sql)
                : workspace.queries().valueAt(call.name(), column.cell(Form.OPE), width, sql);
    Set<Form> forms = column.has(Form.DET) ? Set.of(Form.OPE, Form.DET) : Set.of(Form.OPE);
    return new Remote.Encrypted(
        column.source(),
        () -> at.apply(column.value().get()),
        forms,
        form ->
            form == Form.OPE
                ? workspace.queries().extreme(call.name(), column.cell(form))
                : at.apply(column.cell(form)),
        column.neverNull() && !oneGroup);
  }

  private boolean sum(Relation.AggregateCall call, Remote.Encrypted column) throws SQLException {
    SqlType type = call.arguments().get(0).type();
    if (!column.has(Form.HOM)) {
      if (column.source().storage().encoding().supports(Form.HOM)) {
        workspace.notes().wants(column.source(), "sum");
      }
      return false;
    }
    Optional<Aggregator> total = workspace.semantics().aggregate("SUM", List.of(type), null);
    if (call.aggregator() == null
        || total.isEmpty()
        || !workspace.binding().schemas().serverAdds(oneGroup && !block.correlated)) {
      return false;
    }
    ColumnCipher cipher = column.source().cipher(workspace);
    String modulus = workspace.parts().bound((row, context) -> cipher.sumModulus());
    Remote sum =
        new Remote.Sum(
            column.source(), () -> workspace.queries().sum(column.cell(Form.HOM), modulus));
    if (call.name().equals("SUM")) {
      results.put(call.result().ref(), sum);
      return true;
    }
    Term sumTerm =
        new Symbol("SUM(" + column.source().name() + ")", total.get().type(), true, List.of())
            .ref();
    Term countTerm =
        new Symbol("COUNT(" + column.source().name() + ")", SqlType.BIGINT, false, List.of()).ref();
    results.put(sumTerm, sum);
    results.put(countTerm, new Remote.Clear(() -> "COUNT(" + column.value().get() + ")"));
    definitions.put(
        call.result(),
        new Term.Call(
            "AVG", null, List.of(sumTerm, countTerm), workspace.semantics().average(type)));
    return true;
  }

  private @Nullable Remote clear(Relation.AggregateCall call) throws SQLException {
    if (call.separator() != null && workspace.binding().secrets().isMarked(call.result())) {
      return null;
    }
    List<String> arguments = new ArrayList<>();
    for (Term argument : call.arguments()) {
      arguments.add(Objects.requireNonNullElse(renderer.clear(argument), ""));
    }
    List<String> order = ServerStage.orderBy(call.orderBy(), block, renderer);
    String separator =
        call.separator() == null ? "" : workspace.queries().literal(Value.of(call.separator()));
    if (arguments.contains("") || order == null || separator == null) {
      return null;
    }
    return Remote.Clear.of(
        call.name()
            + "("
            + (call.distinct() ? "DISTINCT " : "")
            + String.join(", ", arguments)
            + (order.isEmpty() ? "" : " ORDER BY " + String.join(", ", order))
            + (separator.isEmpty() ? "" : " SEPARATOR " + separator)
            + ")");
  }
}

package dev.cipolla.engine;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.catalog.CatalogStore;
import dev.cipolla.dialect.SystemView;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.Planner;
import dev.cipolla.plan.Schemas;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.sql.From;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.TopLevel;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A parsed statement, with a plan for each combination of parameter types that it has met. */
final class Parsed {
  private static final int MAX_VARIANTS = 32;

  private final Statement statement;
  private final Mentions mentions;
  private final List<String> into;
  private final @Nullable Page page;
  private volatile List<Variant> variants = List.of();
  private volatile @Nullable Hints hints;
  private volatile Statistics.@Nullable Tally tally;

  private static final class Variant {
    private final SqlType[] types;
    private final Map<String, Integer> variables;
    private final Set<Integer> secrets;
    private final Plan plan;
    private volatile long checked = System.nanoTime();

    Variant(Inputs inputs, Plan plan) {
      this.variables = inputs.variables();
      this.secrets = inputs.secrets();
      this.types = inputs.values().stream().map(Value::type).toArray(SqlType[]::new);
      this.plan = plan;
    }

    boolean fits(Inputs inputs, boolean anyNull) {
      if (!variables.equals(inputs.variables()) || !secrets.equals(inputs.secrets())) {
        return false;
      }
      List<Value> values = inputs.values();
      for (int i = 0; i < types.length; i++) {
        SqlType type = values.get(i).type();
        if (type != types[i] && !type.equals(types[i]) && !(anyNull && type.kind() == Kind.NULL)) {
          return false;
        }
      }
      for (Map.Entry<Integer, Value> pinned : plan.pinned().entrySet()) {
        if (!Objects.deepEquals(
            pinned.getValue().content(), values.get(pinned.getKey()).content())) {
          return false;
        }
      }
      return true;
    }
  }

  Parsed(TopLevel whole) {
    this.into = whole.into();
    this.mentions = Mentions.of(whole.statement());
    if (whole.countsAllRows() && whole.statement() instanceof Statement.Select select) {
      Query query = select.query();
      page = new Page(query.limit(), query.offset());
      statement = whole.unlimited();
    } else {
      page = null;
      statement = whole.statement();
    }
  }

  /** The user variables that take the query's row. */
  List<String> into() {
    return into;
  }

  /** Set if the query counts all its rows, in which case its plan has no limit. */
  @Nullable Page page() {
    return page;
  }

  Statement statement() {
    return statement;
  }

  Mentions mentions() {
    return mentions;
  }

  Plan plan(Inputs inputs, Schemas schemas) throws SQLException {
    // A NULL among the rows of an INSERT fits any plan; elsewhere it can change a type.
    Statement write =
        statement instanceof Statement.Returning returning ? returning.write() : statement;
    boolean anyNull =
        write instanceof Statement.Insert insert
            && insert.query() == null
            && insert.conflict() == null;
    for (Variant variant : variants) {
      if (variant.fits(inputs, anyNull) && isFresh(variant, schemas)) {
        return variant.plan;
      }
    }
    Plan plan = planAnew(inputs, schemas);
    if (plan.plainTables().stream()
        .anyMatch(table -> SystemView.DATABASE.equalsIgnoreCase(table.database()))) {
      // It holds rows of a system view, which are right only now and for this user.
      return plan;
    }
    variants =
        Stream.concat(
                Stream.of(new Variant(inputs, plan)), variants.stream().limit(MAX_VARIANTS - 1))
            .toList();
    return plan;
  }

  /** A write must not fail either because of what a plain table was a moment ago. */
  private Plan planAnew(Inputs inputs, Schemas schemas) throws SQLException {
    try {
      return Planner.plan(statement, inputs, schemas);
    } catch (SQLException e) {
      if (statement instanceof Statement.Select
          || !(schemas instanceof SessionState.View view)
          || !view.cache.plainTables.clear()) {
        throw e;
      }
      return Planner.plan(statement, inputs, schemas);
    }
  }

  /** Other clients can change a plain table without touching the catalog. */
  private boolean isFresh(Variant variant, Schemas schemas) throws SQLException {
    if (variant.plan.plainTables().isEmpty()
        || System.nanoTime() - variant.checked < CatalogStore.LEASE.toNanos()) {
      return true;
    }
    for (Plan.PlainTable known : variant.plan.plainTables()) {
      if (!schemas
          .plainTable(known.database(), known.table().name())
          .equals(Optional.of(known.table()))) {
        variants = variants.stream().filter(other -> other != variant).toList();
        return false;
      }
    }
    variant.checked = System.nanoTime();
    return true;
  }

  Statistics.Tally tally(Shape shape) {
    Statistics.Tally known = tally;
    if (known == null) {
      known = Statistics.of(shape);
      tally = known;
    }
    return known;
  }

  /** Hints are part of a shape's key, so every shape of this statement has the same. */
  Hints hints(Shape shape) {
    Hints known = hints;
    if (known == null) {
      known = Hints.of(shape);
      hints = known;
    }
    return known;
  }

  boolean writesWithView(Catalog catalog) {
    if (statement instanceof Statement.Select) {
      return false;
    }
    for (From.Named table : mentions.tables()) {
      if (catalog.view(table.name()).isPresent()) {
        return true;
      }
    }
    return false;
  }
}

package dev.cipolla.ddl;

import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Runner;
import dev.cipolla.policy.Policy;
import dev.cipolla.routine.CatalogLogic;
import dev.cipolla.routine.Procedures;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.TableDefinition;
import dev.cipolla.schema.Trigger;
import dev.cipolla.schema.View;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds out which objects an empty database would refuse under its policy, and creates none. */
public final class Rehearsal {
  /** What other objects can need. */
  private static final Set<SchemaObject.Kind> NAMED =
      Set.of(
          SchemaObject.Kind.TABLE,
          SchemaObject.Kind.VIEW,
          SchemaObject.Kind.FUNCTION,
          SchemaObject.Kind.PROCEDURE);

  private DdlContext ddl;
  private final Set<String> absent = new HashSet<>();
  private Schema schema;

  /** The views on plain tables alone: the planner must know them, but they are not protected. */
  private final List<View> plainViews = new ArrayList<>();

  private final List<Procedure> plainFunctions = new ArrayList<>();
  private final List<Trigger> plainTriggers = new ArrayList<>();

  private final List<SchemaObject> plainUnits = new ArrayList<>();
  private final Set<String> temporary = new HashSet<>();

  /**
   * A log has each shape only once, so a dropped table stays known until another takes its name.
   */
  private final Set<String> dropped = new HashSet<>();

  private boolean hasUnreadView;

  /** The runner's own catalog plays no part. */
  public Rehearsal(Runner runner, Policy policy) {
    schema = Schema.EMPTY.withPolicy(policy);
    ddl = new DdlContext(runner, () -> Objects.requireNonNull(schema), true);
  }

  /**
   * Adds an object to the schema, or says why it cannot. What needs a refused object is refused
   * too.
   */
  public Optional<SQLException> refusal(SchemaObject object) {
    try {
      add(object);
      return Optional.empty();
    } catch (SQLException e) {
      if (NAMED.contains(object.kind())) {
        absent.add(object.name().toLowerCase(Locale.ROOT));
      }
      return Optional.of(e);
    }
  }

  /** The protected tables and all that lives in the catalog, and with them the plain tables. */
  public Schema schema() {
    return schema;
  }

  /** Rehearses an application's own definition. */
  public void follow(Shape shape) throws SQLException {
    Tokens tokens = shape.tokens();
    String verb = tokens.next().key();
    Set<String> modifiers = Definitions.modifiers(tokens);
    String object = tokens.next().key();
    boolean ifAbsent = tokens.accept("IF", "NOT", "EXISTS");
    // A query in the statement reads the tables as they are going to be.
    ddl = new DdlContext(ddl.planning(planned()), () -> schema, true);
    if (verb.equals("CREATE") && object.equals("TABLE") && modifiers.contains("TEMPORARY")) {
      addTemporary(ddl.tableName(tokens), tokens);
      return;
    } else if (object.equals("TABLE") && (verb.equals("DROP") || verb.equals("RENAME"))) {
      tokens.accept("IF", "EXISTS");
      do {
        String name = ddl.tableName(tokens);
        if (tokens.accept("TO")) {
          rename(name, ddl.tableName(tokens));
        } else {
          dropped.add(name);
        }
      } while (tokens.accept(","));
      return;
    } else if (verb.equals("ALTER") && object.equals("TABLE")) {
      tokens.accept("IF", "EXISTS");
      String name = ddl.tableName(tokens);
      if (AlterTable.changesDefinition(tokens)) {
        put(new TableChange(ddl, name, AlterTable.clauses(tokens)).after);
      } else if (tokens.accept("RENAME")) {
        tokens.acceptAny("TO", "AS");
        rename(name, ddl.tableName(tokens));
      }
      return;
    }
    Optional<SchemaObject.Kind> kind =
        Stream.of(SchemaObject.Kind.values())
            .filter(each -> each.name().equals(object))
            .findFirst();
    if (kind.isPresent()
        && (verb.equals("CREATE") || (verb.equals("ALTER") && object.equals("VIEW")))) {
      String name = ddl.tableName(tokens);
      if (object.equals("TABLE") && dropped.remove(name)) {
        schema = schema.without(name);
      }
      tokens.until("ON");
      String table =
          kind.get() == SchemaObject.Kind.TRIGGER && tokens.accept("ON")
              ? ddl.tableName(tokens)
              : name;
      Schema before = schema;
      if (!(ifAbsent && ddl.exists(name))) {
        add(new SchemaObject(kind.get(), name, table, shape.text()));
      }
      // A migration that has run already shows a table as it once was.
      schema = before.table(name).isPresent() ? before : schema;
    }
  }

  private void rename(String from, String to) throws SQLException {
    // A migration that has run already finds its work done.
    if (schema.table(from).isPresent() && (dropped.remove(to) || schema.table(to).isEmpty())) {
      Renames.requireNothingExposed(ddl, schema, from, from, to);
      schema =
          Renames.rename(
              schema.without(to).withPrograms(schema.programs().withTableRenamed(from, to)),
              from,
              to);
    }
  }

  private void addTemporary(String name, Tokens tokens) throws SQLException {
    if (!temporary.contains(name)) {
      TemporaryTables.requireNothingHidden(
          name,
          schema.withTables(schema.tables().stream().filter(Table::hasProtectedColumns).toList()));
    }
    CreateTable statement = new CreateTable(ddl, TableDefinition.read(tokens), name, true);
    Draft draft = statement.draft();
    Set<String> encrypted = new HashSet<>(TemporaryLayout.demanded(draft));
    encrypted.addAll(statement.fromProtected());
    schema = schema.with(TemporaryLayout.of(draft, encrypted));
    temporary.add(name);
  }

  public boolean isTemporary(String table) {
    return temporary.contains(table);
  }

  /**
   * Lets a column take protected values, as the driver does. False if its table is not temporary.
   */
  public boolean protect(String name, String column) throws SQLException {
    Table table = temporary.contains(name) ? schema.table(name).orElse(null) : null;
    Set<String> encrypted = table == null ? new HashSet<>() : TemporaryLayout.encryptedIn(table);
    if (table == null || !encrypted.add(column)) {
      return false;
    }
    schema =
        schema.with(TemporaryTables.layOut(ddl, TemporaryTables.asPlain(table), name, encrypted));
    return true;
  }

  private void addUnit(SchemaObject unit) throws SQLException {
    Schema before = schema;
    UnitDefinitions units = new UnitDefinitions(ddl);
    schema = units.rehearse(unit, plainUnits);
    try {
      if (!schema.equals(before)) {
        units.validate(planned(), unit);
      }
    } catch (SQLException e) {
      schema = before;
      throw e;
    }
  }

  private void add(SchemaObject object) throws SQLException {
    Tokens tokens = Tokens.of(object.sql(), ddl.dialect.syntax());
    if (object.kind() != SchemaObject.Kind.TABLE) {
      Optional<String> needed =
          SqlText.names(object.sql(), ddl.dialect.syntax()).stream()
              .filter(absent::contains)
              .findFirst();
      if (needed.isPresent()) {
        throw Errors.refusal(
            "the " + object + ", which needs " + needed.get(),
            "That cannot be carried over either.");
      }
    }
    Set<String> modifiers = Definitions.modifiers(tokens);
    String account = Definer.named(tokens, tokens.position());
    Optional<ServerRoutines> server = ddl.schemas.routines(ddl.raw);
    if (account != null && server.isPresent() && server.get().lacks(new Definer(account, false))) {
      throw Errors.refusal(
          "the " + object + ", whose definer " + account + " is no account of the target's server",
          "Create that account first.");
    }

    tokens.next();
    tokens.accept("IF", "NOT", "EXISTS");
    switch (object.kind()) {
      case TABLE -> {
        String name = ddl.tableName(tokens);
        if (modifiers.contains("GLOBAL")) {
          ddl.requirePlainGlobalTemporary(name);
        }
        put(new CreateTable(ddl, TableDefinition.read(tokens), name, false).design());
      }
      case FOREIGN_KEY ->
          put(new TableChange(ddl, ddl.tableName(tokens), AlterTable.clauses(tokens)).after);
      case INDEX -> {
        Map.Entry<String, Table.Index> index = AlterTable.readIndex(ddl, tokens, modifiers);
        put(
            new TableChange(
                    ddl, index.getKey(), draft -> draft.added.indexes().add(index.getValue()))
                .after);
      }
      case VIEW -> addView(ddl.tableName(tokens), tokens, Views.readsProtected(ddl, object.sql()));
      case PROCEDURE -> {
        if (Routines.obstacle(ddl, object.sql()).isPresent()) {
          Procedures.validate(ddl.planning(planned()), object.sql());
          schema = schema.withProcedure(object.name(), new Procedure(object.name(), object.sql()));
        }
      }
      case FUNCTION, TRIGGER, EVENT, PREREQUISITE, ADDITION -> {
        if (UnitDefinitions.covers(object, ddl.dialect.syntax())) {
          addUnit(object);
        } else if (server.isEmpty() || object.kind() == SchemaObject.Kind.EVENT) {
          Routines.requireNoObstacle(ddl, "the " + object + ", which", object.sql());
        } else if (object.kind() == SchemaObject.Kind.FUNCTION) {
          addFunction(object, server.get().settingsOfSession());
        } else {
          addTrigger(
              object,
              CreateTrigger.read(tokens)
                  .trigger(ddl.local(object.table()), 0, server.get().settingsOfSession()));
        }
      }
      case SEQUENCE, COMMENT -> {}
    }
  }

  private void put(Table table) throws SQLException {
    schema = schema.withPolicy(Rules.covering(schema.policy(), table.name()));
    Table stored = ddl.imagine(table, schema.policy());
    boolean grows =
        schema
            .table(table.name())
            .filter(
                old ->
                    old.columns().equals(table.columns())
                        && old.indexes().size() >= table.indexes().size())
            .isEmpty();
    Optional<SQLException> error =
        grows && table.hasProtectedColumns()
            ? ddl.schemas.pastLimits(ddl.raw, stored, ddl.layouts::create)
            : Optional.empty();
    if (error.isPresent()) {
      throw Errors.refusal(
          "the table "
              + table.name()
              + ", whose encrypted form the server would not take ("
              + error.get().getMessage()
              + ")",
          "Give its columns fewer onions in the policy, or change the table.");
    }
    schema = JoinGroups.unify(schema.with(stored), Schema.EMPTY, false);
  }

  private void addView(String name, Tokens tokens, boolean isProtected) throws SQLException {
    try {
      View view = Views.design(ddl, planned(), name, tokens);
      if (isProtected) {
        schema = schema.withView(name, view);
      } else {
        plainViews.add(view);
      }
    } catch (SQLException e) {
      // The server takes a view on plain tables whether or not the driver understands it.
      boolean isBroken =
          !hasUnreadView
              && ddl.schemas.listings().isPresent()
              && (Fault.UNKNOWN_TABLE.is(e) || Fault.UNKNOWN_COLUMN.is(e));
      if (isProtected || isBroken) {
        throw e;
      }
      hasUnreadView = true;
    }
  }

  private void addFunction(SchemaObject object, Procedure.Settings settings) throws SQLException {
    Procedure function = new Procedure(object.name(), object.sql(), settings);
    boolean isProtected = Routines.obstacle(ddl, object.sql()).isPresent();
    try {
      CatalogLogic.validate(ddl.planning(planned()), function);
    } catch (SQLException e) {
      if (isProtected) {
        throw e;
      }
      return;
    }
    if (isProtected) {
      schema = schema.withPrograms(schema.programs().withFunction(function.name(), function));
    } else {
      plainFunctions.add(function);
    }
  }

  /** One that needs the driver takes the table's earlier triggers along. */
  private void addTrigger(SchemaObject object, Trigger trigger) throws SQLException {
    List<Trigger> own = new ArrayList<>(schema.programs().triggersOf(trigger.table()));
    if (own.isEmpty() && Routines.obstacle(ddl, object.sql()).isEmpty()) {
      plainTriggers.add(trigger);
      return;
    }
    List<Trigger> moving = new ArrayList<>(List.of(trigger));
    plainTriggers.stream()
        .filter(other -> own.isEmpty() && other.table().equals(trigger.table()))
        .forEach(moving::add);
    for (Trigger each : moving) {
      CatalogLogic.validate(ddl.planning(planned()), each, ddl.find(trigger.table()).orElseThrow());
    }
    own.addAll(moving);
    schema = schema.withPrograms(schema.programs().withTriggers(trigger.table(), own));
  }

  private Schema planned() {
    Schema all = schema;
    for (Procedure function : plainFunctions) {
      all = all.withPrograms(all.programs().withFunction(function.name(), function));
    }
    for (View view : plainViews) {
      all = all.withView(view.name(), view);
    }
    return all;
  }
}

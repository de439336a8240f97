package dev.cipolla.engine;

import dev.cipolla.dialect.Dialect;
import dev.cipolla.dialect.SessionDialect;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.plan.Inputs;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.UserVariables;
import dev.cipolla.plan.bind.Mentions;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.VariableName;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A connection's user variables. Each is either held here or lives on the server, never both: a
 * held one is given to the server when plain SQL is about to use it, and then forgotten. A
 * protected one must never be given.
 */
final class HeldVariables implements UserVariables {
  /**
   * {@code metProtected} once a statement has stored it in, or compared it with, protected data.
   */
  private record Held(Value value, boolean isProtected, boolean metProtected) {}

  private final SessionState state;
  private final Map<String, Held> held = new HashMap<>();

  HeldVariables(SessionState state) {
    this.state = state;
  }

  boolean isEmpty() {
    return held.isEmpty();
  }

  boolean holdsAny(Collection<String> names) {
    return !held.isEmpty() && names.stream().anyMatch(held::containsKey);
  }

  boolean anyProtected(Collection<String> names) {
    return names.stream().anyMatch(this::isProtected);
  }

  @Override
  public boolean isProtected(String name) {
    Held known = held.get(name);
    return known != null && known.isProtected();
  }

  @Override
  public Value get(String name) throws SQLException {
    Held known = held.get(name);
    return known != null ? known.value() : fromServer(List.of(name)).get(0);
  }

  @Override
  public void set(String name, Value value, boolean isProtected) throws SQLException {
    Value kept = sessions().asVariable(value, state.lastEnvironment().collation());
    // The server sees which cells are NULL.
    hold(name, kept, isProtected && kept.content() != null);
  }

  @Override
  public @Nullable SqlType heldType(String name) {
    Held known = held.get(name);
    return known == null ? null : known.value().type();
  }

  @Override
  public void hold(String name, Value value, boolean isProtected) {
    held.put(name, new Held(value, isProtected, isProtected));
  }

  /** Keeps a value under the first of the driver's own names that is free. */
  String holdUnnamed(Value value, boolean isProtected) {
    for (int i = 0; ; i++) {
      String name = "@`cipolla_argument " + i + "`";
      if (!held.containsKey(name)) {
        hold(name, value, isProtected);
        return name;
      }
    }
  }

  /** Leaves variables to the server, which has set them. */
  void forget(Collection<String> names) {
    held.keySet().removeAll(names);
  }

  void clear() {
    held.clear();
  }

  /**
   * Whether a plain statement has to go through the engine: it reads a protected variable, reads a
   * held one without any table, or overwrites one.
   */
  boolean keepFromServer(Routed.Part part) {
    if (part.has(Routed.Effect.SETS_VARIABLES) && part.tables().isEmpty()) {
      // A constant may meet a protected column later.
      return state.lastCatalog().schema().protectsAnything();
    } else if (!holdsAny(part.variables())) {
      return false;
    } else if (anyProtected(part.variables())
        || part.tree() instanceof SessionStatement.Assignments
        || part.tree() instanceof SessionStatement.Do) {
      return true;
    }
    return part.shape().kind() == StatementKind.QUERY
        && (part.tables().isEmpty()
            || (part.has(Routed.Effect.SETS_VARIABLES)
                && (part.shape().words().contains("into") || anyMetProtected(part.variables()))));
  }

  /** The inputs, followed by the held variables that a statement reads, and all that it sets. */
  Inputs addTo(Inputs given, Mentions mentions) throws SQLException {
    if (mentions.assigned().isEmpty() && (held.isEmpty() || mentions.variables().isEmpty())) {
      return given;
    }
    Map<String, Value> values = new LinkedHashMap<>();
    for (String name : mentions.assigned()) {
      if (!held.containsKey(name)) {
        hold(name, get(name), false);
      }
      values.put(name, get(name));
    }
    for (String written : mentions.variables()) {
      String name = VariableName.isUser(written) ? VariableName.of(written) : written;
      if (held.containsKey(name)) {
        values.put(name, get(name));
      }
    }
    return extended(given, values);
  }

  /** Also adds the variables on the server, which have no type until they are read. */
  Inputs addAllTo(Inputs given, Mentions mentions) throws SQLException {
    List<String> names =
        mentions.variables().stream()
            .map(written -> VariableName.isUser(written) ? VariableName.of(written) : written)
            .map(name -> name.toLowerCase(Locale.ROOT))
            .filter(name -> !given.variables().containsKey(name))
            .distinct()
            .toList();
    Map<String, Value> values = new LinkedHashMap<>();
    for (Value value : names.isEmpty() ? List.<Value>of() : fromServer(names)) {
      // One that has never been set takes its type from its place.
      values.put(names.get(values.size()), isEmptyBytes(value) ? Value.NULL : value);
    }
    return extended(given, values);
  }

  /**
   * For a last try. It makes a bare NULL of the empty variables, which the server takes for strings
   * of bytes.
   */
  static Inputs withBareNulls(Inputs given, Mentions mentions) {
    List<Value> values = new ArrayList<>(given.values());
    given
        .variables()
        .forEach(
            (name, position) -> {
              if (VariableName.isUser(name)
                  && !mentions.assigned().contains(name)
                  && isEmptyBytes(values.get(position))) {
                values.set(position, Value.NULL);
              }
            });
    return new Inputs(values, given.variables(), given.secrets(), given.keepsDigits());
  }

  private static boolean isEmptyBytes(Value value) {
    return value.content() == null && value.type().kind().isBinary();
  }

  private Inputs extended(Inputs given, Map<String, Value> more) {
    if (more.isEmpty()) {
      return given;
    }
    List<Value> values = new ArrayList<>(given.values());
    Map<String, Integer> positions = new HashMap<>(given.variables());
    Set<Integer> secrets = new HashSet<>(given.secrets());
    more.forEach(
        (name, value) -> {
          if (isProtected(name)) {
            secrets.add(values.size());
          }
          positions.put(name, values.size());
          values.add(value);
        });
    return new Inputs(values, positions, secrets, given.keepsDigits());
  }

  /** Notes which variables a plan keeps from the server. */
  void noteUse(Inputs inputs, Plan plan) {
    if (!held.isEmpty()) {
      inputs
          .variables()
          .forEach(
              (name, position) -> {
                if (plan.secretParameters().contains(position)) {
                  held.computeIfPresent(
                      name, (same, old) -> new Held(old.value(), old.isProtected(), true));
                }
              });
    }
  }

  /** Notes that these variables may have met protected data. */
  void noteMet(Collection<String> names) {
    names.forEach(
        name ->
            held.computeIfPresent(
                name, (same, old) -> new Held(old.value(), old.isProtected(), true)));
  }

  private List<Value> fromServer(List<String> names) throws SQLException {
    String sql =
        names.stream()
            .map(name -> name + ", COLLATION(" + name + ")")
            .collect(Collectors.joining(", ", "SELECT ", " LIMIT 1"));
    Dialect dialect = state.dialect();
    List<Value> values = new ArrayList<>();
    try (java.sql.Statement statement = Sql.open(state.raw());
        ResultSet row = statement.executeQuery(sql)) {
      row.next();
      for (String name : names) {
        int column = 2 * values.size() + 1;
        Object content = dialect.read(row, column, dialect.typeOf(row.getMetaData(), column));
        String collation = row.getString(column + 1);
        SqlType type =
            content instanceof String
                ? SqlType.text(Kind.TEXT, Integer.MAX_VALUE, collation)
                : content instanceof BigDecimal number
                    ? SqlType.of(Kind.DECIMAL, 65, number.scale())
                    : Value.of(content).type();
        Value value = new Value(type, content);
        values.add(VariableName.isUser(name) ? sessions().asVariable(value, collation) : value);
      }
    }
    return values;
  }

  @Override
  public void giveToServer(Collection<String> names) throws SQLException {
    send(names, "a statement that the server runs");
  }

  /** Call before the server gets a statement as it was written. */
  void beforeSending(Routed.Part part) throws SQLException {
    if (!held.isEmpty()) {
      beforePrograms(ServerPrograms.Start.of(part));
      giveToServer(part.variables());
    }
  }

  /** Call before a statement that may run the server's routines and triggers. */
  void beforePrograms(ServerPrograms.Start start) throws SQLException {
    if (held.isEmpty() || start.words().isEmpty()) {
      return;
    }
    ServerPrograms.Reach reach = ServerPrograms.reach(start, state);
    send(reach.variables(), "a routine or trigger on the server");
    if (reach.hidden()) {
      send(held.keySet().stream().filter(name -> !hasMetProtected(name)).toList(), "");
    }
  }

  boolean anyMetProtected(Collection<String> names) {
    return names.stream().anyMatch(this::hasMetProtected);
  }

  private boolean hasMetProtected(String name) {
    Held known = held.get(name);
    return known != null && known.metProtected();
  }

  /** Gives the held ones among these variables to the server. {@code user} is who needs them. */
  void send(Collection<String> names, String user) throws SQLException {
    Map<String, Value> values = new LinkedHashMap<>();
    for (String name : names) {
      if (isProtected(name)) {
        throw Errors.refusal(
            "to give "
                + VariableName.shown(name)
                + " to "
                + user
                + ", since its value comes from a column that the policy protects",
            "Use another variable there, or SET this one to a plain value first.");
      } else if (held.containsKey(name)) {
        values.put(name, get(name));
      }
    }
    if (values.isEmpty()) {
      return;
    }
    StringJoiner sql = new StringJoiner(", ", "SET ", "");
    for (Map.Entry<String, Value> each : values.entrySet()) {
      Value kept = sessions().asVariable(each.getValue(), state.lastEnvironment().collation());
      sql.add(each.getKey() + " = " + sessions().variableValue(kept));
    }
    Sql.execute(state.raw(), sql.toString());
    forget(values.keySet());
  }

  private SessionDialect sessions() {
    return state.dialect().sessions();
  }
}

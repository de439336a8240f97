package dev.cipolla.routine;

import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.exec.Compiled;
import dev.cipolla.exec.Control;
import dev.cipolla.exec.Result;
import dev.cipolla.exec.Runner;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One parsed trigger. Each column of OLD and NEW that it names is a variable. It takes the values
 * of the old row and then those of the new one, and connections share it.
 */
final class TriggerBody implements Compiled {
  private final Routine routine;
  private final List<Column> columns;

  /** The variables, by their positions among the values. */
  private final Map<Integer, Target.Local> variables = new LinkedHashMap<>();

  private final Set<Column> assigned = new HashSet<>();
  private volatile @Nullable Analysis analysis;

  /** {@code changed} are the columns that an UPDATE sets; null if they are not known. */
  TriggerBody(
      Trigger trigger, Table table, Runner runner, String collation, @Nullable Set<String> changed)
      throws SQLException {
    Syntax syntax = runner.dialect().syntax();
    this.columns = table.columns();
    Scope scope = new Scope();
    if (trigger.isWhole()) {
      Units units = Units.of(syntax).orElseThrow();
      String body =
          units.body(
              trigger,
              changed,
              (isNew, name, place) -> declareWhole(trigger, table, scope, isNew, name, place),
              syntax);
      this.routine = units.block(runner, body, scope, List.copyOf(variables.values()));
    } else {
      String body = declareRows(trigger, table, scope, syntax);
      this.routine =
          Routine.parse(trigger, body, scope, List.copyOf(variables.values()), syntax, collation);
    }
    for (Step step : routine.steps()) {
      for (Map.Entry<Integer, Target.Local> variable : variables.entrySet()) {
        boolean isNew = variable.getKey() >= columns.size();
        if (step.targets().contains(variable.getValue())) {
          if (!isNew || !trigger.before()) {
            throw Fault.ROW_IS_FIXED.error(
                "Updating of "
                    + (isNew ? "NEW row is not allowed in after" : "OLD row is not allowed in")
                    + " trigger");
          }
          assigned.add(column(variable.getKey()));
        } else if (isNew
            && trigger.before()
            && step instanceof Step.Call call
            && call.arguments().stream()
                .anyMatch(argument -> argument.asTarget() == variable.getValue())) {
          assigned.add(column(variable.getKey()));
        }
      }
    }
  }

  /** Gives the body with the name of a variable in place of each column of OLD and NEW. */
  private String declareRows(Trigger trigger, Table table, Scope scope, Syntax syntax)
      throws SQLException {
    String body = trigger.body();
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Tokens in = Tokens.of(body, syntax); !in.atEnd(); ) {
      Token token = in.next();
      String row = token.isName() ? token.text().toUpperCase(Locale.ROOT) : "";
      if (!(row.equals("NEW") || row.equals("OLD"))
          || !in.at(".")
          || !in.peek(1).isName()
          || in.peek(-2).is(".")) {
        continue;
      }
      in.next();
      Token name = in.next();
      if (trigger.event() == (row.equals("NEW") ? Trigger.Event.DELETE : Trigger.Event.INSERT)) {
        throw Fault.NO_SUCH_ROW.error(
            "There is no " + row + " row in on " + trigger.event() + " trigger");
      }
      boolean isNew = row.equals("NEW");
      String own = declare(table, scope, isNew, named(table, isNew, name.text()), in.position());
      text.append(body, copied, token.start()).append(SqlText.name(own, syntax));
      copied = name.end();
    }
    return text.append(body, copied, body.length()).toString();
  }

  /** Here the row that an event lacks is all NULL. */
  private String declareWhole(
      Trigger trigger, Table table, Scope scope, boolean isNew, String name, int place)
      throws SQLException {
    Column column = named(table, isNew, name);
    if (trigger.event() == (isNew ? Trigger.Event.DELETE : Trigger.Event.INSERT)) {
      String absent = "absent " + column.name();
      scope.variables.computeIfAbsent(
          Scope.fold(absent), unused -> new Target.Local(column.name(), column.type()));
      return absent;
    } else if (column.autoIncrement()
        && trigger.before()
        && trigger.event() == Trigger.Event.INSERT) {
      throw Errors.refusal(
          "a trigger on protected data that uses the identity column "
              + table.name()
              + "."
              + column.name()
              + " before the server has filled it",
          "Use it in an AFTER trigger, or take the key from a sequence.");
    }
    return declare(table, scope, isNew, column, place);
  }

  private static Column named(Table table, boolean isNew, String name) throws SQLException {
    return table
        .column(name)
        .orElseThrow(
            () ->
                Fault.UNKNOWN_COLUMN.error(
                    "Unknown column '" + name + "' in '" + (isNew ? "NEW" : "OLD") + "'"));
  }

  /** Gives the name of the column's variable at one place. */
  private String declare(Table table, Scope scope, boolean isNew, Column column, int place) {
    boolean plain = !isEncrypted(column);
    Target.Local variable =
        variables.computeIfAbsent(
            columns.indexOf(column) + (isNew ? columns.size() : 0),
            position ->
                new Target.Local(
                    column.name(),
                    column.type(),
                    plain ? table.name() + "." + column.name() : null));
    // Each use of a plain column has a name of its own, as only one may meet protected data.
    String own = (isNew ? "NEW." : "OLD.") + column.name() + (plain ? "#" + place : "");
    scope.variables.put(Scope.fold(own), variable);
    return own;
  }

  private static boolean isEncrypted(Column column) {
    return column.storage() instanceof Storage.Encrypted;
  }

  private Column column(int position) {
    return columns.get(position % columns.size());
  }

  Set<Column> columns() {
    return variables.keySet().stream().map(this::column).collect(Collectors.toSet());
  }

  Set<Column> assigned() {
    return assigned;
  }

  /** Plans its statements, and refuses it if one would show protected data to the server. */
  Analysis analyse(Runner runner) throws SQLException {
    Analysis known = analysis;
    if (known == null || !known.secrecy().isComplete()) {
      List<Target.Local> secret = new ArrayList<>();
      List<Target.Local> stored = new ArrayList<>();
      variables.forEach(
          (position, variable) -> {
            if (isEncrypted(column(position))) {
              (position < columns.size() ? secret : stored).add(variable);
            }
          });
      known = Analysis.of(runner, routine, secret, stored);
      analysis = known;
    }
    return known;
  }

  @Override
  public List<Result> run(Runner runner, List<Value> values, Control control) throws SQLException {
    List<Value> own = new ArrayList<>(variables.size());
    variables.keySet().forEach(position -> own.add(values.get(position)));
    analyse(runner).run(runner, own, false, control);
    Iterator<Value> last = own.iterator();
    variables.keySet().forEach(position -> values.set(position, last.next()));
    return List.of();
  }
}

package dev.cipolla.exec;

import dev.cipolla.plan.Footprint;
import dev.cipolla.plan.Plan;
import dev.cipolla.plan.Write;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Holds back the edits of a statement's rows and the plain INSERTs of its triggers, so that many go
 * in one statement. That changes their order, and so it takes only what no foreign key and no other
 * trigger ties together. Any other statement on a table has it all sent first.
 */
final class HeldWrites {
  private static final int MAX_INSERTS = 1000;

  private final Table table;
  private final Predicate<Table.ForeignKey> mayReferToTable;
  private final Work sendEdits;
  private final Host host;
  private final Control control;
  private final Map<String, Table> takenTables = new HashMap<>();
  private final Set<String> refusedTables = new HashSet<>();
  private final Map<String, List<Executor.Bound>> inserts = new LinkedHashMap<>();
  private int count;
  private long bytes;

  /**
   * @param table the statement's own
   * @param mayReferToTable whether a row with this foreign key is as valid later as it is now
   */
  HeldWrites(
      Table table,
      Predicate<Table.ForeignKey> mayReferToTable,
      Work sendEdits,
      Execution execution) {
    this.table = table;
    this.mayReferToTable = mayReferToTable;
    this.sendEdits = sendEdits;
    this.host = execution.host();
    this.control = execution.control();
  }

  /** False if the statement has to run now. */
  boolean add(Executor.Bound statement) throws SQLException {
    Plan plan = statement.plan();
    Footprint footprint = plan.footprint();
    // Outside strict mode, an INSERT of several rows accepts a NULL for which one of a single row
    // fails.
    if (!(plan.action() instanceof Write.Insert insert)
        || !Inserter.onlyAddsRows(insert)
        || footprint.runsRoutines()
        || footprint.callsServer()
        || footprint.tables().size() != 1
        || footprint.written().size() != 1
        || !host.isStrict()
        || !isIndependent(footprint.written().get(0))) {
      return false;
    }
    inserts
        .computeIfAbsent(footprint.written().get(0).name(), name -> new ArrayList<>())
        .add(statement);
    for (Value value : statement.values()) {
      bytes += Limits.sizeOf(value.content());
    }
    if (++count == MAX_INSERTS || bytes > host.limits().bytes() / 8) {
      send();
    }
    return true;
  }

  private boolean isIndependent(Table other) throws SQLException {
    if (takenTables.containsKey(other.name()) || refusedTables.contains(other.name())) {
      return takenTables.containsKey(other.name());
    }
    boolean independent =
        !refers(table, other)
            && other.foreignKeys().stream().allMatch(mayReferToTable)
            && takenTables.values().stream()
                .noneMatch(taken -> refers(taken, other) || refers(other, taken))
            && !host.nesting().triggers().anyOn(other.name());
    if (independent) {
      takenTables.put(other.name(), other);
    } else {
      refusedTables.add(other.name());
    }
    return independent;
  }

  private static boolean refers(Table child, Table parent) {
    return child.foreignKeys().stream()
        .anyMatch(key -> key.parent().equalsIgnoreCase(parent.name()));
  }

  void send() throws SQLException {
    sendEdits.run();
    List<List<Executor.Bound>> waiting = List.copyOf(inserts.values());
    inserts.clear();
    count = 0;
    bytes = 0;
    for (List<Executor.Bound> ofTable : waiting) {
      for (int from = 0, to = 0; from < ofTable.size(); from = to) {
        while (to < ofTable.size() && head(ofTable.get(to)).equals(head(ofTable.get(from)))) {
          to++;
        }
        List<Executor.Bound> alike = ofTable.subList(from, to);
        control.aside(() -> Executor.insertAll(alike, host, control.nested()));
      }
    }
  }

  private static String head(Executor.Bound insert) {
    return ((Write.Insert) insert.plan().action()).head();
  }
}

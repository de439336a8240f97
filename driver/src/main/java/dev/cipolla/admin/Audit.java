package dev.cipolla.admin;

import dev.cipolla.ddl.Inventory;
import dev.cipolla.keys.KeySource;
import dev.cipolla.keys.Keyring;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Granularity;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import java.io.PrintWriter;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Says what the server can learn of each column, and checks that stored cells are sound. */
public final class Audit {
  private final Endpoint endpoint;
  private final Keyring keyring;
  private final Map<String, List<String>> columnsByKey;
  private final List<String> warnings = new ArrayList<>();
  private final List<String> faults = new ArrayList<>();

  private Audit(Endpoint endpoint, Keyring keyring) {
    this.endpoint = endpoint;
    this.keyring = keyring;
    columnsByKey = Grants.columnsByKey(endpoint.catalog());
  }

  public static AuditReport run(Database database, KeySource keys, boolean verify, PrintWriter log)
      throws SQLException {
    try (Endpoint endpoint = Endpoint.open(database)) {
      Audit audit = new Audit(endpoint, endpoint.unlock(keys, null).keyring());
      endpoint.inspect().forEach(problem -> audit.faults.add(String.valueOf(problem.getMessage())));
      if (!audit.faults.isEmpty()) {
        return new AuditReport(List.of(), List.of(), audit.faults, List.of(), null);
      }
      endpoint.beginSnapshot();
      return audit.report(verify, log);
    }
  }

  private AuditReport report(boolean verify, PrintWriter log) throws SQLException {
    checkNames();
    List<AuditReport.Entry> entries = new ArrayList<>();
    long rows = 0;
    for (Table table : endpoint.catalog().tables()) {
      rows += verify ? endpoint.count(table.name()) : 0;
      for (Column column : table.columns()) {
        entries.add(entry(table, column));
      }
    }
    if (!verify) {
      return new AuditReport(entries, warnings, faults, List.of(), null);
    }
    Progress progress = new Progress(log, "Verifying", rows);
    Verification verification = new Verification(endpoint, keyring);
    try (Workers workers = new Workers(Runtime.getRuntime().availableProcessors())) {
      for (Table table : endpoint.catalog().tables()) {
        verification.check(table, workers, progress);
      }
    }
    progress.finish();
    List<AuditReport.Damage> damage = new ArrayList<>(verification.damage());
    damage.addAll(Orphans.find(endpoint));
    return new AuditReport(entries, warnings, faults, damage, verification.cells());
  }

  private void checkNames() throws SQLException {
    if (Journal.existsIn(endpoint)) {
      faults.add("The copy into this database is unfinished. Run 'cipolla encrypt' again.");
    }
    Inventory.dynamicRoutines(endpoint.raw(), endpoint.dialect(), endpoint.catalog())
        .forEach(refusal -> faults.add(String.valueOf(refusal.getMessage())));
    Map<String, List<String>> columns = endpoint.columns();
    Policy policy = Rules.covering(endpoint.catalog().policy(), columns.keySet());
    warnings.addAll(policy.unmatched(columns));
    for (Map.Entry<String, List<String>> named : columns.entrySet()) {
      Table table = endpoint.table(named.getKey());
      for (Column column : table.columns()) {
        String name = table.name() + "." + column.name();
        if (column.shadow() != null) {
          warnings.add(name + " is being changed, and reveals what its old and new forms do");
        } else if (!column.isProtected()
            && endpoint.catalog().schema().job() == null
            && !Rules.of(policy, table.name(), column).isPlain()) {
          faults.add(
              "The policy protects "
                  + name
                  + ", which is stored in the clear. Run 'cipolla migrate'.");
        }
      }
    }
  }

  private AuditReport.Entry entry(Table table, Column column) throws SQLException {
    String name = table.name() + "." + column.name();
    if (!(column.storage() instanceof Storage.Encrypted storage)) {
      return new AuditReport.Entry(
          name, Rule.PLAIN, List.of(), List.of("everything"), List.of(), List.of(), null);
    }
    List<String> group = new ArrayList<>(columnsByKey.getOrDefault(storage.keyId(), List.of()));
    group.remove(name);
    List<String> readers = new ArrayList<>();
    for (Map.Entry<String, Set<String>> grant : keyring.grants().entrySet()) {
      if (grant.getValue().contains(storage.keyId())) {
        readers.add(grant.getKey());
      }
    }
    boolean held = keyring.holds(storage.keyId());
    if (!held) {
      warnings.add(name + " was neither measured nor verified, for want of its key");
    }
    return new AuditReport.Entry(
        name,
        Rule.of(storage.cells()),
        storage.cells().stream().map(Audit::layers).toList(),
        reveals(column, storage),
        group,
        readers,
        held ? new ExposureMeter(endpoint, table, column, storage).measure() : null);
  }

  private static String layers(Cell cell) {
    return cell.sealed() ? "RND(" + cell.form() + ")" : cell.form().name();
  }

  private static List<String> reveals(Column column, Storage.Encrypted storage) {
    List<String> facts = new ArrayList<>();
    boolean string = !storage.encoding().fixedWidth(new Cell("", Form.RND, false));
    if (column.nullable()) {
      facts.add("which values are NULL");
    }
    if (string) {
      facts.add("length to within 16 bytes");
    }
    Granularity width = storage.granularity();
    if (storage.open(Form.DET).isPresent()
        || storage.open(Form.OPE).isPresent() && !string && width == null) {
      facts.add("which values are equal");
    }
    if (storage.rangeCell().isPresent() && width != null) {
      facts.add("which values lie in the same interval of " + width);
    }
    if (storage.open(Form.OPE).isPresent()) {
      facts.add(
          (string
                  ? "the order of the first characters"
                  : width != null ? "the order of those intervals" : "order")
              + ", and the first bit in which two values differ");
    }
    if (storage.open(Form.SEARCH).isPresent()) {
      facts.add("which texts are equal or similar");
    }
    return facts;
  }
}

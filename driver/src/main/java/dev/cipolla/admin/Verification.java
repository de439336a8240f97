package dev.cipolla.admin;

import dev.cipolla.keys.Keyring;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.SqlType;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Checks that every value authenticates, and that its other stored forms agree with it. */
final class Verification {
  private static final int EXAMPLES = 5;
  private static final int CHUNK = 250;

  /** A column whose cells lie side by side in a scanned row, from {@code first} on. */
  private record Subject(
      String name, boolean nullable, Storage.Encrypted storage, ColumnCipher cipher, int first) {}

  private final Endpoint endpoint;
  private final Keyring keyring;
  private final LongAdder cells = new LongAdder();
  private final Map<String, AuditReport.Damage> damage = new TreeMap<>();

  Verification(Endpoint endpoint, Keyring keyring) {
    this.endpoint = endpoint;
    this.keyring = keyring;
  }

  long cells() {
    return cells.sum();
  }

  synchronized List<AuditReport.Damage> damage() {
    return List.copyOf(damage.values());
  }

  void check(Table table, Workers workers, Progress progress) throws SQLException {
    Scan scan = new Scan(endpoint, table);
    List<String> key = Scan.key(table);
    for (String name : key) {
      scan.add(name, table.column(name).map(Column::type).orElse(SqlType.BYTES));
    }
    List<Subject> subjects = new ArrayList<>();
    int next = key.size();
    for (Column column : table.columns()) {
      if (column.storage() instanceof Storage.Encrypted storage && keyring.holds(storage.keyId())) {
        ColumnCipher cipher = endpoint.catalog().cipher(table.name(), column.name(), storage);
        subjects.add(
            new Subject(
                table.name() + "." + column.name(), column.nullable(), storage, cipher, next));
        storage.cells().forEach(cell -> scan.add(column, cell));
        next += storage.cells().size();
      }
    }
    scan.run(
        CHUNK,
        (number, rows) ->
            workers.submit(
                () -> {
                  for (@Nullable Object[] row : rows) {
                    for (Subject subject : subjects) {
                      check(subject, row, key);
                    }
                  }
                  progress.add(rows.size());
                }));
    workers.await();
  }

  private void check(Subject subject, @Nullable Object[] row, List<String> key)
      throws SQLException {
    List<Cell> forms = subject.storage().cells();
    Cell readable = subject.storage().readable();
    cells.add(forms.size());
    Object value = null;
    if (row[subject.first() + forms.indexOf(readable)] instanceof byte[] stored) {
      try {
        value = subject.cipher().decrypt(readable.form(), stored);
      } catch (SQLDataException e) {
        report(subject, readable, "fails authentication", row, key);
        return;
      }
    } else if (!subject.nullable()) {
      report(subject, readable, "is NULL in a NOT NULL column", row, key);
      return;
    }
    for (int i = 0; i < forms.size(); i++) {
      Cell cell = forms.get(i);
      byte[] stored = (byte[]) row[subject.first() + i];
      boolean agrees =
          stored == null || value == null
              ? stored == null && value == null
              : cell.equals(readable) || subject.cipher().holds(cell, stored, value);
      if (!agrees) {
        report(subject, cell, "disagrees with the stored value", row, key);
      }
    }
  }

  private synchronized void report(
      Subject subject, Cell cell, String problem, @Nullable Object[] row, List<String> key) {
    String id = subject.name() + " " + cell.name();
    AuditReport.Damage known = damage.get(id);
    List<String> examples = new ArrayList<>(known == null ? List.of() : known.examples());
    if (examples.size() < EXAMPLES && !key.isEmpty()) {
      StringJoiner where = new StringJoiner(" AND ");
      for (int i = 0; i < key.size(); i++) {
        where.add(endpoint.quote(key.get(i)) + " = " + literal(row[i]));
      }
      examples.add(where.toString());
    }
    long count = known == null ? 1 : known.cells() + 1;
    damage.put(id, new AuditReport.Damage(subject.name(), cell.name(), problem, count, examples));
  }

  private static String literal(@Nullable Object value) {
    if (value instanceof byte[] bytes) {
      return "X'" + HexFormat.of().formatHex(bytes) + "'";
    }
    String text = String.valueOf(value);
    return value instanceof Number ? text : "'" + text.replace("'", "''") + "'";
  }
}

package dev.cipolla.admin;

import dev.cipolla.dialect.CatalogTable;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.List;
import java.util.StringJoiner;

/**
 * A table in the target that lists the chunks already copied, and that exists only while a copy is
 * unfinished. A lock on its first row keeps a second copy out.
 */
public final class Journal implements AutoCloseable {
  static final String TABLE = CatalogTable.JOURNAL;

  public static final int MAX_DEFINITION = 4000;

  // Parts from 0 on are the chunks of tables, and those from INDEXES down their deferred indexes.
  private static final int HEADER = -1;
  private static final int VERIFIED = -2;
  private static final int INDEXES = -3;

  private final Connection raw;
  private final Connection holder;

  private Journal(Connection raw, Connection holder) {
    this.raw = raw;
    this.holder = holder;
  }

  static boolean existsIn(Endpoint target) throws SQLException {
    return target.schemas().names(target.raw(), false).stream().anyMatch(TABLE::equalsIgnoreCase);
  }

  /** Starts a journal, or continues one if it has the same fingerprint of the source. */
  static Journal open(Endpoint target, int fingerprint) throws SQLException {
    Connection raw = target.raw();
    if (!existsIn(target)) {
      Sql.execute(
          raw,
          "CREATE TABLE "
              + TABLE
              + " (part INT NOT NULL, chunk INT NOT NULL, definition VARCHAR("
              + MAX_DEFINITION
              + "), CONSTRAINT cipolla_copy_key PRIMARY KEY (part, chunk))");
    }
    Journal journal = new Journal(raw, target.database().connect());
    try {
      if (!journal.has(HEADER)) {
        record(raw, HEADER, fingerprint);
      }
      journal.lock(fingerprint);
      return journal;
    } catch (SQLException e) {
      journal.close();
      throw e;
    }
  }

  private void lock(int fingerprint) throws SQLException {
    holder.setAutoCommit(false);
    String header = select(HEADER) + " AND chunk = " + fingerprint;
    if (Sql.column(raw, header).isEmpty()) {
      throw Errors.setup(
          "The target holds an unfinished copy of tables that have since changed, or under another policy",
          "Run the first command again as it was, or drop the target and create it again.");
    }
    try {
      Sql.column(holder, header + " FOR UPDATE NOWAIT");
    } catch (SQLException e) {
      SQLException busy =
          Errors.setup("Another copy into this target is running", "Wait for it, or stop it.");
      busy.initCause(e);
      throw busy;
    }
  }

  BitSet chunks(int table) throws SQLException {
    BitSet chunks = new BitSet();
    Sql.column(raw, select(table)).forEach(chunk -> chunks.set(Integer.parseInt(chunk)));
    return chunks;
  }

  /** Call it in the transaction that inserts the chunk's rows. */
  static void record(Connection writer, int table, int chunk) throws SQLException {
    Sql.execute(
        writer, "INSERT INTO " + TABLE + " (part, chunk) VALUES (" + table + ", " + chunk + ")");
  }

  static void forget(Connection writer, int table) throws SQLException {
    Sql.execute(writer, "DELETE FROM " + TABLE + " WHERE part = " + table);
  }

  List<String> indexes(int table) throws SQLException {
    return Sql.column(
        raw,
        "SELECT definition FROM "
            + TABLE
            + " WHERE part = "
            + (INDEXES - table)
            + " ORDER BY chunk");
  }

  void recordIndexes(int table, List<String> definitions) throws SQLException {
    StringJoiner rows = new StringJoiner(", ", "INSERT INTO " + TABLE + " VALUES ", "");
    for (int i = 0; i < definitions.size(); i++) {
      rows.add("(" + (INDEXES - table) + ", " + i + ", ?)");
    }
    Sql.execute(raw, rows.toString(), definitions);
  }

  /** True once all rows are in, after which foreign keys and triggers may be. */
  boolean isVerified() throws SQLException {
    return has(VERIFIED);
  }

  void markVerified() throws SQLException {
    record(raw, VERIFIED, 0);
  }

  void unmarkVerified() throws SQLException {
    forget(raw, VERIFIED);
  }

  void finish() throws SQLException {
    holder.rollback();
    Sql.execute(raw, "DROP TABLE " + TABLE);
  }

  private boolean has(int part) throws SQLException {
    return !Sql.column(raw, select(part)).isEmpty();
  }

  private static String select(int part) {
    return "SELECT chunk FROM " + TABLE + " WHERE part = " + part;
  }

  @Override
  public void close() throws SQLException {
    holder.close();
  }
}

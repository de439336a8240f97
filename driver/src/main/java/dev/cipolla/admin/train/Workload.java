package dev.cipolla.admin.train;

import dev.cipolla.admin.SqlScript;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.TextFile;
import dev.cipolla.sql.Syntax;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads statements: an SQL script, a recording, a server's log, or a workload of the plugin. */
public final class Workload {
  /**
   * A statement, under its name in a workload or its place in a script.
   *
   * @param count how often a log has a statement of its shape
   */
  public record Entry(String name, String sql, int line, long count) {
    Entry plus(Entry later) {
      return new Entry(name, sql, line, count + later.count);
    }

    @Override
    public String toString() {
      return name;
    }
  }

  private static final int MAX_BYTES = 64 << 20;

  private Workload() {}

  /** Of a log that covers several databases, it takes the statements in the one named. */
  public static List<Entry> read(Path file, Syntax syntax, String database) throws SQLException {
    String name = String.valueOf(file.getFileName());
    List<Entry> entries = new ArrayList<>();
    if (ServerLog.isOne(file)) {
      entries.addAll(ServerLog.read(file, syntax, database));
    } else if (name.matches("(?i).*\\.ya?ml")) {
      new YamlWorkload(file).addStatements(TextFile.read(file, "workload", MAX_BYTES), entries);
    } else {
      for (SqlScript.Entry entry :
          SqlScript.split(TextFile.read(file, "workload", MAX_BYTES), syntax)) {
        entries.add(new Entry(name + ":" + entry.line(), entry.sql(), entry.line(), 1));
      }
    }
    if (entries.isEmpty()) {
      throw Errors.setup(
          "The workload " + file + " holds no statement",
          "Give an SQL script, a general or slow log, or a YAML file with 'queries'.");
    }
    return entries;
  }
}

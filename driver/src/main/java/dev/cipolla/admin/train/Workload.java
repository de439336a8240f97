package dev.cipolla.admin.train;

import dev.cipolla.admin.SqlScript;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.TextFile;
import dev.cipolla.sql.Syntax;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** Reads the statements to train on: an SQL script, a recording, or a workload of the plugin. */
public final class Workload {
  /** A statement, under its name in a workload or its place in a script. */
  public record Entry(String name, String sql) {
    @Override
    public String toString() {
      return name;
    }
  }

  private static final int MAX_BYTES = 64 << 20;

  private Workload() {}

  public static List<Entry> read(Path file, Syntax syntax) throws SQLException {
    String text = TextFile.read(file, "workload", MAX_BYTES);
    String name = String.valueOf(file.getFileName());
    List<Entry> entries = new ArrayList<>();
    if (name.matches("(?i).*\\.ya?ml")) {
      new YamlWorkload(file).addStatements(text, entries);
    } else {
      for (SqlScript.Entry entry : SqlScript.split(text, syntax)) {
        entries.add(new Entry(name + ":" + entry.line(), entry.sql()));
      }
    }
    if (entries.isEmpty()) {
      throw Errors.setup(
          "The workload " + file + " holds no statement",
          "Give an SQL script, or a YAML file with 'queries'.");
    }
    return entries;
  }
}

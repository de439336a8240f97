package dev.cipolla.admin.train;

import dev.cipolla.admin.SqlScript;
import dev.cipolla.error.Errors;
import dev.cipolla.policy.TextFile;
import dev.cipolla.sql.Syntax;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.api.Load;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;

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

  /** A parameter by name, as in {@code :customer.id}. Changing one inside a string does no harm. */
  private static final Pattern NAMED_PARAMETER = Pattern.compile("(?<![:\\w]):[A-Za-z_][\\w.]*");

  private Workload() {}

  public static List<Entry> read(Path file, Syntax syntax) throws SQLException {
    String text = TextFile.read(file, "workload", MAX_BYTES);
    String name = String.valueOf(file.getFileName());
    List<Entry> entries = new ArrayList<>();
    if (name.matches("(?i).*\\.ya?ml")) {
      if (yaml(text, file) instanceof Map<?, ?> root
          && root.get("queries") instanceof Map<?, ?> queries) {
        queries.forEach((key, query) -> addQuery(String.valueOf(key), query, entries));
      }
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

  private static @Nullable Object yaml(String text, Path file) throws SQLException {
    try {
      return new Load(LoadSettings.builder().setLabel(file.toString()).build())
          .loadFromString(text);
    } catch (YamlEngineException e) {
      // The full message quotes the line, which may hold values.
      Matcher place = Pattern.compile("line \\d+").matcher(String.valueOf(e.getMessage()));
      throw Errors.setup(
          file + (place.find() ? ", " + place.group() : "") + ": this is not valid YAML",
          "Check its quotes, and that it has no tabs or no-break spaces.");
    }
  }

  private static void addQuery(String name, @Nullable Object query, List<Entry> entries) {
    if (query instanceof Map<?, ?> fields) {
      addQuery(name, fields.get("sql"), entries);
    } else if (query instanceof List<?> several) {
      several.forEach(sql -> addQuery(name, sql, entries));
    } else if (query instanceof String sql) {
      entries.add(new Entry(name, NAMED_PARAMETER.matcher(sql).replaceAll("?")));
    }
  }
}

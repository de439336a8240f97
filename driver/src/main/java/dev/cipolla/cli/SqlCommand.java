package dev.cipolla.cli;

import dev.cipolla.admin.BulkIo;
import dev.cipolla.admin.Database;
import dev.cipolla.admin.RawBytes;
import dev.cipolla.admin.SqlScript;
import dev.cipolla.engine.Session;
import dev.cipolla.jdbc.Connections;
import dev.cipolla.jdbc.Settings;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.TextFile;
import dev.cipolla.schema.Rules;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "sql",
    description = "Run statements through the driver, from files or the terminal.",
    footer = {
      "",
      "Without -e or a file it reads standard input. DELIMITER works as in the mysql client.",
      "Example: cipolla sql --db \"$URL\" -e 'SELECT name, pay FROM staff'"
    })
final class SqlCommand extends Printing implements Callable<Integer> {
  private static final int MAX_FILE_BYTES = 512 << 20;

  @Mixin DatabaseOption database = new DatabaseOption();
  @Mixin KeyOptions keys = new KeyOptions();

  @Option(
      names = "--policy",
      paramLabel = "FILE",
      description = "The policy, for a database that has no catalog yet (default: CIPOLLA_POLICY).")
  @Nullable Path policy;

  @Option(
      names = {"-e", "--execute"},
      paramLabel = "SQL",
      description = "Statements to run, before those in files.")
  List<String> texts = new ArrayList<>();

  @Option(names = "--tabs", description = "Print rows between tabs, and no counts.")
  boolean tabs;

  @Option(names = "--force", description = "Go on after an error. The exit code is still 1.")
  boolean force;

  @Parameters(paramLabel = "FILE", description = "SQL scripts, run in order.")
  List<Path> files = new ArrayList<>();

  private boolean failed;

  @Override
  public Integer call() throws SQLException, IOException {
    // Read first, so that a missing file changes nothing.
    List<Map.Entry<String, String>> scripts = new ArrayList<>();
    texts.forEach(text -> scripts.add(Map.entry("-e", text)));
    for (Path file : files) {
      if (file.toString().matches("(?is)(select|insert|update|delete)\\s.*")
          && !Files.exists(file)) {
        throw badArguments("A statement stands where a file is expected. Put -e before it.");
      }
      scripts.add(Map.entry(file.toString(), read(file)));
    }
    Settings settings = new Database(database.url).settings();
    Policy rules = policy == null ? settings.policy() : Policy.read(policy);
    try (Connection connection = Connections.open(settings, keys.source(), rules)) {
      for (Map.Entry<String, String> script : scripts) {
        run(connection, script.getKey(), SqlScript.lines(script.getValue()).iterator(), false);
      }
      if (scripts.isEmpty()) {
        // Latin-1 gives one character for each byte, so lines can be cut before they are decoded.
        InputStreamReader in = new InputStreamReader(System.in, StandardCharsets.ISO_8859_1);
        Stream<String> lines =
            new BufferedReader(in)
                .lines()
                .map(line -> RawBytes.decode(line.getBytes(StandardCharsets.ISO_8859_1)));
        run(connection, "standard input", lines.iterator(), System.console() != null);
      }
    } catch (UncheckedIOException e) {
      throw new IOException("Standard input cannot be read. Name the file instead.", e);
    }
    return failed ? 1 : 0;
  }

  /** Bytes that are not UTF-8 are a mistake, except in a dump. */
  private static String read(Path file) throws SQLException {
    byte[] bytes = TextFile.bytes(file, "script", MAX_FILE_BYTES);
    String text = RawBytes.decode(bytes);
    return text.contains("/*!") || text.contains("_binary") ? text : TextFile.decode(bytes, file);
  }

  private void run(Connection connection, String source, Iterator<String> lines, boolean terminal)
      throws SQLException {
    SqlScript script = new SqlScript();
    boolean more = true;
    for (int number = 1; more && (!failed || force); number++) {
      if (terminal) {
        out().print(script.isPending() ? "      -> " : "cipolla> ");
        out().flush();
      }
      more = lines.hasNext();
      String line = more ? lines.next() : "";
      more &= !(terminal && !script.isPending() && line.matches("(?i)\\s*(quit|exit|\\\\q);?\\s*"));
      Syntax syntax = Connections.session(connection).environment().syntax();
      line = number == 1 && line.startsWith("\uFEFF") ? line.substring(1) : line;
      for (SqlScript.Entry entry : more ? script.add(line, syntax) : script.finish(syntax)) {
        try {
          execute(connection, withTransactions(connection, RawBytes.spell(entry.sql(), syntax)));
        } catch (SQLException e) {
          String place = terminal ? "" : source + ", line " + entry.line() + ": ";
          err().println("cipolla: " + place + e.getMessage() + " (" + e.getSQLState() + ")");
          failed |= !terminal;
          if (failed && !force) {
            return;
          }
        }
      }
    }
  }

  /** Does for a dump's table what {@code cipolla encrypt} does for a source's. */
  private String withTransactions(Connection connection, String sql) throws SQLException {
    Session session = Connections.session(connection);
    Syntax syntax = session.environment().syntax();

    Tokens in = Tokens.of(sql, syntax);
    if (!in.accept("CREATE", "TABLE")) {
      return sql;
    }
    in.accept("IF", "NOT", "EXISTS");
    String table = in.peek(in.peek(1).is(".") ? 2 : 0).text();
    Optional<BulkIo.Converted> converted =
        Rules.covering(session.store().current().policy(), table).protects(table)
            ? BulkIo.of(session.raw(), session.dialect()).withTransactions(sql)
            : Optional.empty();
    converted.ifPresent(done -> err().println("warning: " + done.notice(table)));
    return converted.map(BulkIo.Converted::definition).orElse(sql);
  }

  private void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      boolean hasRows = statement.execute(sql);
      for (SQLWarning w = statement.getWarnings(); w != null; w = w.getNextWarning()) {
        err().println("warning: " + w.getMessage());
      }
      for (; hasRows || statement.getUpdateCount() >= 0; hasRows = statement.getMoreResults()) {
        if (hasRows && tabs) {
          RowPrinter.tabs(statement.getResultSet(), out());
        } else if (hasRows) {
          RowPrinter.table(statement.getResultSet(), out());
        } else if (!tabs) {
          int count = statement.getUpdateCount();
          out().println("OK, " + count + (count == 1 ? " row" : " rows"));
        }
      }
    }
  }
}

package dev.cipolla.jmeter.traffic;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.traffic.Lexer.Token;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The statements of a log, grouped by shape and by transaction. */
public final class Traffic {
  private static final int MOST_SHAPES = 20_000;
  private static final int LONGEST_TRANSACTION = 5000;
  private static final int SHOWN_CHARACTERS = 100;
  private static final Pattern ISOLATION =
      Pattern.compile(
          "set (session )?transaction isolation level (read \\w+|repeatable read|serializable).*");
  private static final Pattern AUTO_COMMIT =
      Pattern.compile("(?i)(?<!global[. ])autocommit=('?)(0|off|false|1|on|true)\\b");
  private static final Pattern NO_TABLE =
      Pattern.compile(
          "select(?!.* from ).*|.* (information_schema|performance_schema|mysql|sys) \\. .*");
  private static final Set<String> DATA =
      Set.of("select", "with", "(", "insert", "replace", "update", "delete", "call");
  private static final Set<String> COMMITTING =
      Set.of("create", "alter", "drop", "truncate", "rename", "grant", "revoke", "lock");
  private static final Set<String> HOUSEKEEPING =
      Set.of(
          "set",
          "show",
          "use",
          "savepoint",
          "release",
          "rollback",
          "prepare",
          "execute",
          "deallocate",
          "explain",
          "describe",
          "desc",
          "unlock",
          "flush");

  private final Schema schema;
  private final Map<String, Client> clients = new HashMap<>();
  private final Map<String, Meetings.Reading> readings = new HashMap<>();
  private final Map<List<?>, Group> groups = new LinkedHashMap<>();
  private final Map<String, LeftOut> leftOut = new LinkedHashMap<>();
  private long statements;
  private long housekeeping;

  /** One connection's transaction. */
  private static final class Client {
    private List<Masked> open = new ArrayList<>();
    private boolean autoCommit = true;
    private boolean begun;
    private String isolation = "";
    private String nextIsolation = "";
  }

  /** Statements of one shape that are not in the workload, with the line of the first. */
  private record LeftOut(long line, long count, String why, String shape) {}

  private Traffic(Schema schema) {
    this.schema = schema;
  }

  /** Reads a log, with the help of the database that it belongs to, which is only read. */
  public static Traffic read(Path log, Connection database) throws SQLException {
    Traffic traffic = new Traffic(new Schema(database));
    // If the log knows this database, the others are other applications'. If not, this is a copy.
    Set<String> named = new HashSet<>();
    if (Files.isRegularFile(log)) {
      LogReader.read(log, entry -> named.add(entry.database()));
    }
    String own = traffic.schema.database();
    LogReader.read(
        log,
        entry ->
            traffic.take(
                entry,
                named.contains(own)
                    && !entry.database().isEmpty()
                    && !entry.database().equals(own)));
    traffic.clients.values().forEach(client -> traffic.end(client, false));
    return traffic;
  }

  /** A line for each kind of statement that was left out, with its shape. */
  public List<String> omissions() {
    return leftOut.values().stream()
        .map(each -> (describe(each) + (each.shape().isEmpty() ? "" : ": " + each.shape())))
        .toList();
  }

  /** The workload of the most frequent groups. */
  public String workload(String logName, int most) {
    List<Group> frequent =
        groups.values().stream()
            .sorted(Comparator.comparingLong(group -> -group.count()))
            .limit(most)
            .toList();
    if (frequent.isEmpty()) {
      throw new UsageException(
          logName
              + " has no statement on the tables of "
              + schema.database()
              + ". It must be a general log, a slow log or an SQL script, in UTF-8.");
    }
    StringBuilder yaml =
        new StringBuilder(
            "# Made by `cipolla workload --from-log`. Its writes are not undone, so run it on copies.\n# "
                + summary(most)
                + "\n");
    leftOut.values().forEach(each -> yaml.append("# ").append(describe(each)).append('\n'));
    yaml.append("title: ")
        .append(QueryWriter.quoted("The traffic of " + schema.database()))
        .append("\nqueries:\n");
    Map<String, Integer> names = new HashMap<>();
    for (Group group : frequent) {
      QueryWriter writer = new QueryWriter(group, readings, schema);
      int number = names.merge(writer.name(), 1, Integer::sum);
      yaml.append("  ")
          .append(writer.name())
          .append(number == 1 ? "" : "-" + number)
          .append(":\n")
          .append(writer.yaml().indent(4));
    }
    return yaml.toString();
  }

  public String summary(int most) {
    long rare =
        groups.values().stream()
            .map(Group::count)
            .sorted(Comparator.reverseOrder())
            .skip(most)
            .mapToLong(count -> count)
            .sum();
    return statements
        + " statements gave "
        + Math.min(most, groups.size())
        + " queries. Left out: "
        + leftOut.values().stream().mapToLong(LeftOut::count).sum()
        + " that cannot be used, and "
        + housekeeping
        + " that touch no table of "
        + schema.database()
        + "."
        + (rare == 0
            ? ""
            : " So are "
                + (groups.size() - most)
                + " rarer queries, which ran "
                + rare
                + " times.");
  }

  private static String describe(LeftOut each) {
    return "Line "
        + each.line()
        + " "
        + each.why()
        + "; left out "
        + (each.count() == 1 ? "once" : each.count() + " times");
  }

  private void take(LogReader.Entry entry, boolean elsewhere) {
    Client client = clients.computeIfAbsent(entry.connection(), id -> new Client());
    if (entry.sql().equals(LogReader.QUIT)) {
      end(client, true);
      clients.remove(entry.connection());
      return;
    }
    for (List<Token> tokens : Lexer.statements(entry.sql(), schema.doubleQuotesNames())) {
      statements++;
      String verb = Masked.word(tokens, 0);
      if (DATA.contains(verb) && !elsewhere) {
        data(client, withoutDatabase(tokens), entry.line());
      } else if (control(client, tokens) || elsewhere || HOUSEKEEPING.contains(verb)) {
        housekeeping++;
      } else {
        // Such a statement may hold a password or any other text, so its shape is not shown.
        leaveOut(verb, entry.line(), "is no query, write or call", "");
      }
    }
  }

  /** Follows a transaction's borders, and says whether the statement was one. */
  private boolean control(Client client, List<Token> tokens) {
    String words = tokens.stream().limit(10).map(Token::word).collect(Collectors.joining(" "));
    if (words.matches(
        "(begin|start transaction|xa start|xa begin|commit|xa commit|(xa )?rollback(?!.* to ))\\b.*")) {
      boolean begins = words.matches("(begin|start|xa start|xa begin).*");
      String chosen = client.nextIsolation;
      end(client, words.contains("rollback"));
      client.begun = begins || words.contains("and chain");
      client.nextIsolation = begins ? chosen : "";
      return true;
    }
    Matcher level = ISOLATION.matcher(words);
    if (level.matches() && level.group(1) == null) {
      client.nextIsolation = level.group(2);
    } else if (level.matches()) {
      client.isolation = level.group(2);
    } else if (words.startsWith("set ")) {
      Matcher mode =
          AUTO_COMMIT.matcher(tokens.stream().map(Token::text).collect(Collectors.joining()));
      if (mode.find()) {
        boolean on = mode.group(2).matches("(?i)1|on|true");
        if (on && !client.autoCommit) {
          end(client, false);
        }
        client.autoCommit = on;
      }
    } else if (COMMITTING.contains(Masked.word(tokens, 0)) && !words.contains("temporary")) {
      end(client, false);
    }
    return false;
  }

  private void data(Client client, List<Token> tokens, long line) {
    for (Masked statement : Masked.of(tokens)) {
      if (readings.size() >= MOST_SHAPES && !readings.containsKey(statement.key())) {
        leaveOut("", line, "came after " + MOST_SHAPES + " other shapes", "");
        continue;
      }
      Meetings.Reading reading =
          readings.computeIfAbsent(statement.key(), key -> Meetings.read(statement, schema));
      if (reading.tables().isEmpty() && NO_TABLE.matcher(statement.key()).matches()) {
        housekeeping++;
      } else if (!reading.problem().isEmpty()) {
        String shape = statement.sql().replaceAll(":p\\d+", "?");
        leaveOut(
            statement.key(),
            line,
            reading.problem(),
            shape.substring(0, Math.min(shape.length(), SHOWN_CHARACTERS)));
      } else if (client.open.size() < LONGEST_TRANSACTION) {
        client.open.add(statement);
      } else {
        leaveOut(" ", line, "came after " + LONGEST_TRANSACTION + " others in its transaction", "");
      }
    }
    if (client.autoCommit && !client.begun) {
      end(client, false);
    }
  }

  /** On a copy, a table that is written with its database would still be the original. */
  private List<Token> withoutDatabase(List<Token> tokens) {
    List<Token> kept = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i++) {
      boolean qualifies =
          Masked.word(tokens, i).equalsIgnoreCase(schema.database())
              && Masked.word(tokens, i + 1).equals(".")
              && (schema.has(Masked.word(tokens, i + 2))
                  || Masked.word(tokens, i + 3).equals("(")
                  || Masked.word(tokens, i - 1).equals("call"));
      Token token = tokens.get(i);
      if (qualifies && i + 2 < tokens.size()) {
        i += 2;
        token = new Token(tokens.get(i).kind(), tokens.get(i).text(), token.spaced());
      }
      kept.add(token);
    }
    return kept;
  }

  private void end(Client client, boolean rolledBack) {
    if (!client.open.isEmpty()) {
      List<Group.Block> blocks = Group.fold(client.open);
      String isolation = client.nextIsolation.isEmpty() ? client.isolation : client.nextIsolation;
      List<?> key =
          List.of(
              isolation,
              blocks.stream()
                  .map(block -> block.first().stream().map(Masked::key).toList())
                  .toList());
      groups.computeIfAbsent(key, shape -> new Group(isolation)).add(blocks, rolledBack);
      client.open = new ArrayList<>();
      client.nextIsolation = "";
    }
    client.begun = false;
  }

  private void leaveOut(String key, long line, String why, String shape) {
    leftOut.merge(
        key,
        new LeftOut(line, 1, why, shape),
        (first, next) -> new LeftOut(first.line(), first.count() + 1, why, first.shape()));
  }
}

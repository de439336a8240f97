package dev.cipolla.studies.tde;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.studies.Request;
import dev.cipolla.studies.Stopwatch;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Tables;
import dev.cipolla.studies.Timed;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/**
 * Follows the thesis's five steps: set up a server, create the tables, turn encryption on, run and
 * analyse.
 */
@Command(
    name = "tde",
    description = {
      "Plain, InnoDB tablespace encryption and Cipolla on bulk statements.",
      "The server of --db needs a keyring. Without --db, the mysqld on PATH is started privately with one.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  cipolla study tde",
      "  cipolla study tde --target 'maria=jdbc:mariadb://db/scratch?user=me' \\",
      "      --set-up 'maria=ALTER TABLE {table} ENCRYPTED=YES'"
    })
public final class TdeStudy extends Study {
  static final String TDE = "tde";
  static final List<String> OPERATIONS = List.of("SELECT", "INSERT", "DELETE");

  private static final String PLAN = "tde.jmx";
  private static final String PAUSE = "Pause";
  private static final String BY_ID = " by id";
  private static final List<String> BUILT_IN =
      List.of(StudyContext.PLAIN, TDE, StudyContext.CIPOLLA);

  @Option(
      names = "--sizes",
      split = ",",
      paramLabel = "N",
      description =
          "Rows in one statement. The table has twice the largest. Default: 5000,10000,20000; full: 1 to 5 million.")
  @Nullable List<Integer> sizesOption;

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each statement. Default: 7.")
  int rounds = 7;

  @Option(
      names = "--buffer-pool",
      paramLabel = "MB",
      description = "Of the private server. Default: 5, the least there is; full: 128.")
  @Nullable Integer bufferPool;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "For each figure of a cipher alone. Default: 0.3; full: 3.")
  @Nullable Double seconds;

  @Option(
      names = "--target",
      paramLabel = "NAME=URL",
      description =
          "A further database of any kind, in which the study creates and drops tde_people and tde_source. Repeat it.")
  List<String> further = new ArrayList<>();

  @Option(
      names = "--set-up",
      paramLabel = "NAME=SQL",
      description =
          "Run on that target once its tables exist; once for each if it holds {table}. Repeat it.")
  List<String> setUps = new ArrayList<>();

  @Option(
      names = "--size",
      paramLabel = "NAME=SQL",
      description =
          "A query for the bytes of {table} on that target. MySQL, MariaDB and H2 need none.")
  List<String> sizeQueries = new ArrayList<>();

  /** By target, the product of each that gets standard SQL, which has no LIMIT on a write. */
  private final Map<String, String> otherProducts = new LinkedHashMap<>();

  public TdeStudy() {
    super("tde", "Column encryption beside tablespace encryption");
  }

  @Override
  protected Outcome measure(StudyContext context) throws SQLException {
    List<Integer> sizes =
        choose(
                sizesOption,
                List.of(5000, 10_000, 20_000),
                List.of(1_000_000, 2_000_000, 3_000_000, 4_000_000, 5_000_000))
            .stream()
            .distinct()
            .sorted()
            .toList();
    int largest = sizes.get(sizes.size() - 1);
    require(
        sizes.get(0) >= 1 && largest <= 1_000_000_000,
        "--sizes takes numbers from 1 to 1000000000");
    atLeast("--rounds", 2, rounds);
    require(
        bufferPool == null || !context.hasServer(),
        "--buffer-pool is for the private server, so it cannot go with --db");
    Stopwatch watch = new Stopwatch(choose(seconds, 0.3, 3.0));
    Map<String, String> urls = furtherTargets();
    context.note("Size", Format.count(2L * largest) + " rows, " + rounds + " rounds");

    if (!context.hasServer()) {
      context.useServer(
          KeyringServer.start(context, atLeast("--buffer-pool", 5, choose(bufferPool, 5, 128))));
      context.note(
          "Server", "Private, without a binary log, and with innodb_flush_log_at_trx_commit=2");
    }
    context.addPlainTarget(StudyContext.PLAIN);
    context.addPlainTarget(TDE);
    context.addEncryptedTarget(People.POLICY);
    urls.forEach(context::addTarget);
    for (String target : context.targets()) {
      noteProduct(context, target);
      createTables(context, target);
    }
    Map<String, Long> bytes = new HashMap<>();
    Map<String, Boolean> encrypted = new HashMap<>();
    for (String target : context.targets()) {
      fill(context, target, People.TABLE, 2 * largest, People::row);
      fill(context, target, People.SOURCE, largest, id -> People.row(2 * largest + id));
      size(context, target).ifPresent(size -> bytes.put(target, size));
      if (BUILT_IN.contains(target)) {
        encrypted.put(target, confirmEncryption(context, target));
      }
    }
    noteBufferPool(
        context,
        BUILT_IN.stream().mapToLong(target -> Objects.requireNonNull(bytes.get(target))).sum());
    context.compareAnswers(
        context.play(PLAN, List.of(Request.of(StudyContext.PLAIN, "Check")), false));
    List<Timed> timings = run(context, sizes);
    context.progress("Timing the ciphers alone");
    return TdeResults.of(
        baselines(context), sizes, timings, bytes, encrypted, Ciphers.measure(watch));
  }

  private Map<String, String> furtherTargets() {
    Map<String, String> urls = new LinkedHashMap<>();
    for (String target : further) {
      String name = target.split("=", 2)[0];
      require(
          target.matches("[\\w-]+=jdbc:(?!cipolla:).+")
              && !BUILT_IN.contains(name)
              && !urls.containsKey(name),
          "Each --target is NAME=URL, with an ordinary JDBC URL and a name of its own other than "
              + String.join(", ", BUILT_IN));
      urls.put(name, target.substring(name.length() + 1));
    }
    require(
        Stream.concat(setUps.stream(), sizeQueries.stream())
            .allMatch(setUp -> setUp.contains("=") && urls.containsKey(setUp.split("=", 2)[0])),
        "Each --set-up and --size is NAME=SQL, with the name of a --target");
    return urls;
  }

  private static Stream<String> givenFor(String target, List<String> options) {
    return options.stream()
        .filter(option -> option.startsWith(target + "="))
        .map(option -> option.substring(target.length() + 1));
  }

  private void noteProduct(StudyContext context, String target) {
    try (Connection connection = context.connect(target)) {
      String product = connection.getMetaData().getDatabaseProductName();
      if (!product.matches("MySQL|MariaDB|H2")) {
        otherProducts.put(target, product);
        context.note(
            "Target " + target, product + ", with statements that choose their rows by id");
      }
    } catch (SQLException e) {
      throw new RunFailure("Cannot connect to " + target + " (--driver-jar adds a JDBC driver)", e);
    }
  }

  /**
   * What each target is relative to: plain, or for another product the first target that has it.
   */
  private Map<String, String> baselines(StudyContext context) {
    Map<String, String> firsts = new HashMap<>();
    Map<String, String> baselines = new LinkedHashMap<>();
    for (String target : context.targets()) {
      baselines.put(
          target,
          firsts.computeIfAbsent(otherProducts.getOrDefault(target, ""), product -> target));
    }
    return baselines;
  }

  private void fill(
      StudyContext context, String target, String table, int rows, IntFunction<List<?>> row)
      throws SQLException {
    if (otherProducts.containsKey(target)) {
      Tables.fillByBatches(context, target, table, rows, row);
    } else {
      Tables.fill(context, target, table, rows, row);
    }
  }

  private Optional<Long> size(StudyContext context, String target) throws SQLException {
    Optional<String> query = givenFor(target, sizeQueries).findFirst();
    if (query.isEmpty()) {
      return otherProducts.containsKey(target)
          ? Optional.empty()
          : Optional.of(Tables.bytes(context, target, People.TABLE));
    }
    try (Connection connection = context.connect(target)) {
      String bytes = Tables.ask(connection, query.get().replace("{table}", People.TABLE));
      require(
          bytes.matches("[1-9]\\d{0,17}"),
          "The --size of " + target + " must give a whole number of bytes above 0");
      return Optional.of(Long.valueOf(bytes));
    }
  }

  private void createTables(StudyContext context, String target) throws SQLException {
    List<String> tables = List.of(People.TABLE, People.SOURCE);
    for (String table : tables) {
      try {
        context.execute(
            target,
            List.of(
                People.definition(table, otherProducts.containsKey(target))
                    + (target.equals(TDE) ? " ENCRYPTION='Y'" : "")));
      } catch (SQLException e) {
        throw new RunFailure(
            target.equals(TDE)
                ? "The server cannot encrypt a table. Load component_keyring_file on it, or leave out --db to have a private server started"
                : "Cannot create " + table + " on " + target,
            e);
      }
      if (!BUILT_IN.contains(target)) {
        context.finallyDo(() -> drop(context, target, table));
      }
    }
    context.execute(
        target,
        givenFor(target, setUps)
            .flatMap(sql -> tables.stream().map(table -> sql.replace("{table}", table)).distinct())
            .toList());
  }

  private static void drop(StudyContext context, String target, String table) {
    try (Connection connection = context.connect(target);
        Statement statement = connection.createStatement()) {
      statement.execute("DROP TABLE " + table);
    } catch (SQLException e) {
      System.err.println(
          "cipolla: drop " + table + " on " + target + " by hand: " + RunFailure.describe(e));
    }
  }

  /** Fails unless InnoDB says that just the TDE target's tablespaces are encrypted. */
  private static boolean confirmEncryption(StudyContext context, String target)
      throws SQLException {
    try (Connection connection = context.connectRaw(target)) {
      String flags =
          Tables.ask(
              connection,
              "SELECT GROUP_CONCAT(encryption) FROM information_schema.innodb_tablespaces"
                  + " WHERE name IN (CONCAT(DATABASE(), '/"
                  + People.TABLE
                  + "'), CONCAT(DATABASE(), '/"
                  + People.SOURCE
                  + "'))");
      if (!(target.equals(TDE) ? "Y,Y" : "N,N").equals(flags)) {
        throw new RunFailure(
            "The server reports encryption "
                + flags
                + " for the tablespaces of "
                + target
                + ". The study needs default_table_encryption off and innodb_file_per_table on");
      }
      return flags.startsWith("Y");
    }
  }

  private static void noteBufferPool(StudyContext context, long tableBytes) throws SQLException {
    try (Connection connection = context.connect(StudyContext.PLAIN)) {
      long pool = Long.parseLong(Tables.ask(connection, "SELECT @@innodb_buffer_pool_size"));
      context.note("Buffer pool", Format.bytes(pool));
      context.note(
          "Redo and undo log encryption",
          Tables.ask(
              connection,
              "SELECT CONCAT(IF(@@innodb_redo_log_encrypt, 'on', 'off'), ', ', IF(@@innodb_undo_log_encrypt, 'on', 'off'))"));
      if (pool > tableBytes) {
        context.warn(
            "The three tables ("
                + Format.bytes(tableBytes)
                + ") fit the buffer pool ("
                + Format.bytes(pool)
                + "), where InnoDB keeps pages decrypted, so tablespace encryption has little to do. Raise --sizes to see its cost.");
      }
    }
  }

  /** The targets take turns at being first. A first round warms up, and is left out. */
  private List<Timed> run(StudyContext context, List<Integer> sizes) {
    List<Request> requests = new ArrayList<>();
    List<String> targets = new ArrayList<>(context.targets());
    for (int round = 0; round <= rounds; round++) {
      for (int size : sizes) {
        for (String operation : OPERATIONS) {
          targets.forEach(
              target ->
                  requests.addAll(
                      List.of(
                          Request.of(StudyContext.PLAIN, PAUSE),
                          Request.of(
                              target,
                              operation + (otherProducts.containsKey(target) ? BY_ID : ""),
                              size,
                              2 * sizes.get(sizes.size() - 1)))));
        }
      }
      Collections.rotate(targets, 1);
    }
    List<Timed> timings =
        context.play(PLAN, requests, true).stream()
            .skip(requests.size() / (rounds + 1))
            .filter(timed -> !timed.step().equals(PAUSE))
            .toList();
    for (Timed timed : timings) {
      if (!timed.request().values().get(0).equals((int) timed.rows())) {
        throw new RunFailure(
            timed.step() + " on " + timed.target() + " gave the wrong number of rows");
      }
    }
    return timings;
  }
}

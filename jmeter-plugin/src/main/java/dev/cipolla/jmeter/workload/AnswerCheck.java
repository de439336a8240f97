package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs queries with the same few sets of parameters on every target, and compares the answers with
 * those of the first. Its own messages hold no values.
 */
public final class AnswerCheck {
  private static final int DRAWS = 5;

  private final Map<String, ? extends Respondent> respondents;
  private final Map<String, Session> targets;
  private final String baseline;
  private final Set<String> changedWords = new HashSet<>();
  private final Set<String> divergedTables = new HashSet<>();

  /**
   * What a comparison found.
   *
   * @param touched whether the query ever read or changed a row
   * @param errors the message of each target on which it failed
   * @param difference set if a target gave another answer from the same data
   * @param remarks what could not be compared, and why
   * @param traffic by target and statement, where the encrypting driver counted any
   */
  public record Verdict(
      boolean touched,
      Map<String, String> errors,
      @Nullable String difference,
      Set<String> remarks,
      Map<String, Map<String, RowTraffic>> traffic)
      implements Serializable {}

  /** Where a query's timed part is sent. */
  public interface Respondent {
    /** Shows the answer to {@code cells}, and returns how many rows were read or changed. */
    long answer(Query query, Draw draw, Session.Cells cells) throws SQLException;
  }

  /**
   * Prepares a comparison.
   *
   * @param workload all queries that run on these targets, also in an earlier run
   */
  public AnswerCheck(Map<String, Session> targets, Collection<Query> workload) {
    this(direct(targets), targets, workload);
  }

  /**
   * Prepares a comparison of answers that come another way than over JDBC.
   *
   * @param databases for the untimed statements; of all targets, or of none
   */
  public AnswerCheck(
      Map<String, ? extends Respondent> respondents,
      Map<String, Session> databases,
      Collection<Query> workload) {
    this.respondents = respondents;
    this.targets = databases;
    this.baseline = respondents.keySet().iterator().next();
    workload.stream()
        .filter(Query::leavesChanges)
        .flatMap(query -> query.script().statements().stream())
        .filter(sql -> !sql.onlyReads())
        .forEach(sql -> changedWords.addAll(sql.words()));
  }

  /**
   * Compares one query that must give the same answer everywhere.
   *
   * @return whether it ever read or changed a row
   * @throws RunFailure on an error or a different answer
   */
  public static boolean verify(Feed feed, Map<String, Session> targets) {
    Verdict verdict = new AnswerCheck(targets, List.of()).compare(feed);
    verdict
        .errors()
        .forEach(
            (target, message) -> {
              throw new RunFailure(feed.query().name() + " fails on " + target + ": " + message);
            });
    if (verdict.difference() != null) {
      throw new RunFailure(verdict.difference());
    }
    return verdict.touched();
  }

  /** Compares the reads first, since a write that fails on one target leaves it with other data. */
  public Map<String, Verdict> compareAll(Collection<Feed> feeds) {
    Map<String, Verdict> verdicts = new LinkedHashMap<>();
    feeds.stream()
        .sorted(Comparator.comparing(feed -> !feed.query().script().onlyReads()))
        .forEach(feed -> verdicts.put(feed.query().name(), compare(feed)));
    return verdicts;
  }

  private static Map<String, Respondent> direct(Map<String, Session> sessions) {
    Map<String, Respondent> direct = new LinkedHashMap<>();
    sessions.forEach(
        (name, session) ->
            direct.put(
                name, (query, draw, cells) -> session.run(query.script(), draw, cells).rows()));
    return direct;
  }

  private Verdict compare(Feed feed) {
    Trial trial = new Trial(feed.query());
    SplittableRandom random = new SplittableRandom(feed.query().name().hashCode());
    for (int i = 0; i < DRAWS && trial.errors.isEmpty() && trial.difference == null; i++) {
      trial.send(feed.draw(random));
    }
    return new Verdict(trial.touched, trial.errors, trial.difference, trial.remarks, trial.traffic);
  }

  /** The findings about one query, as its requests are sent. */
  private final class Trial {
    private final Query query;
    private final Map<String, String> errors = new LinkedHashMap<>();
    private final Set<String> remarks = new LinkedHashSet<>();
    private final Map<String, Map<String, RowTraffic>> traffic = new LinkedHashMap<>();
    private final Set<String> ignored;
    private RowTraffic counted = RowTraffic.soFar();
    private boolean comparing;
    private boolean timed;
    private boolean touched;
    private @Nullable String difference;

    Trial(Query query) {
      this.query = query;
      this.ignored = new HashSet<>(query.comparison().ignored());
      this.comparing = query.comparison().enabled();
    }

    void send(Draw draw) {
      Answer expected = answer(baseline, draw);
      for (String target : respondents.keySet()) {
        Answer answer = target.equals(baseline) ? null : answer(target, draw);
        if (comparing
            && difference == null
            && expected != null
            && answer != null
            && differs(answer, expected).isPresent()) {
          explain(target, answer, expected, draw);
        }
      }
    }

    private Optional<String> differs(Answer answer, Answer expected) {
      return answer.difference(expected, query.comparison().ordered(), ignored);
    }

    /** A difference is no fault if the baseline disagrees with itself, or the data differs. */
    private void explain(String target, Answer answer, Answer expected, Draw draw) {
      Answer again = query.script().onlyReads() ? answer(baseline, draw) : null;
      if (again != null && differs(again, expected).isPresent()) {
        Set<String> moving = again.differingColumns(expected);
        moving.removeAll(ignored);
        ignored.addAll(moving);
        comparing = !moving.isEmpty();
        remarks.add(
            query.name()
                + " answers differently each time, so "
                + (comparing ? "its column " + String.join(", ", moving) : "it")
                + " was not compared.");
      }
      Optional<String> found = comparing ? differs(answer, expected) : Optional.empty();
      Optional<String> table = found.isEmpty() ? Optional.empty() : divergedTable(query, target);
      if (table.isPresent()) {
        comparing = false;
        remarks.add(
            query.name()
                + " was not compared: the workload writes to "
                + table.get()
                + ", which holds other rows on "
                + target
                + " than on "
                + baseline
                + ". Start from fresh copies to compare it.");
      } else if (found.isPresent()) {
        difference =
            query.name()
                + " gives a different answer on "
                + target
                + " than on "
                + baseline
                + ": "
                + found.get()
                + ". If it may, give the query ignore: [COLUMN] or compare: false";
      }
    }

    private @Nullable Answer answer(String target, Draw draw) {
      Session session = targets.get(target);
      Answer answer = new Answer(sql -> count(target, sql));
      try {
        untimed(session, query.before(), draw);
        try {
          counted = RowTraffic.soFar();
          timed = true;
          touched |=
              Objects.requireNonNull(respondents.get(target)).answer(query, draw, answer) > 0;
          timed = false;
          if (query.check() != null && session != null) {
            session.run(query.check(), draw, answer);
          }
        } finally {
          untimed(session, query.after(), draw);
        }
        return answer;
      } catch (SQLException | UsageException e) {
        if (e instanceof SQLException failure
            && String.valueOf(failure.getSQLState()).startsWith("08")) {
          throw new RunFailure(query.name() + " fails on " + target, e);
        }
        errors.put(target, RunFailure.describe(e));
        return null;
      }
    }

    private void untimed(@Nullable Session session, @Nullable Script script, Draw draw)
        throws SQLException {
      if (session != null) {
        session.executeAll(script, List.of(draw));
      } else if (query.before() != null || query.after() != null) {
        throw new UsageException("its before and after need a JDBC URL for every target");
      }
    }

    private void count(String target, NamedSql sql) {
      RowTraffic now = RowTraffic.soFar();
      if (timed && now.executions() > counted.executions()) {
        traffic
            .computeIfAbsent(target, name -> new LinkedHashMap<>())
            .merge(sql.text(), now.since(counted), RowTraffic::plus);
      }
      counted = now;
    }
  }

  /** A table that the workload changes for good, that the query may read, and that differs. */
  private Optional<String> divergedTable(Query query, String target) {
    if (changedWords.isEmpty() || targets.isEmpty()) {
      return Optional.empty();
    }
    try {
      Connection first = Objects.requireNonNull(targets.get(baseline)).connection();
      Connection other = Objects.requireNonNull(targets.get(target)).connection();
      Set<String> words = new HashSet<>(query.words());
      if (query.check() != null) {
        query.check().statements().forEach(sql -> words.addAll(sql.words()));
      }
      Set<String> indirect =
          Tables.named(first, "VIEW").stream()
              .map(view -> view.toLowerCase(Locale.ROOT))
              .collect(Collectors.toCollection(HashSet::new));
      indirect.add("call");
      for (String table : Tables.named(first, "TABLE")) {
        Predicate<Set<String>> reaches =
            names ->
                names.contains(table.toLowerCase(Locale.ROOT))
                    || !Collections.disjoint(names, indirect);
        if (reaches.test(words)
            && reaches.test(changedWords)
            && (divergedTables.contains(target + "." + table)
                || Tables.digest(first, table) != Tables.digest(other, table))) {
          divergedTables.add(target + "." + table);
          return Optional.of(table);
        }
      }
      return Optional.empty();
    } catch (SQLException e) {
      throw new RunFailure(
          query.name()
              + " gives a different answer on "
              + target
              + ", and its tables cannot be compared",
          e);
    }
  }
}

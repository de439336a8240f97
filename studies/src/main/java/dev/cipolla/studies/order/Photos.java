package dev.cipolla.studies.order;

import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Timed;
import dev.cipolla.studies.Words;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A growing photo index with five ordered dimensions, and a random range query after every ten
 * inserts.
 */
final class Photos {
  static final int INSERTS_PER_QUERY = 10;
  static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE photos (id INT PRIMARY KEY, taken_year SMALLINT, taken_month TINYINT, taken_hour TINYINT, city VARCHAR(20), tag VARCHAR(20))",
          "CREATE INDEX by_year ON photos (taken_year)",
          "CREATE INDEX by_month ON photos (taken_month)",
          "CREATE INDEX by_hour ON photos (taken_hour)",
          "CREATE INDEX by_city ON photos (city)",
          "CREATE INDEX by_tag ON photos (tag)");

  private static final String INSERT = "Add photo";
  private static final int STAGES = 10;
  private static final List<Dimension> DIMENSIONS =
      List.of(
          numbers("taken_year", 2000, 2018),
          numbers("taken_month", 1, 12),
          numbers("taken_hour", 0, 23),
          words("city", 0, 100),
          words("tag", 100, 300));

  /** A column, and its values in order as SQL literals. */
  private record Dimension(String column, List<String> literals) {
    String any(SplittableRandom random) {
      return literals.get(random.nextInt(literals.size()));
    }

    List<String> range(SplittableRandom random) {
      int[] ends = random.ints(2, 0, literals.size()).sorted().toArray();
      return List.of(column, literals.get(ends[0]), literals.get(ends[1]));
    }
  }

  record Figures(Comparison inserts, Comparison queries, List<Stage> stages) {}

  /** The requests that brought the table to this many items. */
  record Stage(long items, Comparison inserts, Comparison queries) {}

  private Photos() {}

  static List<Timed> play(StudyContext context, int items) {
    SplittableRandom random = new SplittableRandom(2);
    Script script = new Script();
    for (int id = 1; id <= items; id++) {
      script.add(
          INSERT,
          Stream.concat(Stream.of(id), DIMENSIONS.stream().map(dimension -> dimension.any(random)))
              .toArray());
      if (id % INSERTS_PER_QUERY == 0) {
        int count = random.nextInt(1, 3);
        int[] chosen = random.ints(0, DIMENSIONS.size()).distinct().limit(count).toArray();
        script.add(
            count == 1 ? "One range" : "Two ranges",
            Arrays.stream(chosen)
                .mapToObj(DIMENSIONS::get)
                .flatMap(dimension -> dimension.range(random).stream())
                .toArray());
      }
    }
    return script.play(context, "photos.jmx");
  }

  /** The items are a multiple of 100, so that every stage has as many of each request. */
  static Figures measure(StudyContext context, int items) throws SQLException {
    List<Timed> timings = play(context, items);
    Predicate<String> insert = INSERT::equals;
    context.compareAnswers(
        Timed.on(StudyContext.PLAIN, timings).stream()
            .filter(timed -> !insert.test(timed.step()))
            .limit(STAGES)
            .toList(),
        Script.TARGETS);
    List<Stage> stages = new ArrayList<>();
    int length = timings.size() / STAGES;
    for (int i = 1; i <= STAGES; i++) {
      List<Timed> part = timings.subList((i - 1) * length, i * length);
      stages.add(
          new Stage(
              (long) i * items / STAGES,
              Comparison.of(part, insert),
              Comparison.of(part, insert.negate())));
    }
    return new Figures(
        Comparison.of(timings, insert), Comparison.of(timings, insert.negate()), stages);
  }

  private static Dimension numbers(String column, int first, int last) {
    return new Dimension(
        column, IntStream.rangeClosed(first, last).mapToObj(Integer::toString).toList());
  }

  private static Dimension words(String column, int from, int to) {
    return new Dimension(
        column,
        IntStream.range(from, to)
            .mapToObj(Words::of)
            .sorted()
            .map(word -> "'" + word + "'")
            .toList());
  }
}

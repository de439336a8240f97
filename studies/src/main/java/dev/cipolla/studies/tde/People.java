package dev.cipolla.studies.tde;

import dev.cipolla.studies.Words;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The thesis's table of eight columns without a key, and a second one that INSERT copies from. */
final class People {
  static final String TABLE = "tde_people";
  static final String SOURCE = "tde_source";
  static final String POLICY = "tables:\n  " + TABLE + ": {'*': []}\n  " + SOURCE + ": {'*': []}\n";

  private static final int SAMPLE = 1000;

  private People() {}

  /**
   * Without IF NOT EXISTS, so that a table that is already there is never taken for ours. Not every
   * database has BIGINT.
   */
  static String definition(String table, boolean standard) {
    return "CREATE TABLE "
        + table
        + " (id INT, first_name VARCHAR(50), last_name VARCHAR(50), age INT, credit_card_no "
        + (standard ? "NUMERIC(19)," : "BIGINT,")
        + " address VARCHAR(100), city_of_birth VARCHAR(50), gender VARCHAR(10))";
  }

  static List<Object> row(int id) {
    SplittableRandom random = new SplittableRandom(id);
    return List.of(
        id,
        Words.of(random.nextLong()),
        Words.of(random.nextLong()),
        random.nextInt(18, 100),
        random.nextLong(1_000_000_000_000_000L, 10_000_000_000_000_000L),
        random.nextInt(1, 300) + " " + Words.of(random.nextLong()) + " Street",
        Words.of(random.nextInt(500)),
        random.nextBoolean() ? "Female" : "Male");
  }

  /**
   * The mean length of a row as a line of a CSV file. Throughput counts these bytes on every
   * target.
   */
  static double bytesPerRow() {
    return IntStream.range(0, SAMPLE)
            .mapToObj(People::row)
            .flatMap(List::stream)
            .mapToInt(value -> value.toString().length() + 1)
            .sum()
        / (double) SAMPLE;
  }
}

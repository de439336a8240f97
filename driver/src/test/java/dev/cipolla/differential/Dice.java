package dev.cipolla.differential;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Seeded choices. */
public final class Dice {
  private final Random random;

  public Dice(long seed) {
    // Neighbouring seeds give java.util.Random nearly the same first numbers.
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  public int below(int bound) {
    return random.nextInt(bound);
  }

  public boolean oneIn(int chances) {
    return below(chances) == 0;
  }

  public <T> T pick(List<T> choices) {
    return choices.get(below(choices.size()));
  }

  public String pick(String... choices) {
    return pick(List.of(choices));
  }

  /** The text once in so many times, and else nothing. */
  public String maybe(int chances, Supplier<String> text) {
    return oneIn(chances) ? text.get() : "";
  }

  public List<String> several(int least, int most, Supplier<String> text) {
    return Stream.generate(text).limit(least + below(most - least + 1)).toList();
  }

  public String list(int least, int most, Supplier<String> text) {
    return String.join(", ", several(least, most, text));
  }
}

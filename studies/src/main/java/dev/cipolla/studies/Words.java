package dev.cipolla.studies;

import java.util.SplittableRandom;

/** Made-up, pronounceable text that is the same in every run. */
public final class Words {
  private static final String CONSONANTS = "bcdfglmnprstvz";
  private static final String VOWELS = "aeiou";

  private Words() {}

  /** A capitalised word of three to five syllables, which the number decides. */
  public static String of(long number) {
    SplittableRandom random = new SplittableRandom(number);
    StringBuilder word = new StringBuilder();
    for (int left = random.nextInt(3, 6); left > 0; left--) {
      word.append(CONSONANTS.charAt(random.nextInt(CONSONANTS.length())));
      word.append(VOWELS.charAt(random.nextInt(VOWELS.length())));
    }
    word.setCharAt(0, Character.toUpperCase(word.charAt(0)));
    return word.toString();
  }
}

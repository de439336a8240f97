package dev.cipolla.value;

import dev.cipolla.cache.BoundedMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the texts that UPPER or LOWER turns into a given one, under a collation that ignores case.
 * Nearly all of them equal it. The exceptions are letters such as the dotless i, which equal
 * neither their other case nor what that equals. Instances are immutable.
 */
public final class CaseVariants {
  /** The collations that weigh each character by itself, in any language. */
  private static final Pattern BY_CHARACTER =
      Pattern.compile(
          "(utf8mb[34]|ascii|latin1)_(0900_ai|uca1400_ai|general|unicode|unicode_520|swedish)_ci");

  private static final int LAST_LETTER_WITH_CASE = 0x1FFFF;
  private static final int MOST_VARIANTS = 4096;
  private static final BoundedMap<List<Object>, CaseVariants> KNOWN = new BoundedMap<>(64);

  private final Collation collation;

  /** The exceptional letters, by the weights of their other case. */
  private final Map<String, List<String>> exceptions = new HashMap<>();

  /** What LIKE takes the other cases of its exceptional letters for. */
  private final Set<Integer> likeExceptions = new HashSet<>();

  private CaseVariants(Collation collation, IntUnaryOperator change) {
    this.collation = collation;
    for (int letter = 0; letter <= LAST_LETTER_WITH_CASE; letter++) {
      int other = change.applyAsInt(letter);
      if (other != letter) {
        String own = Character.toString(letter);
        String weights = weights(Character.toString(other));
        if (!weights.equals(weights(own))) {
          exceptions.computeIfAbsent(weights, unused -> new ArrayList<>()).add(own);
        }
        if (collation.likeClass(letter) != collation.likeClass(other)) {
          likeExceptions.add(collation.likeClass(other));
        }
      }
    }
  }

  public static boolean appliesTo(@Nullable String collation) {
    return collation != null && BY_CHARACTER.matcher(collation).matches();
  }

  /** For UPPER, or else for LOWER. */
  public static CaseVariants of(Collation collation, boolean upper) {
    List<Object> key = List.of(collation, upper);
    CaseVariants known = KNOWN.get(key);
    if (known == null) {
      known = new CaseVariants(collation, upper ? Character::toUpperCase : Character::toLowerCase);
      KNOWN.put(key, known);
    }
    return known;
  }

  private String weights(String text) {
    return ByteBuffer.wrap(collation.equalityKey(text)).asCharBuffer().toString();
  }

  /** Each text whose other case equals this one equals one of these. Empty if they are too many. */
  public List<String> before(String text) {
    List<String> variants = List.of("");
    for (int at = 0; at < text.length(); at = text.offsetByCodePoints(at, 1)) {
      String character = Character.toString(text.codePointAt(at));
      String weights = weights(character);
      List<String> choices = new ArrayList<>(List.of(character));
      choices.addAll(exceptions.getOrDefault(weights, List.of()));
      if (hidesException(weights) || variants.size() * choices.size() > MOST_VARIANTS) {
        return List.of();
      }
      variants = variants.stream().flatMap(start -> choices.stream().map(start::concat)).toList();
    }
    String whole = weights(text);
    // The other case of an exception may also be spread over several characters.
    boolean spread =
        exceptions.keySet().stream()
            .anyMatch(weights -> weights.length() > 1 && whole.contains(weights));
    return spread ? List.of() : variants;
  }

  /** Whether a character, such as a ligature, weighs as several of which one has exceptions. */
  private boolean hidesException(String weights) {
    return weights.length() > 1 && exceptions.keySet().stream().anyMatch(weights::contains);
  }

  /** A LIKE pattern that matches each text whose other case matches this one. */
  public String before(String pattern, int escape) {
    StringBuilder wider = new StringBuilder();
    int[] characters = pattern.codePoints().toArray();
    for (int i = 0; i < characters.length; i++) {
      boolean escaped = characters[i] == escape && i + 1 < characters.length;
      int character = characters[escaped ? ++i : i];
      if (likeExceptions.contains(collation.likeClass(character))) {
        wider.append('_');
      } else {
        wider.append(escaped ? Character.toString(escape) : "").appendCodePoint(character);
      }
    }
    return wider.toString();
  }
}

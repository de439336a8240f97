package dev.cipolla.dialect;

import dev.cipolla.value.Collation;
import dev.cipolla.value.Collations;
import dev.cipolla.value.TailoredCollation;
import dev.cipolla.value.WeightTable;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Learns a collation of several levels, or with contractions, or of a character set other than
 * Unicode. No server lists its contractions. So this joins the characters that could form one, and
 * keeps each run that the server weighs otherwise than what is known so far would have it.
 */
final class TailoringLearner {
  private static final int PLANE = 0x10000;
  private static final int BLOCK = 0x80;

  /** With more, the server follows a rule that is not one of contractions. */
  private static final int MOST_CONTRACTIONS = 1500;

  /** Beyond the second plane, only these ranges have weights of their own at the later levels. */
  private static final int[] WEIGHED = {0, 2 * PLANE, 0x2F800, 0x2FB00, 0xE0000, 0xE0200};

  /** The scripts in which a letter and a vowel sign, or two signs, can weigh as one. */
  private static final int[] SCRIPTS = {
    0x600, 0x1100, 0x1980, 0x1A00, 0x1B00, 0x1B80, 0xAA80, 0xAB00, 0x11080, 0x11A00
  };

  /** The letters that languages contract with another, or with an accent after them. */
  private static final int[] LETTERS = {'A', 0x250, 0x386, 0x500, 0x1E00, 0x1F00};

  private static final int[] FOLLOWERS = {'A', 0x180, 0x300, 0x370, 0x387, 0x388};

  private final String name;
  private final WeightProbe probe;
  private final List<WeightTable> levels = new ArrayList<>();
  private final Map<String, List<String>> contractions = new HashMap<>();
  private final WeightTable identity = mapping(Map.of());

  TailoringLearner(String name, WeightProbe probe) {
    this.name = name;
    this.probe = probe;
  }

  /** {@code primary} gives the first level of every code point, or is null if the set has few. */
  Collation learn(@Nullable WeightTable primary) throws SQLException {
    boolean unicode = name.startsWith("utf8");
    List<String> characters = primary == null ? characters(0, PLANE) : characters(WEIGHED);
    List<List<String>> weights = probe.weights(characters);
    int count = weights.get('a').size();
    for (int level = 0; level < count; level++) {
      levels.add(level == 0 && primary != null ? primary : table(characters, weights, level));
    }
    Map<Integer, Integer> changed = new HashMap<>();
    if (unicode) {
      findContractions(primary != null);
    } else {
      List<String> narrowed = probe.narrowed(characters);
      for (int i = 0; i < characters.size(); i++) {
        changed.put(characters.get(i).codePointAt(0), (narrowed.get(i) + '?').codePointAt(0));
      }
    }
    WeightTable likeClasses = unicode ? likeClasses(characters, weights) : identity;
    return new TailoredCollation(
        name, probe.padsSpace(), levels, contractions, likeClasses, mapping(changed));
  }

  /**
   * The characters of some ranges, each given by its first code point and the one after its last.
   */
  private static List<String> characters(int... ranges) {
    return IntStream.range(0, ranges.length / 2)
        .flatMap(i -> IntStream.range(ranges[2 * i], ranges[2 * i + 1]))
        .filter(c -> c < Character.MIN_SURROGATE || c > Character.MAX_SURROGATE)
        .mapToObj(Character::toString)
        .toList();
  }

  /**
   * What has not been weighed gets the weights of the last character, which has none of its own.
   */
  private WeightTable table(List<String> characters, List<List<String>> weights, int level)
      throws SQLException {
    WeightTable.Builder table = new WeightTable.Builder();
    for (int i = 0; i < characters.size(); i++) {
      int codePoint = characters.get(i).codePointAt(0);
      if (weights.get(i).size() != weights.get('a').size()) {
        throw Collations.unsupported(name);
      }
      table.add(codePoint, weights.get(i).get(level));
      boolean gap =
          i + 1 == characters.size() || characters.get(i + 1).codePointAt(0) > codePoint + 1;
      for (int step = 1; gap && step <= 2; step++) {
        table.add(codePoint + step, weights.get(weights.size() - 1).get(level));
      }
    }
    return table.table();
  }

  private void findContractions(boolean supplementary) throws SQLException {
    List<String> followers = characters(FOLLOWERS);
    List<String> letters = characters('A', 'Z' + 1, 'a', 'z' + 1);
    List<String> accents = characters(0x300, 0x330);
    List<String> found = join(characters(LETTERS), followers);
    // Two accents can make a letter of the alphabet, though the first alone does not.
    found.addAll(
        join(
            letters.stream().flatMap(letter -> accents.stream().map(letter::concat)).toList(),
            accents));
    extend(found, followers);
    for (int i = 0; i < SCRIPTS.length; i += 2) {
      for (int first = SCRIPTS[i];
          first < SCRIPTS[i + 1] && (supplementary || first < PLANE);
          first += BLOCK) {
        // Tibetan takes two blocks.
        List<String> block = characters(first, first + (first == 0xF00 ? 2 : 1) * BLOCK);
        extend(join(block, block), block);
      }
    }
  }

  /** Tries each contraction with one more character after it, and with one before it. */
  private void extend(List<String> known, List<String> characters) throws SQLException {
    List<String> newest = known;
    for (int length = 2; !newest.isEmpty(); length++) {
      List<String> longer = join(newest, characters);
      longer.addAll(join(characters, newest));
      if (length > TailoredCollation.LONGEST
          || longer.stream()
              .anyMatch(text -> text.codePoints().count() > TailoredCollation.LONGEST)) {
        throw Collations.unsupported(name);
      }
      newest = longer;
    }
  }

  /** Notes and gives the new contractions among each head followed by each tail. */
  private List<String> join(List<String> heads, List<String> tails) throws SQLException {
    TailoredCollation guess =
        new TailoredCollation(name, false, levels, contractions, identity, identity);
    List<String> wrong = probe.misjudged(heads, tails, guess);
    if (contractions.size() > MOST_CONTRACTIONS || wrong.size() > MOST_CONTRACTIONS) {
      throw Collations.unsupported(name);
    }
    List<String> texts = wrong.stream().flatMap(head -> tails.stream().map(head::concat)).toList();
    List<List<String>> weights = probe.weights(texts);
    List<String> found = new ArrayList<>();
    for (int i = 0; i < texts.size(); i++) {
      if (!guess.weights(texts.get(i)).equals(weights.get(i))) {
        contractions.put(texts.get(i), weights.get(i));
        found.add(texts.get(i));
      }
    }
    return found;
  }

  /** Only characters of equal weights can be alike, and the server says which of them are. */
  private WeightTable likeClasses(List<String> characters, List<List<String>> weights)
      throws SQLException {
    Map<List<String>, List<String>> equal = new LinkedHashMap<>();
    boolean weighsAll = name.matches(".*_(0900|uca1400)_.*");
    for (int i = 0; i < characters.size() && (weighsAll || characters.get(i).length() == 1); i++) {
      equal.computeIfAbsent(weights.get(i), unused -> new ArrayList<>()).add(characters.get(i));
    }
    Map<Integer, Integer> classes = new HashMap<>();
    List<List<String>> open = equal.values().stream().filter(group -> group.size() > 1).toList();
    while (!open.isEmpty()) {
      List<String> pairs =
          open.stream().flatMap(group -> group.stream().skip(1).map(group.get(0)::concat)).toList();
      Iterator<Boolean> alike = probe.alike(pairs).iterator();
      List<List<String>> rest = new ArrayList<>();
      for (List<String> group : open) {
        List<String> others = new ArrayList<>();
        for (String character : group.subList(1, group.size())) {
          if (alike.next()) {
            classes.put(character.codePointAt(0), group.get(0).codePointAt(0));
          } else {
            others.add(character);
          }
        }
        rest.add(others);
      }
      open = rest.stream().filter(group -> group.size() > 1).toList();
    }
    return mapping(classes);
  }

  /** A table that gives each code point itself, but for those that are mapped to another. */
  private static WeightTable mapping(Map<Integer, Integer> changes) {
    WeightTable.Builder table = new WeightTable.Builder();
    SortedSet<Integer> marks = new TreeSet<>();
    for (int plane = 0; plane <= Character.MAX_CODE_POINT; plane += PLANE) {
      marks.addAll(List.of(plane, plane + 1));
    }
    changes.keySet().forEach(c -> marks.addAll(List.of(c, c + 1, c + 2)));
    marks.forEach(c -> table.add(c, TailoredCollation.asWeights(changes.getOrDefault(c, c))));
    return table.table();
  }
}

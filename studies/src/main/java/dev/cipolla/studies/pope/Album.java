package dev.cipolla.studies.pope;

import dev.cipolla.jmeter.method.RunFailure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * The paper's photos and queries, and the true answers. Cities and tags are numbered in their
 * order, because buckets are for numbers.
 */
final class Album {
  static final int INSERTS_PER_QUERY = 10;
  static final List<Dimension> DIMENSIONS =
      List.of(
          new Dimension("taken_year", 2000, 2018, 4),
          new Dimension("taken_month", 1, 12, 3),
          new Dimension("taken_hour", 0, 23, 4),
          new Dimension("city", 0, 99, 10),
          new Dimension("tag", 0, 199, 20));

  /** The paper does not give its fixed queries. This one asks for the summers of five years. */
  private static final List<Range> FIXED = List.of(new Range(0, 2010, 2014), new Range(1, 6, 8));

  private final SplittableRandom random = new SplittableRandom(2);
  private final SplittableRandom queries = new SplittableRandom(3);
  private final List<int[]> photos = new ArrayList<>();

  record Dimension(String column, int least, int most, int bucketWidth) {}

  /** Both bounds are included. */
  record Range(int dimension, int low, int high) {
    boolean holds(int value) {
      return low <= value && value <= high;
    }
  }

  /** Adds a photo, whose id is its number from 0, and returns its values. */
  int[] next() {
    int[] values =
        DIMENSIONS.stream()
            .mapToInt(each -> random.nextInt(each.least(), each.most() + 1))
            .toArray();
    photos.add(values);
    return values;
  }

  /** A random query has ranges on one or two dimensions. */
  List<Range> query(boolean fixed) {
    if (fixed) {
      return FIXED;
    }
    int count = queries.nextInt(1, 3);
    return IntStream.of(queries.ints(0, DIMENSIONS.size()).distinct().limit(count).toArray())
        .mapToObj(
            i -> {
              int[] ends =
                  queries
                      .ints(2, DIMENSIONS.get(i).least(), DIMENSIONS.get(i).most() + 1)
                      .sorted()
                      .toArray();
              return new Range(i, ends[0], ends[1]);
            })
        .toList();
  }

  BitSet answer(List<Range> ranges) {
    BitSet ids = new BitSet();
    for (int id = 0; id < photos.size(); id++) {
      boolean inside = true;
      for (Range range : ranges) {
        inside &= range.holds(photos.get(id)[range.dimension()]);
      }
      ids.set(id, inside);
    }
    return ids;
  }

  int[] values(int dimension) {
    return photos.stream().mapToInt(photo -> photo[dimension]).toArray();
  }

  /** A set would hide that a store gave a photo twice. */
  static void addOnce(BitSet ids, int id) {
    if (ids.get(id)) {
      throw new RunFailure("An answer has the same photo twice");
    }
    ids.set(id);
  }
}

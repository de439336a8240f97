package dev.cipolla.studies.pope;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cipolla.studies.Link;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PopeTest {
  private static byte[] item(int key) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(key).array();
  }

  private static int key(byte[] item) {
    return ByteBuffer.wrap(item).getInt();
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3, 32, 10_000_000})
  void everyRangeIsAnsweredOverTheSocket(int capacity) throws IOException {
    try (PopeStore store =
            new PopeStore(Album.DIMENSIONS.size(), capacity, address -> new Link(address, 0));
        Link link = store.link()) {
      Album album = new Album();
      assertThat(store.find(album.query(false)).isEmpty()).isTrue();
      for (int id = 0; id < 600; id++) {
        store.insert(id, album.next());
        if (id > 200 && id % 5 == 0) {
          List<Album.Range> query = album.query(id % 20 == 0);
          assertThat(store.find(query)).isEqualTo(album.answer(query));
        }
      }
      Pairs all = Pairs.among(album.values(0));
      assertThat(store.unordered(0, album.values(0)).equals(all)).isEqualTo(capacity > 600);
      assertThat(link.traffic().roundTrips()).isGreaterThan(600);
    }
  }

  /** What the server knows is all that follows from the oracle's answers about items. */
  @ParameterizedTest
  @ValueSource(ints = {2, 3, 8})
  void theUnorderedPairsAreThoseThatNoAnswersConnect(int capacity) throws IOException {
    int count = 150;
    // Items have even keys and the ends odd ones. Ten keys in a row stand for one value.
    List<Integer> keys =
        new ArrayList<>(IntStream.range(0, count).map(i -> 2 * i).boxed().toList());
    Collections.shuffle(keys, new java.util.Random(capacity));
    BitSet[] above = Stream.generate(BitSet::new).limit(count).toArray(BitSet[]::new);
    Tree.Oracle oracle =
        (pivots, sorted, items) -> {
          assertThat(pivots).hasSizeLessThanOrEqualTo(capacity);
          List<byte[]> asked =
              Stream.concat(sorted ? Stream.empty() : pivots.stream(), items.stream()).toList();
          for (byte[] one : asked) {
            for (byte[] pivot : key(one) % 2 == 0 ? pivots : List.<byte[]>of()) {
              above[Math.min(key(one), key(pivot)) / 2].set(Math.max(key(one), key(pivot)) / 2);
            }
          }
          return asked.stream()
              .mapToInt(one -> (int) pivots.stream().filter(pivot -> key(pivot) < key(one)).count())
              .toArray();
        };
    Tree tree = new Tree(capacity, new SplittableRandom(1));
    SplittableRandom random = new SplittableRandom(2);
    for (int i = 0; i < count; i++) {
      tree.insert(item(keys.get(i)));
      if (i % 25 == 10) {
        int[] ends = random.ints(2, 0, count).map(end -> 2 * end + 1).sorted().toArray();
        List<Integer> inside =
            keys.subList(0, i + 1).stream().filter(key -> key > ends[0] && key < ends[1]).toList();
        assertThat(tree.search(item(ends[0]), item(ends[1]), oracle).stream().map(PopeTest::key))
            .containsAll(inside)
            .doesNotHaveDuplicates()
            .hasSizeLessThanOrEqualTo(inside.size() + 2 * capacity);
      }
    }

    long open = 0;
    long different = 0;
    for (int low = count - 1; low >= 0; low--) {
      for (int high = low + 1; high < count; high++) {
        if (above[low].get(high)) {
          above[low].or(above[high]);
        } else {
          open++;
          different += low / 5 == high / 5 ? 0 : 1;
        }
      }
    }
    assertThat(Pairs.openIn(tree.root(), item -> key(item) / 10))
        .isEqualTo(new Pairs(open, different));
    assertThat(different).isPositive().isLessThan(open);
  }
}

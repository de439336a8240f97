package dev.cipolla.studies.pope;

import dev.cipolla.studies.DriverParts;
import dev.cipolla.studies.Link;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * POPE's client, which is also the server's oracle. An item is a value, a random number that breaks
 * ties and the photo's id, encrypted together at random.
 */
final class PopeStore implements Store {
  private final DriverParts.Scheme<byte[]> cipher = DriverParts.randomised();
  private final SecureRandom ties = new SecureRandom();
  private final PopeServer server;
  private final Link link;
  private final Channel channel;

  private record Item(int value, int tie, int id) implements Comparable<Item> {
    private static final Comparator<Item> ORDER =
        Comparator.comparingInt(Item::value).thenComparingInt(Item::tie).thenComparingInt(Item::id);

    /** No photo has a negative id or the largest, so the ends enclose all of their values. */
    static Item below(int value) {
      return new Item(value, Integer.MIN_VALUE, -1);
    }

    static Item above(int value) {
      return new Item(value, Integer.MAX_VALUE, Integer.MAX_VALUE);
    }

    @Override
    public int compareTo(Item other) {
      return ORDER.compare(this, other);
    }
  }

  /** Starts a server, and connects to it over the link that the function gives. */
  PopeStore(int dimensions, int capacity, Function<InetSocketAddress, Link> linkTo)
      throws IOException {
    server = new PopeServer(dimensions, capacity);
    link = linkTo.apply(server.address());
    channel = new Channel(link.connect());
  }

  @Override
  public void insert(int id, int[] values) throws IOException {
    channel.exchange(
        Channel.Message.of(
            Channel.Kind.INSERT,
            IntStream.of(values)
                .mapToObj(value -> seal(new Item(value, ties.nextInt(), id)))
                .toList()));
  }

  /** Each dimension has a tree of its own, so the client intersects their answers. */
  @Override
  public BitSet find(List<Album.Range> ranges) throws IOException {
    BitSet ids = find(ranges.get(0));
    for (Album.Range range : ranges.subList(1, ranges.size())) {
      ids.and(find(range));
    }
    return ids;
  }

  private BitSet find(Album.Range range) throws IOException {
    Channel.Message message =
        channel.exchange(
            Channel.Message.of(
                Channel.Kind.SEARCH,
                List.of(seal(Item.below(range.low())), seal(Item.above(range.high()))),
                range.dimension()));
    while (message.kind() != Channel.Kind.DONE) {
      message =
          channel.exchange(Channel.Message.of(Channel.Kind.PLACES, List.of(), places(message)));
    }
    BitSet ids = new BitSet();
    message.items().stream()
        .map(this::open)
        .filter(item -> range.holds(item.value()))
        .forEach(item -> Album.addOnce(ids, item.id()));
    return ids;
  }

  private int[] places(Channel.Message question) {
    List<Item> pivots = question.pivots().stream().map(this::open).toList();
    boolean ranks = question.kind() == Channel.Kind.SORT_AND_PLACE;
    List<Item> sorted = ranks ? pivots.stream().sorted().toList() : pivots;
    return Stream.concat(
            ranks ? pivots.stream() : Stream.empty(), question.items().stream().map(this::open))
        .mapToInt(item -> Collections.binarySearch(sorted, item))
        .map(found -> found < 0 ? -found - 1 : found)
        .toArray();
  }

  @Override
  public Link link() {
    return link;
  }

  @Override
  public Pairs unordered(int dimension, int[] values) {
    return Pairs.openIn(server.root(dimension), cell -> open(cell).value());
  }

  @Override
  public void close() throws IOException {
    channel.close();
  }

  private byte[] seal(Item item) {
    return cipher
        .encrypt()
        .apply(
            ByteBuffer.allocate(3 * Integer.BYTES)
                .putInt(item.value())
                .putInt(item.tie())
                .putInt(item.id())
                .array());
  }

  private Item open(byte[] cell) {
    ByteBuffer plain = ByteBuffer.wrap(cipher.decrypt().apply(cell));
    return new Item(plain.getInt(), plain.getInt(), plain.getInt());
  }
}

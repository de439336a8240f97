package dev.cipolla.studies.pope;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A tree for each dimension, in memory, for the one client that connects. It sees only ciphertexts.
 */
final class PopeServer {
  private final List<Tree> trees;
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

  PopeServer(int dimensions, int capacity) throws IOException {
    trees =
        IntStream.range(0, dimensions)
            .mapToObj(i -> new Tree(capacity, new SplittableRandom(i)))
            .toList();
    Thread thread = new Thread(this::serve, "POPE server");
    thread.setDaemon(true);
    thread.start();
  }

  InetSocketAddress address() {
    return (InetSocketAddress) listener.getLocalSocketAddress();
  }

  /** To see what the server knows. Only between two requests. */
  synchronized Tree.Node root(int dimension) {
    return trees.get(dimension).root();
  }

  private void serve() {
    try (listener;
        Channel client = new Channel(listener.accept())) {
      for (Channel.Message request = client.receive(); ; ) {
        request = client.exchange(Channel.Message.of(Channel.Kind.DONE, answer(request, client)));
      }
    } catch (IOException closed) {
      // The client has gone, or else finds the connection closed and fails the study.
    }
  }

  private synchronized List<byte[]> answer(Channel.Message request, Channel client)
      throws IOException {
    List<byte[]> items = request.items();
    if (request.kind() == Channel.Kind.INSERT) {
      IntStream.range(0, trees.size()).forEach(i -> trees.get(i).insert(items.get(i)));
      return List.of();
    }
    return trees
        .get(request.numbers()[0])
        .search(
            items.get(0),
            items.get(1),
            (pivots, sorted, placed) ->
                client
                    .exchange(
                        new Channel.Message(
                            sorted ? Channel.Kind.PLACE : Channel.Kind.SORT_AND_PLACE,
                            new int[0],
                            pivots,
                            placed))
                    .numbers());
  }
}

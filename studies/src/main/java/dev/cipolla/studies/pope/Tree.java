package dev.cipolla.studies.pope;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server's side of POPE, for one dimension. Ciphertexts wait unsorted in the buffers of a
 * tree's nodes. A search pushes the buffers down along its two ends, and splits the leaves there,
 * asking the client for every comparison.
 */
final class Tree {
  private final int capacity;
  private final SplittableRandom random;
  private Node root = new Node();

  /** The client, which alone can compare. */
  interface Oracle {
    /**
     * For each item, how many of the pivots are below it. Unless the pivots are sorted, the rank of
     * each of them comes first.
     */
    int[] place(List<byte[]> pivots, boolean sorted, List<byte[]> items) throws IOException;
  }

  /**
   * A leaf has no children. Any other node has one more than it has pivots, which are items too.
   */
  static final class Node {
    final List<byte[]> buffer = new ArrayList<>();
    final List<byte[]> pivots = new ArrayList<>();
    final List<Node> children = new ArrayList<>();
    private @Nullable Node parent;
  }

  /**
   * An empty tree.
   *
   * @param capacity the scheme's L: how many items the client can hold at once
   */
  Tree(int capacity, SplittableRandom random) {
    this.capacity = capacity;
    this.random = random;
  }

  Node root() {
    return root;
  }

  void insert(byte[] item) {
    root.buffer.add(item);
  }

  /** The items between two ends, with all others of the two leaves, which the client drops. */
  List<byte[]> search(byte[] low, byte[] high, Oracle oracle) throws IOException {
    Node first = descend(low, oracle);
    Node last = descend(high, oracle);
    List<byte[]> found = new ArrayList<>();
    collect(root, pathTo(first), pathTo(last), found);
    return found;
  }

  /** Empties the buffers on the way to an end, and returns its leaf, of at most L items. */
  private Node descend(byte[] end, Oracle oracle) throws IOException {
    Node node = root;
    while (!node.children.isEmpty()) {
      node =
          distribute(
              node, oracle.place(node.pivots, true, with(node.buffer, end)), 0, node.children);
    }
    while (node.buffer.size() > capacity) {
      node = split(node, end, oracle);
    }
    return node;
  }

  private Node split(Node leaf, byte[] end, Oracle oracle) throws IOException {
    List<byte[]> sample = new ArrayList<>();
    while (sample.size() < capacity) {
      int last = leaf.buffer.size() - 1;
      Collections.swap(leaf.buffer, random.nextInt(last + 1), last);
      sample.add(leaf.buffer.remove(last));
    }
    int[] answer = oracle.place(sample, false, with(leaf.buffer, end));
    List<byte[]> pivots = new ArrayList<>(sample);
    for (int i = 0; i < capacity; i++) {
      pivots.set(answer[i], sample.get(i));
    }
    List<Node> leaves = Stream.generate(Node::new).limit(capacity + 1L).toList();
    Node next = distribute(leaf, answer, capacity, leaves);
    replace(leaf, leaves, pivots);
    return next;
  }

  /** Moves a buffer's items to their places, and returns the place of the end, which comes last. */
  private static Node distribute(Node from, int[] places, int offset, List<Node> into) {
    for (int i = 0; i < from.buffer.size(); i++) {
      into.get(places[offset + i]).buffer.add(from.buffer.get(i));
    }
    from.buffer.clear();
    return into.get(places[places.length - 1]);
  }

  /**
   * Puts nodes and the pivots between them in a node's place, and divides a parent that then has
   * over L pivots. That needs no client, because the buffers above a split are empty.
   */
  private void replace(Node old, List<Node> nodes, List<byte[]> between) {
    Node parent = old.parent;
    if (parent == null) {
      parent = new Node();
      parent.children.add(old);
      root = parent;
    }
    int at = parent.children.indexOf(old);
    parent.children.remove(at);
    parent.children.addAll(at, nodes);
    parent.pivots.addAll(at, between);
    for (Node node : nodes) {
      node.parent = parent;
    }
    if (parent.pivots.size() > capacity) {
      divide(parent);
    }
  }

  private void divide(Node full) {
    int count = full.children.size();
    int parts = Math.max(2, count / (capacity / 2 + 1));
    List<Node> nodes = new ArrayList<>();
    List<byte[]> between = new ArrayList<>();
    for (int i = 0; i < parts; i++) {
      int from = i * count / parts;
      int to = (i + 1) * count / parts;
      Node part = new Node();
      part.children.addAll(full.children.subList(from, to));
      part.children.forEach(child -> child.parent = part);
      part.pivots.addAll(full.pivots.subList(from, to - 1));
      nodes.add(part);
      if (to < count) {
        between.add(full.pivots.get(to - 1));
      }
    }
    replace(full, nodes, between);
  }

  private static Set<Node> pathTo(Node leaf) {
    Set<Node> path = new HashSet<>();
    for (Node node = leaf; node != null; node = node.parent) {
      path.add(node);
    }
    return path;
  }

  private static void collect(Node node, Set<Node> left, Set<Node> right, List<byte[]> found) {
    found.addAll(node.buffer);
    int from = 0;
    int to = node.children.size() - 1;
    for (int i = 0; i < node.children.size(); i++) {
      from = left.contains(node.children.get(i)) ? i : from;
      to = right.contains(node.children.get(i)) ? i : to;
    }
    for (int i = from; i <= to; i++) {
      collect(node.children.get(i), left, right, found);
      if (i < to) {
        found.add(node.pivots.get(i));
      }
    }
  }

  private static List<byte[]> with(List<byte[]> items, byte[] end) {
    List<byte[]> all = new ArrayList<>(items);
    all.add(end);
    return all;
  }
}

package dev.cipolla.studies.order;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * The order-preserving encryption of Boldyreva, Chenette, Lee and O'Neill (2009), for comparison
 * only. It samples a random increasing function lazily: the range is halved again and again, and a
 * hypergeometric draw says how many plaintexts map into the lower half. It reveals order and about
 * the upper half of a value's bits. Not for several threads.
 */
final class Boldyreva {
  private static final String PRF = "HmacSHA256";

  private final Mac prf;
  private final Node root;

  /** The plaintexts from {@code first} on map into the ciphertexts from {@code low} on. */
  private record Node(long first, long plaintexts, long low, long ciphertexts) {}

  Boldyreva(byte[] key, int plainBits, int cipherBits) {
    try {
      prf = Mac.getInstance(PRF);
      prf.init(new SecretKeySpec(key, PRF));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    root = new Node(0, 1L << plainBits, 0, 1L << cipherBits);
  }

  long encrypt(long value) {
    if (value < 0 || value >= root.plaintexts) {
      throw new IllegalArgumentException("The value is outside the domain");
    }
    return ciphertext(leaf(lower -> value < lower.first + lower.plaintexts));
  }

  long decrypt(long ciphertext) {
    Node leaf = leaf(lower -> ciphertext < lower.low + lower.ciphertexts);
    if (leaf.plaintexts == 0 || ciphertext(leaf) != ciphertext) {
      throw new IllegalArgumentException("This is no ciphertext");
    }
    return leaf.first;
  }

  private Node leaf(Predicate<Node> inLowerHalf) {
    Node node = root;
    while (node.plaintexts > 1) {
      long half = node.ciphertexts / 2;
      LongSupplier coins = coins(node);
      long below =
          Hypergeometric.sample(
              node.ciphertexts,
              node.plaintexts,
              half,
              () -> ((coins.getAsLong() >>> 12) + 0.5) * 0x1p-52);
      Node lower = new Node(node.first, below, node.low, half);
      node =
          inLowerHalf.test(lower)
              ? lower
              : new Node(node.first + below, node.plaintexts - below, node.low + half, half);
    }
    return node;
  }

  /** Uniform, because every range is a power of two. */
  private long ciphertext(Node leaf) {
    return leaf.low + (coins(leaf).getAsLong() & (leaf.ciphertexts - 1));
  }

  /** The random tape of a node, which is the same for every value that passes through it. */
  private LongSupplier coins(Node node) {
    return new LongSupplier() {
      private ByteBuffer block = ByteBuffer.allocate(0);
      private int counter;

      @Override
      public long getAsLong() {
        if (!block.hasRemaining()) {
          block =
              ByteBuffer.wrap(
                  prf.doFinal(
                      ByteBuffer.allocate(4 * Long.BYTES + Integer.BYTES)
                          .putLong(node.first)
                          .putLong(node.plaintexts)
                          .putLong(node.low)
                          .putLong(node.ciphertexts)
                          .putInt(counter++)
                          .array()));
        }
        return block.getLong();
      }
    };
  }
}

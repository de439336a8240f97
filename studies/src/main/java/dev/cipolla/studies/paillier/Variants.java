package dev.cipolla.studies.paillier;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Ways to compute a ciphertext g^m × noise, each of which adds one idea to the one before. */
final class Variants {
  /** The paper's messages have 32 bits, and are split in two. */
  static final int MESSAGE_BITS = 32;

  private static final int NOISE_DIGIT_BITS = 10;

  private final PaillierKey key;
  private final List<PaillierKey.Half> halves;
  private final List<BigInteger> noiseBases;

  /** A number modulo n², as its remainders modulo p² and q². */
  record Pair(BigInteger first, BigInteger second) {}

  Variants(PaillierKey key) {
    this.key = key;
    halves = key.halves();
    noiseBases = halves.stream().map(half -> half.ring().power(half.g(), key.n())).toList();
  }

  /** Two exponentiations modulo n². */
  UnaryOperator<BigInteger> naive() {
    Ring ring = key.ring();
    BigInteger base = ring.power(key.g(), key.n());
    return message ->
        ring.times(
            ring.power(key.g(), message),
            key.scheme() == 1
                ? ring.power(PaillierKey.below(key.n()), key.n())
                : ring.power(base, PaillierKey.below(key.order())));
  }

  /** The same modulo p² and q², with exponents that are shortened to match. */
  UnaryOperator<BigInteger> reducedModuli() {
    return message ->
        finish(pair(i -> ring(i).power(halves.get(i).g(), message)), pair(this::noise));
  }

  /** Builds the tables. */
  Tabled withPowers() {
    return new Tabled();
  }

  /**
   * The noise in one half. In scheme 1, r^n modulo p² depends only on r modulo p, and r^p gives the
   * same distribution at half the length.
   */
  private BigInteger noise(int i) {
    PaillierKey.Half half = halves.get(i);
    return key.scheme() == 1
        ? ring(i).power(PaillierKey.below(half.prime()), half.prime())
        : ring(i).power(noiseBases.get(i), PaillierKey.below(half.order()));
  }

  private Ring ring(int half) {
    return halves.get(half).ring();
  }

  private static Pair pair(IntFunction<BigInteger> half) {
    return new Pair(half.apply(0), half.apply(1));
  }

  private Pair times(Pair a, Pair b) {
    return new Pair(ring(0).times(a.first, b.first), ring(1).times(a.second, b.second));
  }

  private BigInteger finish(Pair message, Pair noise) {
    Pair product = times(message, noise);
    return key.join(product.first, product.second);
  }

  /** The variants that look up g^m, and in scheme 3 also the powers of g^n. */
  final class Tabled {
    private final List<Powers> messagePowers =
        halves.stream()
            .map(half -> new Powers(half.ring(), half.g(), MESSAGE_BITS, MESSAGE_BITS / 2))
            .toList();
    private final List<Powers> noisePowers =
        IntStream.range(0, key.scheme() == 1 ? 0 : 2)
            .mapToObj(
                i ->
                    new Powers(
                        ring(i),
                        noiseBases.get(i),
                        halves.get(i).order().bitLength(),
                        NOISE_DIGIT_BITS))
            .toList();

    Pair freshNoise() {
      return pair(
          i ->
              noisePowers.isEmpty()
                  ? noise(i)
                  : noisePowers.get(i).of(PaillierKey.below(halves.get(i).order())));
    }

    UnaryOperator<BigInteger> using(Supplier<Pair> noise) {
      return message -> finish(pair(i -> messagePowers.get(i).of(message)), noise.get());
    }

    /** 2^bits values of noise, made on all processors. */
    List<Pair> noiseTable(int bits, Runnable heartbeat) {
      return IntStream.range(0, 1 << bits)
          .parallel()
          .mapToObj(
              i -> {
                if (i % 1024 == 0) {
                  heartbeat.run();
                }
                return freshNoise();
              })
          .toList();
    }

    /** Noise that is the product of entries drawn from the table. */
    Supplier<Pair> productsOf(List<Pair> table, int factors) {
      return () -> {
        byte[] bytes = new byte[Integer.BYTES * factors];
        PaillierKey.RANDOM.nextBytes(bytes);
        ByteBuffer draws = ByteBuffer.wrap(bytes);
        Pair product = table.get(Math.floorMod(draws.getInt(), table.size()));
        while (draws.hasRemaining()) {
          product = times(product, table.get(Math.floorMod(draws.getInt(), table.size())));
        }
        return product;
      };
    }

    /** Can encrypt this many messages, with noise that is made now and used once. */
    UnaryOperator<BigInteger> burst(Supplier<Pair> noise, int messages) {
      return using(new ArrayDeque<>(Stream.generate(noise).limit(messages).toList())::remove);
    }
  }
}

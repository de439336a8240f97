package dev.cipolla.studies.paillier;

import static java.math.BigInteger.ONE;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.studies.DriverParts;
import dev.cipolla.studies.Stopwatch;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyContext;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Times each way to encrypt, after checking that its ciphertexts decrypt and add up. */
@Command(
    name = "paillier",
    description = {"How fast Paillier encrypts with each optimisation. Needs no database.", ""},
    footer = {"", "Example:", "  cipolla study paillier --key-bits 2048,3072 --noise-bits 16,20"})
public final class PaillierStudy extends Study {
  private static final List<Integer> KEY_LENGTHS = List.of(1024, 2048, 3072, 4096);
  private static final int BURST = 1000;
  private static final List<BigInteger> CHECKED =
      LongStream.of(0, 1, 0xffffffffL, 0x12345678L).mapToObj(BigInteger::valueOf).toList();

  @Option(
      names = "--key-bits",
      split = ",",
      paramLabel = "N",
      description = "Default: 1024,2048,3072; full: 4096 as well.")
  @Nullable List<Integer> keyBits;

  @Option(
      names = "--noise-bits",
      split = ",",
      paramLabel = "N",
      description = "Scheme 3's noise tables have 2^N entries. Default: 16; full: 16,20.")
  @Nullable List<Integer> noiseBits;

  @Option(
      names = "--scheme1-noise-bits",
      paramLabel = "N",
      description = "The same for scheme 1, whose entries are slow to make. Default: 8; full: 16.")
  @Nullable Integer firstNoiseBits;

  @Option(names = "--threads", paramLabel = "N", description = "Default: one for each processor.")
  int threads = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "For each figure. Default: 0.3; full: 3.")
  @Nullable Double seconds;

  public PaillierStudy() {
    super("paillier", "Paillier encryption speed");
  }

  @Override
  protected Outcome measure(StudyContext context) {
    if (context.roundTripMillis() > 0) {
      context.warn(
          "This study times a cipher alone and has no server, so --round-trip changes nothing.");
    }
    List<Integer> lengths =
        choose(keyBits, KEY_LENGTHS.subList(0, 3), KEY_LENGTHS).stream()
            .distinct()
            .sorted()
            .toList();
    List<Integer> tables =
        choose(noiseBits, List.of(16), List.of(16, 20)).stream().distinct().toList();
    int firstTable = choose(firstNoiseBits, 8, 16);
    require(KEY_LENGTHS.containsAll(lengths), "--key-bits takes some of 1024, 2048, 3072 and 4096");
    require(
        Stream.concat(tables.stream(), Stream.of(firstTable))
            .allMatch(bits -> bits >= 1 && bits <= 20),
        "A noise table has from 2^1 to 2^20 entries");
    atLeast("--threads", 1, threads);
    Timing timing = new Timing(context, new Stopwatch(choose(seconds, 0.3, 3.0)));
    context.note("Size", "32-bit messages, " + threads + " threads");
    context.note("Seconds for each figure", Format.number(choose(seconds, 0.3, 3.0)));
    // Until the JVM has compiled the arithmetic, it is many times slower.
    timing.key(3, KEY_LENGTHS.get(0), List.of(1));
    List<PaillierResults.Key> keys = new ArrayList<>();
    for (int bits : lengths) {
      keys.add(timing.key(3, bits, tables));
      keys.add(timing.key(1, bits, List.of(firstTable)));
    }
    return new PaillierResults(threads, keys, timing.driver());
  }

  /** Fails unless the ciphertexts have noise, decrypt, and multiply to their sum. */
  static void check(
      String name,
      UnaryOperator<BigInteger> encrypt,
      UnaryOperator<BigInteger> decrypt,
      BigInteger modulus) {
    List<BigInteger> ciphertexts = CHECKED.stream().map(encrypt).toList();
    BigInteger product = ciphertexts.stream().reduce(ONE, (a, b) -> a.multiply(b).mod(modulus));
    if (!ciphertexts.stream().map(decrypt).toList().equals(CHECKED)
        || !decrypt.apply(product).equals(CHECKED.stream().reduce(BigInteger.ZERO, BigInteger::add))
        || ciphertexts.contains(ONE)) {
      throw new RunFailure(
          "The Paillier variant \"" + name + "\" does not decrypt or add correctly");
    }
  }

  private static Supplier<BigInteger> ofRandomMessages(UnaryOperator<BigInteger> encrypt) {
    return () ->
        encrypt.apply(
            BigInteger.valueOf(ThreadLocalRandom.current().nextLong(1L << Variants.MESSAGE_BITS)));
  }

  private static double secondsSince(long nanos) {
    return (System.nanoTime() - nanos) / 1e9;
  }

  /** The measurements of one run. */
  private final class Timing {
    private final StudyContext context;
    private final Stopwatch watch;

    Timing(StudyContext context, Stopwatch watch) {
      this.context = context;
      this.watch = watch;
    }

    PaillierResults.Key key(int scheme, int bits, List<Integer> tableSizes) {
      announce(scheme, bits);
      PaillierKey key = new PaillierKey(scheme, bits);
      Strength strength = Strength.of(bits, scheme == 3 ? PaillierKey.alphaBits(bits) : null);
      Variants variants = new Variants(key);
      List<PaillierResults.Step> steps = new ArrayList<>();
      steps.add(step("naive", key, variants.naive(), 1, strength));
      steps.add(step("CRT", key, variants.reducedModuli(), 1, strength));
      long start = System.nanoTime();
      Variants.Tabled tabled = variants.withPowers();
      double powersSeconds = secondsSince(start);
      steps.add(step("precomputed powers", key, tabled.using(tabled::freshNoise), 1, strength));

      List<PaillierResults.NoiseTable> tables = new ArrayList<>();
      for (int tableBits : tableSizes) {
        start = System.nanoTime();
        List<Variants.Pair> table = tabled.noiseTable(tableBits, () -> announce(scheme, bits));
        double setUp = powersSeconds + secondsSince(start);
        List<Integer> counts = Published.factorCounts(tableBits);
        for (int factors : scheme == 3 ? counts : counts.subList(0, 1)) {
          Supplier<Variants.Pair> noise = tabled.productsOf(table, factors);
          Strength weakened = strength.withNoiseTable(tableBits, factors);
          PaillierResults.Step parallel =
              step("threads", key, tabled.using(noise), threads, weakened);
          if (tables.isEmpty()) {
            steps.add(step("noise table", key, tabled.using(noise), 1, weakened));
            steps.add(parallel);
            steps.add(burst(key, count -> tabled.burst(noise, count), weakened));
          }
          tables.add(
              new PaillierResults.NoiseTable(
                  tableBits, factors, setUp, parallel.perSecond(), weakened));
        }
      }
      BigInteger ciphertext = variants.reducedModuli().apply(ONE);
      return new PaillierResults.Key(
          scheme, bits, steps, tables, watch.perSecond(() -> key.decrypt(ciphertext)));
    }

    PaillierResults.Default driver() {
      context.progress("Timing the driver's own scheme");
      DriverParts.Sums sums = DriverParts.paillier();
      Function<BigInteger, byte[]> encrypt = sums.scheme().encrypt();
      long start = System.nanoTime();
      byte[] cell = encrypt.apply(ONE);
      double setUp = secondsSince(start);
      UnaryOperator<BigInteger> asNumber = message -> new BigInteger(1, encrypt.apply(message));
      check(
          "Cipolla",
          asNumber,
          number -> sums.scheme().decrypt().apply(number.toByteArray()),
          sums.modulus());
      int bits = sums.modulus().sqrt().bitLength();
      return new PaillierResults.Default(
          bits,
          setUp,
          watch.perSecond(ofRandomMessages(asNumber)),
          watch.perSecond(ofRandomMessages(asNumber), threads),
          watch.perSecond(() -> sums.scheme().decrypt().apply(cell)),
          Strength.of(bits, PaillierResults.Default.ALPHA_BITS));
    }

    private void announce(int scheme, int bits) {
      context.progress("Timing scheme " + scheme + " with " + bits + "-bit keys");
    }

    private PaillierResults.Step step(
        String name,
        PaillierKey key,
        UnaryOperator<BigInteger> encrypt,
        int count,
        Strength strength) {
      announce(key.scheme(), key.n().bitLength());
      check(name, encrypt, key::decrypt, key.ring().modulus());
      return new PaillierResults.Step(
          name, watch.perSecond(ofRandomMessages(encrypt), count), strength);
    }

    private PaillierResults.Step burst(
        PaillierKey key, IntFunction<UnaryOperator<BigInteger>> prepare, Strength strength) {
      String name = "noise made ahead";
      check(name, prepare.apply(CHECKED.size()), key::decrypt, key.ring().modulus());
      return new PaillierResults.Step(
          name,
          watch.perSecondInBursts(BURST, () -> ofRandomMessages(prepare.apply(BURST))),
          strength);
    }
  }
}

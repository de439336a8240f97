package dev.cipolla.studies.paillier;

import org.jspecify.annotations.Nullable;

/**
 * Upper bounds on a setting's security, in bits.
 *
 * @param modulus against factoring n, by NIST SP 800-57
 * @param subgroup against finding one of scheme 3's primes α by baby and giant steps, which factors
 *     n
 * @param noise against guessing which entries of a noise table went into a ciphertext
 * @param bits the least of them
 */
record Strength(int modulus, @Nullable Integer subgroup, @Nullable Integer noise, int bits) {
  static Strength of(int keyBits, @Nullable Integer alphaBits) {
    int modulus = keyBits >= 3072 ? 128 : keyBits >= 2048 ? 112 : 80;
    return alphaBits == null
        ? new Strength(modulus, null, null, modulus)
        : new Strength(modulus, alphaBits / 2, null, Math.min(modulus, alphaBits / 2));
  }

  /** Counts the ways to draw the factors from the table, in any order and with repetition. */
  Strength withNoiseTable(int tableBits, int factors) {
    double ways = 0;
    for (int i = 0; i < factors; i++) {
      ways += Math.log((Math.pow(2, tableBits) + i) / (i + 1)) / Math.log(2);
    }
    int guess = (int) Math.round(ways);
    return new Strength(modulus, subgroup, guess, Math.min(bits, guess));
  }
}

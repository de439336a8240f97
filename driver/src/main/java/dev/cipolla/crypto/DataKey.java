package dev.cipolla.crypto;

import org.jspecify.annotations.Nullable;

/**
 * The key of a column or a join group.
 *
 * @param secret from which each onion's key is derived
 * @param paillier only where a column has sums, because it takes seconds to make
 */
public record DataKey(Secret secret, @Nullable Paillier paillier) {
  public static DataKey random() {
    return new DataKey(Secret.random(), null);
  }

  public DataKey withSums() {
    return paillier != null ? this : new DataKey(secret, Paillier.generate());
  }
}

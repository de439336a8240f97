package dev.cipolla.crypto;

import java.math.BigInteger;
import org.h2.api.Aggregate;
import org.h2.value.Value;
import org.jspecify.annotations.Nullable;

/**
 * Adds Paillier ciphertexts inside an H2 server, which needs no secret for it. Databases store
 * these class and method names, so they must never change.
 */
public final class H2Functions {
  private H2Functions() {}

  public static byte @Nullable [] add(byte @Nullable [] a, byte @Nullable [] b, byte[] modulus) {
    if (a == null || b == null) {
      return null;
    }
    BigInteger product = new BigInteger(1, a).multiply(new BigInteger(1, b));
    return Words.toBytes(product.mod(new BigInteger(1, modulus)), modulus.length);
  }

  /** An aggregate over a cell and the modulus. Only H2 loads it. */
  public static final class Sum implements Aggregate {
    private @Nullable Modulus modulus;
    private BigInteger product = BigInteger.ONE;

    @Override
    public int getInternalType(int[] inputTypes) {
      return Value.VARBINARY;
    }

    @Override
    public void add(Object value) {
      Object[] arguments = (Object[]) value;
      if (arguments[0] instanceof byte[] cell) {
        if (modulus == null) {
          modulus = new Modulus(new BigInteger(1, (byte[]) arguments[1]));
        }
        product = modulus.multiply(product, new BigInteger(1, cell).mod(modulus.value()));
      }
    }

    @Override
    public @Nullable Object getResult() {
      return modulus == null ? null : Words.toBytes(product, Paillier.WIDTH);
    }
  }
}

package dev.cipolla;

import dev.cipolla.keys.MasterKey;
import java.security.GeneralSecurityException;

/**
 * Keeps the master key in a key service instead of a keystore file. Name the implementing class in
 * the setting {@code cipolla.keyProvider}; it needs a public constructor without parameters. The
 * driver makes one instance, which any thread may call, and unwraps once per database and process.
 */
public interface KeyProvider extends MasterKey {
  /**
   * Encrypts and authenticates a key of 32 bytes. The result is stored in the database. Whoever can
   * wrap can forge a catalog, so encryption under a public key will not do.
   */
  @Override
  byte[] wrap(byte[] key) throws GeneralSecurityException;

  /** Reverses {@link #wrap}, and fails for bytes that this provider's key did not produce. */
  @Override
  byte[] unwrap(byte[] wrapped) throws GeneralSecurityException;
}

package dev.cipolla.keys;

import java.security.GeneralSecurityException;

/** A key that only wraps other keys. Any thread may call it. */
public interface MasterKey {
  /** Encrypts and authenticates a key of 32 bytes. The result is stored in the database. */
  byte[] wrap(byte[] key) throws GeneralSecurityException;

  /** Reverses {@link #wrap}, and fails for bytes that this master key did not produce. */
  byte[] unwrap(byte[] wrapped) throws GeneralSecurityException;
}

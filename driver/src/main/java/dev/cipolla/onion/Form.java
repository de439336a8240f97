package dev.cipolla.onion;

/** One way to store a value, each in a physical column of its own. */
public enum Form {
  /** Randomised: holds the value and reveals its rough length. */
  RND,
  /** Deterministic: reveals equality. It also holds the value where there is no RND form. */
  DET,
  /** Order-preserving. Never decrypted. */
  OPE,
  /** Paillier: the server can add. */
  HOM,
  /** A Bloom filter of trigrams, which narrows down a LIKE. */
  SEARCH,
  /** A keyed tag of the interval that the value lies in, which narrows down a range. */
  BUCKET
}

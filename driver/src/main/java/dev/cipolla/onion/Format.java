package dev.cipolla.onion;

import dev.cipolla.crypto.Ope;
import dev.cipolla.crypto.Secret;

/** A stored format. docs/format.md gives the bytes of each. */
public enum Format {
  ONE("", 12, 16, Ope.Digit.TWO_BYTES),
  TWO("2/", 8, 12, Ope.Digit.ONE_BYTE);

  /** That of new databases. */
  public static final Format LATEST = TWO;

  private final String purposePrefix;
  final int nonceBytes;
  final int tagBytes;
  final Ope.Digit digit;

  Format(String purposePrefix, int nonceBytes, int tagBytes, Ope.Digit digit) {
    this.purposePrefix = purposePrefix;
    this.nonceBytes = nonceBytes;
    this.tagBytes = tagBytes;
    this.digit = digit;
  }

  public int orderDigitBytes() {
    return digit.width(1);
  }

  public int number() {
    return ordinal() + 1;
  }

  /** The key of one of the schemes that differ between formats. */
  Secret derive(Secret dataKey, String purpose, int length) {
    return dataKey.derive(purposePrefix + purpose, length);
  }
}

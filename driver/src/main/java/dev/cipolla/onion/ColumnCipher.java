package dev.cipolla.onion;

import dev.cipolla.crypto.DataKey;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a column's values into stored forms and back. Values are never NULL, and have been
 * converted to the column's type already. Instances are shared between threads and take no lock.
 */
public interface ColumnCipher {
  /**
   * Sets up each scheme on its first use.
   *
   * @param column its name for error messages, as in "employees.salary"
   * @param collation needed for text with a DET, OPE or SEARCH form
   */
  static ColumnCipher of(
      DataKey key, String column, Encoding encoding, SqlType type, @Nullable Collation collation) {
    return new Onions(key, column, encoding, type, collation, List.of());
  }

  /** The cipher for a column with these cells, which may be bound or have a granularity. */
  ColumnCipher forCells(List<Cell> cells);

  /** For a cell that is not bound. */
  default byte[] encrypt(Cell cell, Object value) throws SQLException {
    return encrypt(cell, value, null);
  }

  /** Only a bound cell needs its {@code row}. */
  byte[] encrypt(Cell cell, Object value, @Nullable RowKey row) throws SQLException;

  /** Whether a stored cell of any form is one that {@link #encrypt} could give for the value. */
  boolean holds(Cell cell, byte[] stored, Object value) throws SQLException;

  /** The AES-256-CBC key of a sealed cell's outer layer. It depends on the cell's name. */
  byte[] sealKey(Cell cell);

  /**
   * Reads the value from the RND cell, or from the DET cell of a column without one. A bound cell
   * comes after its {@link RowKey}.
   */
  Object decrypt(Form form, byte[] stored) throws SQLException;

  /**
   * What to compare an open DET or OPE cell with, bytewise, to get the outcome of comparing the
   * value with the constant. A position between values gives a token that equals no cell, and for
   * OPE sorts between theirs. Never empty; null for {@link Position.Unknown}. Under a granularity
   * it is the cell of the interval that the position lies in.
   */
  byte @Nullable [] token(Form form, Position position) throws SQLException;

  /** The first or the last OPE cell that a text can have whose sort key starts with these bytes. */
  byte[] startToken(byte[] start, boolean last);

  /** For a column with a BUCKET cell. */
  Buckets buckets();

  /** False where OPE covers only a prefix or an interval, so that the driver must settle ties. */
  boolean orderIsExact();

  /** The bytes in an open OPE cell. */
  int orderWidth();

  /** The bits that are set in the SEARCH cell of every text that matches the LIKE pattern. */
  byte[] searchMask(String pattern, int escapeCodePoint) throws SQLException;

  /**
   * The bits that are set in a SEARCH cell of every text that has words equal to these, or starting
   * with them.
   */
  byte[] wordMask(Cell cell, List<String> words);

  /** The public modulus n², under which the server multiplies HOM cells to add their values. */
  byte[] sumModulus() throws SQLException;

  /** A HOM ciphertext of any number with at most the column's scale. */
  byte[] encryptAddend(BigDecimal addend) throws SQLException;

  /** Decrypts a product of HOM ciphertexts, giving their sum at the column's scale. */
  BigDecimal decryptSum(byte[] product) throws SQLException;
}

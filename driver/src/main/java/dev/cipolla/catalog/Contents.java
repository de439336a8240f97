package dev.cipolla.catalog;

import dev.cipolla.error.Errors;
import dev.cipolla.schema.Schema;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.Map;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/**
 * One revision of the catalog, as it is sealed.
 *
 * @param collations the pinned weights, by name
 */
record Contents(
    long revision, Schema schema, @Nullable Pending pending, Map<String, byte[]> collations) {
  static final int FORMAT = 1;
  static final Contents NONE = new Contents(0, Schema.EMPTY, null, Map.of());

  byte[] encode() {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(FORMAT);
    try (DataOutputStream out =
        new DataOutputStream(new BufferedOutputStream(new DeflaterOutputStream(bytes)))) {
      new ContentsWriter(out).contents(this);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Contents decode(byte[] body) throws SQLException {
    ByteArrayInputStream bytes = new ByteArrayInputStream(body);
    int format = bytes.read();
    if (format > FORMAT) {
      throw Errors.setup(
          "The catalog has format " + format + ", and this driver reads formats up to " + FORMAT,
          "Upgrade Cipolla.");
    }
    try (DataInputStream in =
        new DataInputStream(new BufferedInputStream(new InflaterInputStream(bytes)))) {
      return new ContentsReader(in).contents();
    } catch (IOException | IllegalArgumentException e) {
      throw Errors.tampered("The catalog");
    }
  }
}

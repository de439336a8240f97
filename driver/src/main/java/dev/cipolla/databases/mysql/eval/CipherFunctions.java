package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.error.Fault;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.SqlType;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.GeneralSecurityException;
import java.sql.SQLException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import javax.crypto.BadPaddingException;
import javax.crypto.Cipher;
import javax.crypto.IllegalBlockSizeException;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The server's own AES and compression, for applications that call them. The driver protects
 * nothing with these.
 */
final class CipherFunctions {
  private static final int BLOCK = 16;
  private static final int LENGTH_BITS = 0x3FFF_FFFF;
  private static final Pattern MODE = Pattern.compile("aes-(128|192|256)-(ecb|cbc)");

  private CipherFunctions() {}

  static void addTo(Library<MySqlRules> library) {
    library.add("AES_ENCRYPT", 2, 3, (call, rules) -> aes(call, Cipher.ENCRYPT_MODE, rules));
    library.add("AES_DECRYPT", 2, 3, (call, rules) -> aes(call, Cipher.DECRYPT_MODE, rules));
    library.add(
        "COMPRESS",
        1,
        1,
        (call, rules) -> call.strict(bytes(call), a -> compress(a.bytes(0)), Read.BYTES));
    library.add(
        "UNCOMPRESS",
        1,
        1,
        (call, rules) ->
            call.strict(
                Derivation.sized(Types.bytes(0), MySqlTypes.LONG),
                a -> uncompress(a.bytes(0)),
                Read.BYTES));
    library.add(
        "UNCOMPRESSED_LENGTH",
        1,
        1,
        (call, rules) ->
            call.strict(Types.integer(10, false), a -> (long) length(a.bytes(0)), Read.BYTES));
  }

  private static SqlType bytes(Call call) {
    return Derivation.sized(Types.bytes(0), 4 * Types.width(call.type(0)) + 2 * BLOCK);
  }

  private static Scalar aes(Call call, int direction, MySqlRules rules) throws SQLException {
    boolean fixed = rules.isMariaDb() && rules.environment().syntax().version() < 110_200;
    Matcher mode = MODE.matcher(fixed ? "aes-128-ecb" : rules.variable("block_encryption_mode"));
    if (!mode.matches() || mode.group(2).equals("cbc") != (call.size() == 3)) {
      throw Unknown.operands();
    }
    int keyBytes = Integer.parseInt(mode.group(1)) / Byte.SIZE;
    String transformation = "AES/" + mode.group(2).toUpperCase(Locale.ROOT) + "/PKCS5Padding";
    return call.strict(
        bytes(call),
        a -> {
          // The server folds a key of any length onto the cipher's.
          byte[] key = new byte[keyBytes];
          for (int i = 0; i < a.bytes(1).length; i++) {
            key[i % keyBytes] ^= a.bytes(1)[i];
          }
          if (a.size() > 2 && a.bytes(2).length < BLOCK) {
            throw Fault.error("HY000", 1882, "The initialization vector is too short.");
          }
          try {
            Cipher cipher = Cipher.getInstance(transformation);
            cipher.init(
                direction,
                new SecretKeySpec(key, "AES"),
                a.size() > 2 ? new IvParameterSpec(a.bytes(2), 0, BLOCK) : null);
            boolean nothing = direction == Cipher.DECRYPT_MODE && a.bytes(0).length == 0;
            return nothing ? null : cipher.doFinal(a.bytes(0));
          } catch (BadPaddingException | IllegalBlockSizeException wrongKey) {
            return null;
          } catch (GeneralSecurityException e) {
            throw new IllegalStateException("This Java runtime has no " + transformation, e);
          }
        },
        Read.BYTES);
  }

  /** The length, zlib's stream, and a dot if that would end in a space. */
  private static byte[] compress(byte[] plain) {
    if (plain.length == 0) {
      return plain;
    }
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    packed.writeBytes(
        ByteBuffer.allocate(Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(plain.length)
            .array());
    try (DeflaterOutputStream out = new DeflaterOutputStream(packed)) {
      out.write(plain);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (packed.toByteArray()[packed.size() - 1] == ' ') {
      packed.write('.');
    }
    return packed.toByteArray();
  }

  private static int length(byte[] packed) throws SQLException {
    if (packed.length > 0 && packed.length <= Integer.BYTES) {
      throw notCompressed();
    }
    return packed.length == 0
        ? 0
        : ByteBuffer.wrap(packed).order(ByteOrder.LITTLE_ENDIAN).getInt() & LENGTH_BITS;
  }

  private static byte[] uncompress(byte[] packed) throws SQLException {
    if (packed.length == 0) {
      return packed;
    }
    int length = Strings.checkedLength(length(packed));
    try (InputStream in =
        new InflaterInputStream(new ByteArrayInputStream(packed, Integer.BYTES, packed.length))) {
      byte[] plain = in.readNBytes(length + 1);
      if (plain.length > length) {
        throw notCompressed();
      }
      return plain;
    } catch (IOException e) {
      throw notCompressed();
    }
  }

  private static SQLException notCompressed() {
    return Unknown.value("bytes that COMPRESS has not made");
  }
}

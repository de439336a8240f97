package dev.cipolla.jmeter.study;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.TargetResults;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.math.BigInteger;
import java.security.SecureRandom;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The driver's own schemes and commands, in this process. They are found by name, because they are
 * not public API and the plugin must also load in a JMeter that has no driver.
 */
public final class DriverParts {
  private static final String CRYPTO = "dev.cipolla.crypto.";

  /** A scheme with a fresh key. */
  public record Scheme<T>(Function<T, byte[]> encrypt, Function<byte[], T> decrypt) {}

  /** The driver's Paillier, with its public n². */
  public record Sums(Scheme<BigInteger> scheme, BigInteger modulus) {}

  private record Audit(List<AuditedColumn> columns) {}

  /** A column's words in the policy, and the layers that are stored for it. */
  public record AuditedColumn(String name, List<String> policy, List<String> layers) {}

  private DriverParts() {}

  public static Sums paillier() {
    Class<?> type = type(CRYPTO + "Paillier");
    Object key = call(method(type, "generate"), null);
    Method encrypt = method(type, "encrypt", BigInteger.class);
    Method decrypt = method(type, "decrypt", byte[].class);
    return new Sums(
        new Scheme<>(
            number -> (byte[]) call(encrypt, key, number),
            cell -> (BigInteger) call(decrypt, key, (Object) cell)),
        new BigInteger(1, (byte[]) call(method(type, "modulus"), key)));
  }

  /** The order onion of 32-bit numbers. It cannot be decrypted. */
  public static UnaryOperator<byte[]> order() {
    Object ope = keyed("Ope", Integer.SIZE);
    Method encrypt = method(ope.getClass(), "encrypt", byte[].class);
    return number -> (byte[]) call(encrypt, ope, (Object) number);
  }

  /** The randomised AES-SIV cell that values are read from. */
  public static Scheme<byte[]> randomised() {
    Object siv = keyed("Siv");
    Method encrypt = method(siv.getClass(), "encryptRandomised", byte[].class);
    Method decrypt = method(siv.getClass(), "decryptRandomised", byte[].class);
    return new Scheme<>(
        value -> (byte[]) call(encrypt, siv, (Object) value),
        cell -> (byte[]) call(decrypt, siv, (Object) cell));
  }

  /** What {@code cipolla explain} says about a statement on the encrypted target. */
  public static TargetResults.Placement explain(Lab lab, String sql) {
    return Json.parse(
        command("explain", "--db", lab.rawUrl(Lab.CIPOLLA), "--json", sql),
        TargetResults.Placement.class);
  }

  /** What {@code cipolla audit} finds on the encrypted target. */
  public static List<AuditedColumn> audit(Lab lab) {
    return Json.parse(command("audit", "--db", lab.rawUrl(Lab.CIPOLLA), "--json"), Audit.class)
        .columns();
  }

  private static String command(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    Method run =
        method(
            type("dev.cipolla.cli.Main"),
            "run",
            PrintWriter.class,
            PrintWriter.class,
            String[].class);
    if (!call(run, null, new PrintWriter(out), new PrintWriter(err), arguments).equals(0)) {
      throw new RunFailure("cipolla " + arguments[0] + " failed. " + err.toString().strip());
    }
    return out.toString();
  }

  /** Constructs a scheme from a random key of its length, and further arguments. */
  private static Object keyed(String name, Object... more) {
    try {
      Class<?> type = type(CRYPTO + name);
      byte[] key = new byte[type.getField("KEY").getInt(null)];
      new SecureRandom().nextBytes(key);
      Object secret =
          type(CRYPTO + "Secret").getConstructor(byte[].class).newInstance((Object) key);
      return type.getConstructors()[0].newInstance(
          Stream.concat(Stream.of(secret), Stream.of(more)).toArray());
    } catch (ReflectiveOperationException e) {
      throw mismatch(e);
    }
  }

  private static Class<?> type(String name) {
    try {
      return Class.forName(name);
    } catch (ClassNotFoundException e) {
      throw mismatch(e);
    }
  }

  private static Method method(Class<?> type, String name, Class<?>... parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException e) {
      throw mismatch(e);
    }
  }

  private static Object call(Method method, @Nullable Object receiver, Object... arguments) {
    try {
      return Objects.requireNonNull(method.invoke(receiver, arguments), method.getName());
    } catch (InvocationTargetException e) {
      throw new IllegalStateException(e);
    } catch (IllegalAccessException e) {
      throw mismatch(e);
    }
  }

  private static RunFailure mismatch(ReflectiveOperationException cause) {
    return new RunFailure("The studies need the driver of the same build on the class path", cause);
  }
}

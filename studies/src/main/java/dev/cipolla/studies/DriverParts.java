package dev.cipolla.studies;

import dev.cipolla.cli.Main;
import dev.cipolla.crypto.Ope;
import dev.cipolla.crypto.Paillier;
import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.Siv;
import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.results.TargetResults;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The driver's own schemes and commands, called in this process. */
public final class DriverParts {
  /** As in the cells of a new database. */
  private static final int NONCE_BYTES = 8;

  /** A scheme with a fresh key. */
  public record Scheme<T>(Function<T, byte[]> encrypt, Function<byte[], T> decrypt) {}

  /** The driver's Paillier, with its public n². */
  public record Sums(Scheme<BigInteger> scheme, BigInteger modulus) {}

  private record Audit(List<AuditedColumn> columns) {}

  /** A column's words in the policy, and the layers that are stored for it. */
  public record AuditedColumn(String name, List<String> policy, List<String> layers) {}

  private DriverParts() {}

  public static Sums paillier() {
    Paillier key = Paillier.generate();
    return new Sums(
        new Scheme<>(key::encrypt, cell -> Objects.requireNonNull(key.decrypt(cell))),
        new BigInteger(1, key.modulus()));
  }

  /** The order onion of 32-bit numbers. It cannot be decrypted. */
  public static UnaryOperator<byte[]> order() {
    return new Ope(Secret.random().derive("study", Ope.KEY), Integer.SIZE)::encrypt;
  }

  /** The randomised AES-SIV cell that values are read from. */
  public static Scheme<byte[]> randomised() {
    Siv siv = new Siv(Secret.random().derive("study", Siv.KEY), NONCE_BYTES);
    return new Scheme<>(
        siv::encryptRandomised, cell -> Objects.requireNonNull(siv.decryptRandomised(cell)));
  }

  /** What {@code cipolla explain} says about a statement on the encrypted target. */
  public static TargetResults.Placement explain(StudyContext context, String sql) {
    return Json.parse(
        command("explain", "--db", context.rawUrl(StudyContext.CIPOLLA), "--json", sql),
        TargetResults.Placement.class);
  }

  /** What {@code cipolla audit} finds on the encrypted target. */
  public static List<AuditedColumn> audit(StudyContext context) {
    return Json.parse(
            command("audit", "--db", context.rawUrl(StudyContext.CIPOLLA), "--json"), Audit.class)
        .columns();
  }

  private static String command(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    if (Main.run(new PrintWriter(out), new PrintWriter(err), arguments) != 0) {
      throw new RunFailure("cipolla " + arguments[0] + " failed. " + err.toString().strip());
    }
    return out.toString();
  }
}

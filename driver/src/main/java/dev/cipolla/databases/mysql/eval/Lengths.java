package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Keys;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** Refuses the strings that are too long for one of the session's limits to leave them alone. */
final class Lengths {
  private static final int BYTES_PER_CHARACTER = 4;

  private Lengths() {}

  /** Past max_allowed_packet, some functions give NULL and others go on. */
  static Scalar withinPacket(Scalar scalar, MySqlRules rules) {
    long limit = rules.environment().limits().packetBytes();
    Scalar.Compiler compiler = scalar.compiler();
    Cast check =
        (value, context) -> {
          long bytes =
              value instanceof String text && text.length() > limit / BYTES_PER_CHARACTER
                  ? text.getBytes(StandardCharsets.UTF_8).length
                  : value instanceof byte[] binary ? binary.length : 0;
          if (bytes > limit) {
            throw Errors.refusal(
                "to make a string longer than max_allowed_packet", "Raise that setting.");
          }
          return value;
        };
    return compiler == null || !Family.of(scalar.type()).isString()
        ? scalar
        : new Scalar(
            scalar.type(), inputs -> check.after(compiler.compile(inputs)), scalar.stable());
  }

  /**
   * The server may sort by the first max_sort_length bytes alone, and then lets the next key order
   * strings that differ later.
   */
  static Keys distinctWithinSortLength(Keys keys, SqlType type, MySqlRules rules) {
    int limit =
        (int) rules.environment().limits().sortBytes()
            / (type.kind().isText() ? BYTES_PER_CHARACTER : 1);
    Object identity = new Object();
    return (value, context) -> {
      Object key = keys.of(value, context);
      Object start =
          value instanceof String text && text.length() >= limit
              ? text.substring(0, limit)
              : value instanceof byte[] bytes && bytes.length >= limit
                  ? Arrays.copyOf(bytes, limit)
                  : null;
      if (start != null) {
        Object half =
            start instanceof String text
                ? text.substring(0, limit / 2)
                : Arrays.copyOf((byte[]) start, limit / 2);
        // Hashes, so that a sort under LIMIT need not keep the strings.
        long startHash =
            ((long) Objects.hashCode(keys.of(start, context)) << Integer.SIZE)
                + Objects.hashCode(keys.of(half, context));
        Map<Long, Integer> seen = context.memo(identity, HashMap::new);
        Integer earlier = seen.putIfAbsent(startHash, Objects.hashCode(key));
        if (earlier != null && earlier != Objects.hashCode(key)) {
          throw Errors.refusal(
              "to sort by strings that may differ only after max_sort_length bytes, and then by a further key",
              "Raise that setting.");
        }
      }
      return key;
    };
  }
}

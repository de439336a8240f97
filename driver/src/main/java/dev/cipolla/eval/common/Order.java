package dev.cipolla.eval.common;

import dev.cipolla.value.Collation;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Comparator;
import java.util.function.UnaryOperator;

/** Compares and hashes values of one class. */
public interface Order {
  Order INTEGERS = natural(Long.class);
  Order MOMENTS = natural(LocalDateTime.class);
  Order DATES = natural(LocalDate.class);
  Order TIMES = natural(Duration.class);

  /** Any mix of {@code Long}, {@code BigInteger} and {@code BigDecimal}. */
  Order DECIMALS =
      new Of(
          (a, b) ->
              a instanceof Long x && b instanceof Long y
                  ? x.compareTo(y)
                  : Numbers.decimal(a).compareTo(Numbers.decimal(b)),
          value -> Numbers.decimal(value).stripTrailingZeros());

  /** Adding zero makes a negative zero positive. */
  Order DOUBLES =
      new Of(
          (a, b) -> Double.compare((Double) a + 0.0, (Double) b + 0.0),
          value -> (Double) value + 0.0);

  Order BYTES =
      new Of(
          (a, b) -> Arrays.compareUnsigned((byte[]) a, (byte[]) b),
          value -> new String((byte[]) value, StandardCharsets.ISO_8859_1));

  int compare(Object left, Object right);

  /** See {@link Keys}. */
  Object key(Object value);

  static Order text(Collation collation) {
    return new Collated(collation);
  }

  private static <T extends Comparable<? super T>> Order natural(Class<T> type) {
    return new Of((a, b) -> type.cast(a).compareTo(type.cast(b)), value -> value);
  }

  /** An order from its two functions. */
  record Of(Comparator<Object> comparator, UnaryOperator<Object> keys) implements Order {
    @Override
    public int compare(Object left, Object right) {
      return comparator.compare(left, right);
    }

    @Override
    public Object key(Object value) {
      return keys.apply(value);
    }
  }

  /** The order of text. */
  record Collated(Collation collation) implements Order {
    @Override
    public int compare(Object left, Object right) {
      return collation.compare((String) left, (String) right);
    }

    @Override
    public Object key(Object value) {
      return collation.key((String) value);
    }
  }
}

package dev.cipolla.eval.common;

import dev.cipolla.eval.Context;
import dev.cipolla.eval.Semantics;
import dev.cipolla.value.Kind;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDateTime;

/** Places constants among the values of a column's type. */
public final class Positions {
  private Positions() {}

  /** Places a constant that is not NULL, after its cast. */
  @FunctionalInterface
  public interface Placer {
    Position place(Object constant, Context context) throws SQLException;
  }

  public static Semantics.Locator locator(Cast cast, Placer placer) {
    return (constant, context) -> {
      Object value = constant == null ? null : cast.apply(constant, context);
      return value == null ? new Position.Unknown() : placer.place(value, context);
    };
  }

  public static Semantics.Locator exact(Cast cast) {
    return locator(cast, (value, context) -> new Position.At(value));
  }

  public static Semantics.Locator number(Cast cast, SqlType encoding) {
    Range range = Range.of(encoding);
    return locator(cast, (value, context) -> range.locate(Numbers.decimal(value)));
  }

  /** For a DATE, DATETIME or TIMESTAMP encoding. */
  public static Position moment(LocalDateTime moment, SqlType encoding) {
    if (encoding.kind() == Kind.DATE) {
      return atOrAfter(moment.toLocalTime().toNanoOfDay() == 0, moment.toLocalDate());
    }
    long excess = moment.getNano() % Fractions.unit(encoding.scale());
    return atOrAfter(excess == 0, moment.minusNanos(excess));
  }

  public static Position time(Duration time, SqlType encoding) {
    long excess = time.getNano() % Fractions.unit(encoding.scale());
    return atOrAfter(excess == 0, time.minusNanos(excess));
  }

  /** For a FLOAT or DOUBLE encoding. */
  public static Position floating(double number, SqlType encoding) {
    if (encoding.kind() == Kind.DOUBLE) {
      return new Position.At(number);
    } else if (number < -Float.MAX_VALUE) {
      return new Position.BeforeAll();
    }
    float nearest = (float) number;
    return atOrAfter(
        nearest == number, (double) (nearest > number ? Math.nextDown(nearest) : nearest));
  }

  private static Position atOrAfter(boolean exact, Object value) {
    return exact ? new Position.At(value) : new Position.After(value);
  }
}

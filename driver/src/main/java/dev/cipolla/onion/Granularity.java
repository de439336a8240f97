package dev.cipolla.onion;

import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The width of equal intervals, such as 500 or 1 month. Those of numbers start at 0, those of time
 * in 1970 (weeks on a Monday), and those of a TIMESTAMP follow UTC.
 *
 * @param unit null for a number
 */
public record Granularity(BigDecimal amount, @Nullable Unit unit) {
  private static final Pattern TEXT =
      Pattern.compile("(\\d{1,18}(?:\\.\\d{1,18})?|\\.\\d{1,18})?\\s*([a-z]*)");
  private static final long DAY_SECONDS = 86_400;

  /** A unit of time, as so many seconds or months. */
  public enum Unit {
    SECOND(1, false),
    MINUTE(60, false),
    HOUR(3600, false),
    DAY(DAY_SECONDS, false),
    WEEK(7 * DAY_SECONDS, false),
    MONTH(1, true),
    QUARTER(3, true),
    YEAR(12, true);

    private final long size;
    private final boolean inMonths;

    Unit(long size, boolean inMonths) {
      this.size = size;
      this.inMonths = inMonths;
    }

    private String word() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public Granularity {
    amount = new BigDecimal(amount.stripTrailingZeros().toPlainString());
  }

  /** Reads a positive number, or a whole number of a unit, in lower case. */
  public static Optional<Granularity> parse(String text) {
    Matcher parts = TEXT.matcher(text.strip());
    if (text.isBlank() || !parts.matches()) {
      return Optional.empty();
    }
    BigDecimal amount = parts.group(1) == null ? BigDecimal.ONE : new BigDecimal(parts.group(1));
    String word = parts.group(2);
    Unit unit =
        Stream.of(Unit.values())
            .filter(each -> word.matches(each.word() + "s?"))
            .findAny()
            .orElse(null);
    Granularity read = new Granularity(amount, unit);
    return amount.signum() > 0 && (word.isEmpty() || (unit != null && read.amount.scale() == 0))
        ? Optional.of(read)
        : Optional.empty();
  }

  /** Whether it measures values of this kind. */
  public boolean suits(Kind kind) {
    if (unit == null) {
      return kind.isInteger()
          || Set.of(Kind.DECIMAL, Kind.FLOAT, Kind.DOUBLE, Kind.YEAR).contains(kind);
    }
    return kind.hasDate() || kind == Kind.INSTANT || (kind == Kind.TIME && !unit.inMonths);
  }

  /** Whether each of its intervals is made of whole intervals of the other. */
  public boolean isMultipleOf(Granularity other) {
    if (unit != null && other.unit != null && unit.inMonths != other.unit.inMonths) {
      return unit.inMonths && dividesDay(other);
    }
    return (unit == null) == (other.unit == null)
        && size().remainder(other.size()).signum() == 0
        && origin().subtract(other.origin()).remainder(other.size()).signum() == 0;
  }

  private static boolean dividesDay(Granularity other) {
    return BigDecimal.valueOf(DAY_SECONDS).remainder(other.size()).signum() == 0;
  }

  private BigDecimal size() {
    return unit == null ? amount : amount.multiply(BigDecimal.valueOf(unit.size));
  }

  private BigDecimal origin() {
    return BigDecimal.valueOf(unit == Unit.WEEK ? -3 * DAY_SECONDS : 0);
  }

  /** The number of the value's interval. Those beyond a long's range count as its ends. */
  public long interval(Object value) {
    if (value instanceof Double number && !Double.isFinite(number)) {
      return number < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    BigInteger number =
        measure(value).subtract(origin()).divide(size(), 0, RoundingMode.FLOOR).toBigInteger();
    if (number.bitLength() >= Long.SIZE) {
      return number.signum() < 0 ? Long.MIN_VALUE : Long.MAX_VALUE;
    }
    return number.longValue();
  }

  /** Whether every smaller value lies in an earlier interval. */
  boolean startsInterval(Object value) {
    if (value instanceof LocalDate date) {
      // A date with a zero day sorts just before this one, and is in the interval of the day
      // before.
      return interval(date.atStartOfDay().minusNanos(1)) < interval(date);
    } else if (value instanceof OffsetDateTime) {
      return startsInterval(InstantCodec.inUtc(value));
    } else if (value instanceof LocalDateTime moment) {
      return interval(moment.minusNanos(1)) < interval(moment);
    }
    long interval = interval(value);
    return interval != Long.MIN_VALUE
        && interval != Long.MAX_VALUE
        && !(value instanceof PartialDate)
        && measure(value).subtract(origin()).remainder(size()).signum() == 0;
  }

  /** The value as a number, in seconds or in months. */
  private BigDecimal measure(Object value) {
    if (value instanceof PartialDate date) {
      return measure(date.dayBefore().atTime(LocalTime.MAX));
    } else if (value instanceof LocalDate date) {
      return measure(date.atStartOfDay());
    } else if (value instanceof LocalDateTime moment) {
      return BigDecimal.valueOf(
          unit != null && unit.inMonths
              ? 12L * (moment.getYear() - 1970) + moment.getMonthValue() - 1
              : moment.toEpochSecond(ZoneOffset.UTC));
    } else if (value instanceof OffsetDateTime) {
      return measure(InstantCodec.inUtc(value));
    } else if (value instanceof Duration time) {
      return BigDecimal.valueOf(time.getSeconds()).add(BigDecimal.valueOf(time.getNano(), 9));
    }
    return value instanceof Double number ? new BigDecimal(number) : NumberCodec.decimal(value);
  }

  /** As a policy spells it. The text is stored, and goes into keys. */
  @Override
  public String toString() {
    return amount.toPlainString()
        + (unit == null ? "" : " " + unit.word() + (amount.equals(BigDecimal.ONE) ? "" : "s"));
  }
}

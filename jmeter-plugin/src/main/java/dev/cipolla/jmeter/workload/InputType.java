package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** How a parameter's value is written in a web request, and read from one. */
public enum InputType {
  WHOLE("a whole number", InputType::whole),
  DECIMAL("a number such as 12.50, without an exponent", InputType::decimal),
  DOUBLE("a number such as 12.5 or 1.25E1", InputType::floating),
  DATE("a date such as 2025-01-31", LocalDate::parse),
  TIME("a time such as 08:00:00", LocalTime::parse),
  TIMESTAMP(
      "a time such as 2025-01-31 08:00:00", text -> LocalDateTime.parse(text.replace(' ', 'T'))),
  INSTANT("a time such as 2025-01-31T08:00:00+01:00", OffsetDateTime::parse),
  FLAG("true or false", InputType::flag),
  BINARY("bytes in hexadecimal", HexFormat.of()::parseHex),
  IDENTIFIER("a UUID", UUID::fromString),
  TEXT("text", text -> text);

  private final String description;
  private final Function<String, Object> reader;

  InputType(String description, Function<String, Object> reader) {
    this.description = description;
    this.reader = reader;
  }

  public String description() {
    return description;
  }

  /** The type that takes all these values. */
  static InputType of(Stream<Object> examples) {
    Set<InputType> types = examples.map(InputType::of).collect(Collectors.toSet());
    if (types.size() == 1) {
      return types.iterator().next();
    }
    return types.equals(Set.of(WHOLE, DECIMAL)) ? DECIMAL : TEXT;
  }

  /** The message names the parameter, and never the value. */
  Object read(String name, String text) {
    try {
      return reader.apply(this == TEXT ? text : text.strip());
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new UsageException(name + " must be " + description + ".");
    }
  }

  /** A value as {@link #read} takes it, and as a page shows it. */
  public static String write(Object value) {
    Object modern = modern(value);
    if (modern instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (modern instanceof LocalDateTime time) {
      return java.time.format.DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time).replace('T', ' ');
    }
    return modern instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : modern.toString();
  }

  private static InputType of(Object example) {
    Object value = modern(example);
    if (value instanceof Number) {
      return value instanceof BigDecimal
          ? DECIMAL
          : value instanceof Double || value instanceof Float ? DOUBLE : WHOLE;
    }
    return Map.<Class<?>, InputType>of(
            LocalDate.class,
            DATE,
            LocalTime.class,
            TIME,
            LocalDateTime.class,
            TIMESTAMP,
            OffsetDateTime.class,
            INSTANT,
            Boolean.class,
            FLAG,
            byte[].class,
            BINARY,
            UUID.class,
            IDENTIFIER)
        .getOrDefault(value.getClass(), TEXT);
  }

  private static Object modern(Object value) {
    if (value instanceof java.sql.Timestamp time) {
      return time.toLocalDateTime();
    }
    if (value instanceof java.sql.Time time) {
      return time.toLocalTime();
    }
    return value instanceof java.sql.Date day ? day.toLocalDate() : value;
  }

  private static Object whole(String text) {
    BigInteger number = new BigInteger(matching("[+-]?\\d{1,65}", text));
    return number.bitLength() < Long.SIZE ? (Object) number.longValue() : new BigDecimal(number);
  }

  private static Object decimal(String text) {
    return new BigDecimal(matching("[+-]?\\d{0,65}(\\.\\d{0,65})?", text));
  }

  private static Object floating(String text) {
    double number = new BigDecimal(matching(".{1,400}", text)).doubleValue();
    if (!Double.isFinite(number)) {
      throw new IllegalArgumentException();
    }
    return number;
  }

  private static Object flag(String text) {
    return Boolean.valueOf(matching("(?i)true|false", text));
  }

  private static String matching(String pattern, String text) {
    if (!text.matches(pattern)) {
      throw new IllegalArgumentException();
    }
    return text;
  }
}

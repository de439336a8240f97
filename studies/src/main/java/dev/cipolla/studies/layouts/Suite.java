package dev.cipolla.studies.layouts;

import dev.cipolla.studies.Words;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which column of a table is encrypted, and what type it has. */
enum Suite {
  TEXT_PAYLOAD("plain integer key, encrypted text payload", "INT", "VARCHAR(32)"),
  INTEGER_PAYLOAD("plain integer key, encrypted integer payload", "INT", "INT"),
  INTEGER_KEY("encrypted integer key", "INT", null),
  TEXT_KEY("encrypted text key", "VARCHAR(16)", null);

  private final String about;
  private final String keyType;
  private final @Nullable String payloadType;

  Suite(String about, String keyType, @Nullable String payloadType) {
    this.about = about;
    this.keyType = keyType;
    this.payloadType = payloadType;
  }

  int number() {
    return ordinal() + 1;
  }

  String about() {
    return about;
  }

  boolean hasPayload() {
    return payloadType != null;
  }

  boolean encryptsInteger() {
    return this == INTEGER_PAYLOAD || this == INTEGER_KEY;
  }

  /** Text cannot be added up. */
  List<Operation> operations() {
    return Stream.of(Operation.values())
        .filter(operation -> operation != Operation.SUM || this != TEXT_KEY)
        .toList();
  }

  String summedColumn() {
    return this == INTEGER_PAYLOAD ? "payload" : "id";
  }

  String columns(boolean keyed) {
    return "id "
        + keyType
        + (keyed ? " PRIMARY KEY" : " NOT NULL")
        + (hasPayload() ? ", payload " + payloadType : "");
  }

  /** Keys rise with the row's number. */
  List<Object> row(int number) {
    return switch (this) {
      case TEXT_PAYLOAD -> List.of(number, Words.of(number) + " " + Words.of(-1L - number));
      case INTEGER_PAYLOAD -> List.of(number, new SplittableRandom(number).nextInt(1_000_000));
      case INTEGER_KEY -> List.of(number);
      case TEXT_KEY -> List.of(String.format(Locale.ROOT, "%07d", number));
    };
  }

  /** The values of a row as SQL literals; the first is the key. */
  List<String> literals(int number) {
    return row(number).stream()
        .map(value -> value instanceof String ? "'" + value + "'" : value.toString())
        .toList();
  }
}

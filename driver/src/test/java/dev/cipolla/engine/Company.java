package dev.cipolla.engine;

import dev.cipolla.differential.Twins;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/**
 * A small company's tables under policies that reveal more and more. The table {@code note} stays
 * plain.
 */
final class Company {
  static final List<String> MARKERS =
      List.of(
          "Zanzibar",
          "yarrowby",
          "Wolsey",
          "Quayside",
          "Ropewalk",
          "Saltings",
          "Kestrel",
          "Lapwing",
          "Merlin",
          "Osprey",
          "Tarquin",
          "4500.5");

  private Company() {}

  static Stream<String> onions() {
    return Stream.of("", "eq", "eq, order", "order");
  }

  static String policy(String onions) {
    String keyed = onions.contains("eq") ? onions : onions.isEmpty() ? "eq" : "eq, " + onions;
    String key = onions.isEmpty() ? "plain" : "[" + keyed + "]";
    String text = onions.equals("eq") ? "eq, search" : onions;
    return """
        tables:
          dept: {id: KEY, name: [KEYED], "*": [ALL]}
          emp: {id: KEY, dept: KEY, boss: KEY, name: [TEXT], "*": [ALL]}
          stock: {code: [KEYED], qty: [ALL], label: [ALL]}
          log: {"*": [ALL]}
          visit: {id: KEY, who: [ALL], at: [ALL], seen: KEY}
        """
        .replace("KEYED", keyed)
        .replace("KEY", key)
        .replace("TEXT", text)
        .replace("ALL", onions);
  }

  static Twins open(String onions, String options) throws SQLException {
    Twins twins = new Twins(policy(onions), options, MARKERS);
    statements("fixture.sql").forEach(twins::run);
    return twins;
  }

  /** A resource's statements, one to a line. */
  static List<String> statements(String resource) {
    try (InputStream in = Company.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.startsWith("--"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A statement whose {@code :name} and {@code :name.column} parameters have become question marks.
 *
 * @param text as it was written
 * @param pieces the text around the parameters
 */
public record NamedSql(String text, String jdbc, List<String> pieces, List<Reference> references) {
  private static final String GAP = "\0";
  private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\d_$]*");
  private static final Set<String> READING =
      Set.of("select", "with", "show", "values", "table", "explain");

  private static final Pattern TOKEN =
      Pattern.compile(
          "'(?:[^'\\\\]++|\\\\.)*+'|'[^']*+'|\"[^\"]*+\"|`[^`]*+`|--\\s[^\\n]*+|/\\*.*?\\*/|::|(\\?)"
              + "|:([\\p{L}_][\\p{L}\\d_]*(?:\\.[\\p{L}\\d_]+)?)",
          Pattern.DOTALL);

  public static NamedSql parse(String text) {
    List<Reference> references = new ArrayList<>();
    String jdbc =
        replace(
            text,
            reference -> {
              references.add(reference);
              return GAP;
            });
    return new NamedSql(
        text.strip(),
        jdbc.replace(GAP, "?"),
        List.of(jdbc.split(GAP, -1)),
        List.copyOf(references));
  }

  /** The keywords and names, in lower case and in order. */
  public List<String> words() {
    String bare =
        TOKEN
            .matcher(text)
            .replaceAll(
                token ->
                    token.group().matches("(?s)[`\"].*")
                        ? Matcher.quoteReplacement(token.group())
                        : " ");
    return WORD.matcher(bare).results().map(word -> word.group().toLowerCase(Locale.ROOT)).toList();
  }

  /** False for any statement that may change data. */
  boolean onlyReads() {
    List<String> words = words();
    if (words.isEmpty() || !READING.contains(words.get(0))) {
      return false;
    }
    return !words.get(0).equals("with")
        || Collections.disjoint(words, List.of("insert", "update", "delete"));
  }

  /** The statement with a question mark for each item of the values that are lists. */
  String jdbcFor(List<@Nullable Object> values) {
    StringBuilder sql = new StringBuilder(pieces.get(0));
    for (int i = 0; i < values.size(); i++) {
      int marks = values.get(i) instanceof List<?> items ? items.size() : 1;
      sql.append("?").append(", ?".repeat(marks - 1)).append(pieces.get(i + 1));
    }
    return sql.toString();
  }

  /** The statement with made-up constants of a draw's types, so that it shows no real value. */
  public String example(Draw draw) {
    return replace(
        text,
        reference -> {
          if (!draw.isDrawn(reference.source())) {
            // What an earlier step gives is not known here.
            return "?";
          }
          Object drawn = draw.get(reference);
          Object value = drawn instanceof List<?> items ? items.get(0) : drawn;
          if (value instanceof BigDecimal decimal) {
            return BigDecimal.ONE.setScale(Math.max(0, decimal.scale())).toPlainString();
          }
          if (value instanceof Number || value instanceof Boolean) {
            return "1";
          }
          return value instanceof java.util.Date || value instanceof java.time.temporal.Temporal
              ? "DATE '2000-01-01'"
              : "'1111'";
        });
  }

  private static String replace(String text, Function<Reference, String> parameter) {
    return TOKEN
        .matcher(text.strip().replaceFirst("(?<!(?i)\\bend);$", ""))
        .replaceAll(
            token -> {
              if (token.group(1) != null) {
                throw new UsageException("write parameters as :name, not as ?");
              }
              return Matcher.quoteReplacement(
                  token.group(2) == null
                      ? token.group()
                      : parameter.apply(Reference.parse(token.group(2))));
            });
  }
}

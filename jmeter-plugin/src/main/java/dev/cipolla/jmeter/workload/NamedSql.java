package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A statement whose {@code :name} and {@code :name.column} parameters have become question marks.
 *
 * @param text as it was written
 */
public record NamedSql(String text, String jdbc, List<Reference> references) {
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
              return "?";
            });
    return new NamedSql(text.strip(), jdbc, List.copyOf(references));
  }

  /** The statement with made-up constants of a draw's types, so that it shows no real value. */
  public String example(Draw draw) {
    return replace(
        text,
        reference -> {
          Object value = draw.get(reference);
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

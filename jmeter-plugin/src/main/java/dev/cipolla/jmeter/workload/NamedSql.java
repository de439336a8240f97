package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.util.ArrayList;
import java.util.List;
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
        TOKEN
            .matcher(text.strip().replaceFirst("(?<!(?i)\\bend);$", ""))
            .replaceAll(
                token -> {
                  if (token.group(1) != null) {
                    throw new UsageException("write parameters as :name, not as ?");
                  }
                  if (token.group(2) == null) {
                    return Matcher.quoteReplacement(token.group());
                  }
                  references.add(Reference.parse(token.group(2)));
                  return "?";
                });
    return new NamedSql(text.strip(), jdbc, List.copyOf(references));
  }
}

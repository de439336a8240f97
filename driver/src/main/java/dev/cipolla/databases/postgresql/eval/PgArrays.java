package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Arrays of one dimension, which the driver holds as their text. */
final class PgArrays {
  private static final Pattern ITEM =
      Pattern.compile("(?s)\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\",{}\\\\]++))\\s*+(,|}$)");
  private static final Pattern NEEDS_QUOTES = Pattern.compile("(?i)^$|^null$|[\\s\",{}\\\\]");

  private PgArrays() {}

  static List<@Nullable String> split(String given) throws SQLException {
    String text = given.trim();
    List<@Nullable String> items = new ArrayList<>();
    if (text.matches("\\{\\s*}")) {
      return items;
    }
    Matcher item = ITEM.matcher(text);
    int at = 1;
    do {
      if (!text.startsWith("{") || !item.region(at, text.length()).lookingAt()) {
        throw Unknown.value("an array in this form");
      }
      String bare = item.group(2) == null ? null : item.group(2).trim();
      items.add(
          bare == null
              ? item.group(1).replaceAll("(?s)\\\\(.)", "$1")
              : bare.equalsIgnoreCase("null") ? null : bare);
      at = item.end();
    } while (item.group(3).equals(","));
    return items;
  }

  /** An element as an array's text shows it. */
  static Cast written(SqlType type) {
    return (value, context) -> quoted(PgOutput.of(value, type, context::zone));
  }

  private static String quoted(String text) {
    return NEEDS_QUOTES.matcher(text).find()
        ? '"' + text.replace("\\", "\\\\").replace("\"", "\\\"") + '"'
        : text;
  }

  /** Takes an array of a known type apart. */
  private static Cast items(SqlType type) throws SQLException {
    if (PgTypes.elementOf(type) == null) {
      throw Unknown.operands();
    }
    return Cast.SAME;
  }

  static void addTo(Library<PgRules> library) {
    library.add(
        "CARDINALITY",
        1,
        1,
        (call, rules) ->
            call.strict(
                PgTypes.INT4, given -> (long) split(given.text(0)).size(), PgArrays::items));
    library.add(
        "ARRAY_LENGTH",
        2,
        2,
        (call, rules) ->
            call.strict(
                PgTypes.INT4,
                given -> {
                  long size = split(given.text(0)).size();
                  return size == 0 || given.integer(1) != 1 ? null : (Object) size;
                },
                PgArrays::items,
                PgArithmetic.INTEGER));
    library.add(
        "ARRAY_TO_STRING",
        2,
        2,
        (call, rules) ->
            call.strict(
                PgTypes.TEXT,
                given ->
                    split(given.text(0)).stream()
                        .filter(Objects::nonNull)
                        .collect(Collectors.joining(given.text(1))),
                PgArrays::items,
                PgStrings.TEXT));
    library.add(
        "STRING_TO_ARRAY",
        2,
        2,
        (call, rules) -> {
          // A NULL separator splits into characters, and so does not make the result NULL.
          Value separator = call.operands().get(1).constant();
          if (separator == null
              || !(separator.content() instanceof String mark)
              || mark.isEmpty()) {
            throw Unknown.operands();
          }
          return call.strict(
              PgTypes.arrayOf(PgTypes.TEXT),
              given ->
                  given.text(0).isEmpty()
                      ? "{}"
                      : Stream.of(given.text(0).split(Pattern.quote(mark), -1))
                          .map(PgArrays::quoted)
                          .collect(Collectors.joining(",", "{", "}")),
              PgStrings.TEXT);
        });
    library.add(
        "ARRAY",
        1,
        Library.MANY,
        (call, rules) -> {
          SqlType element = PgTypes.bare(rules.unify(call.types()));
          List<Cast> casts = call.casts(from -> rules.widen(from, element).then(written(element)));
          return Call.of(
              PgTypes.arrayOf(element),
              inputs -> {
                Evaluator[] items = call.converted(inputs, casts);
                return (row, context) -> {
                  StringJoiner text = new StringJoiner(",", "{", "}");
                  for (Evaluator item : items) {
                    text.add(
                        (String) Objects.requireNonNullElse(item.evaluate(row, context), "NULL"));
                  }
                  return text.toString();
                };
              });
        });
  }
}

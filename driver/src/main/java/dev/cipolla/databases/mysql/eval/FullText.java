package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.eval.FullTextQuery.Group;
import dev.cipolla.databases.mysql.eval.FullTextQuery.Need;
import dev.cipolla.databases.mysql.eval.FullTextQuery.Phrase;
import dev.cipolla.databases.mysql.eval.FullTextQuery.Wanted;
import dev.cipolla.databases.mysql.eval.FullTextQuery.Word;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.TextSearch;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Collation;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Decides whether a row matches a search as an InnoDB FULLTEXT index would. It gives no score. */
final class FullText {
  private static final Pattern SETTINGS = Pattern.compile("(\\d+),(\\d+),(1|ON)");

  private final FullTextWords words;
  private final Collation collation;
  private final boolean withOperators;
  private final boolean keepsCase;

  private FullText(FullTextWords words, Collation collation, boolean withOperators) {
    this.words = words;
    this.collation = collation;
    this.withOperators = withOperators;
    keepsCase = collation.name().endsWith("_bin");
  }

  /** The call has the columns, and then the text to find. */
  static TextSearch of(Call call, MySqlRules rules) throws SQLException {
    Matcher settings = SETTINGS.matcher(rules.variable("full-text settings"));
    SqlType column = call.type(0);
    int last = call.size() - 1;
    boolean withOperators = TextSearch.BOOLEAN_MODE.equals(call.option());
    if (!settings.matches()
        || (call.option() != null && !withOperators)
        || !String.valueOf(column.collation()).matches("(?!.*_(tr|turkish|as)_).*_(ci|bin)")) {
      throw Unknown.operands();
    }
    FullText search =
        new FullText(
            new FullTextWords(
                Integer.parseInt(settings.group(1)),
                Integer.parseInt(settings.group(2)),
                Read.characters(column) == CharacterSet.LATIN1),
            rules.collation(column),
            withOperators);
    Cast text = call.casts(Derivation.reader(column, 2)).get(last);
    Scalar test =
        Call.of(
            Types.TRUTH,
            inputs -> {
              Evaluator asked = text.after(inputs.get(last));
              return (row, context) -> {
                FullTextQuery query =
                    context.memo(
                        asked,
                        () ->
                            search.parse(
                                (String)
                                    Objects.requireNonNullElse(asked.evaluate(row, context), "")));
                List<List<String>> columns = new ArrayList<>();
                for (Evaluator input : inputs.subList(0, last)) {
                  columns.add(
                      input.evaluate(row, context) instanceof String value
                          ? search.words.split(value)
                          : List.of());
                }
                return Logic.of(search.matches(query, columns));
              };
            });
    return new TextSearch(test, query -> search.needed(search.parse(query)));
  }

  private FullTextQuery parse(String text) throws SQLException {
    FullTextQuery query =
        withOperators ? FullTextQuery.ofOperators(text, words) : FullTextQuery.ofWords(text, words);
    check(query, false);
    return query;
  }

  /** Refuses the searches on which the server's answer follows no rule that is known. */
  private void check(FullTextQuery query, boolean nested) throws SQLException {
    long needs = query.clauses().stream().map(FullTextQuery.Clause::need).distinct().count();
    for (FullTextQuery.Clause clause : query.clauses()) {
      if (nested && clause.need() != Need.OPTIONAL) {
        throw Unknown.value("+ or - inside parentheses in a full-text search");
      } else if (clause.wanted() instanceof Phrase && keepsCase) {
        throw Unknown.value("a phrase in a full-text search under a binary collation");
      } else if (clause.wanted() instanceof Group group) {
        if (needs > 1) {
          throw Unknown.value(
              "parentheses or a word with punctuation, in a full-text search that has some terms with + or - and some without");
        }
        check(group.query(), true);
      }
    }
  }

  private boolean matches(FullTextQuery query, List<List<String>> columns) throws SQLException {
    List<Wanted> required = query.with(Need.REQUIRED);
    int found = count(required.isEmpty() ? query.with(Need.OPTIONAL) : required, columns);
    return found >= Math.max(1, required.size()) && count(query.with(Need.EXCLUDED), columns) == 0;
  }

  private int count(List<Wanted> all, List<List<String>> columns) throws SQLException {
    int count = 0;
    for (Wanted wanted : all) {
      boolean found = wanted instanceof Group group && matches(group.query(), columns);
      for (int i = 0; !found && i < columns.size(); i++) {
        found =
            wanted instanceof Word word
                ? has(columns.get(i), word)
                : wanted instanceof Phrase phrase && has(columns.get(i), phrase);
      }
      count += found ? 1 : 0;
    }
    return count;
  }

  private boolean has(List<String> text, Word wanted) throws SQLException {
    for (String word : text) {
      if ((wanted.isPrefix() ? startsWith(word, wanted.text()) : same(word, wanted.text()))
          && isIndexed(word)) {
        return true;
      }
    }
    return false;
  }

  /** A phrase starts at its first indexed word. */
  private boolean has(List<String> text, Phrase phrase) throws SQLException {
    List<String> wanted = new ArrayList<>();
    for (String word : phrase.words()) {
      if (!wanted.isEmpty() || isIndexed(word)) {
        wanted.add(word);
      }
    }
    for (String word : wanted) {
      if (isIndexed(word) && !has(text, new Word(word, false))) {
        return false;
      }
    }
    for (int start = 0; !wanted.isEmpty() && start + wanted.size() <= text.size(); start++) {
      int from = start;
      if (IntStream.range(0, wanted.size())
          .allMatch(i -> same(text.get(from + i), wanted.get(i)))) {
        return true;
      }
    }
    return false;
  }

  private boolean same(String left, String right) {
    return collation.compare(left, right) == 0;
  }

  /** The server looks for a prefix by weights, by characters and by bytes, in different places. */
  private boolean startsWith(String word, String prefix) throws SQLException {
    byte[] start = collation.equalityKey(prefix);
    byte[] whole = collation.equalityKey(word);
    boolean byWeights =
        whole.length >= start.length && Arrays.equals(start, Arrays.copyOf(whole, start.length));
    String byBytes =
        Strings.leftBytes(
            word, prefix.getBytes(StandardCharsets.UTF_8).length, CharacterSet.UTF8MB4);
    if (byWeights && !words.latin1() && !same(byBytes, prefix)) {
      throw Unknown.value(
          "a prefix that matches a word only if accents are ignored, in a full-text search");
    }
    return byWeights;
  }

  private boolean isIndexed(String word) {
    return words.hasIndexedLength(word)
        && !FullTextWords.STOPWORDS.contains(word.toLowerCase(Locale.ROOT));
  }

  /** See {@link TextSearch.Words}. */
  private List<List<String>> needed(FullTextQuery query) {
    List<Wanted> required = query.with(Need.REQUIRED);
    if (!required.isEmpty()) {
      return List.of(required.stream().flatMap(FullText::words).toList());
    }
    return query.with(Need.OPTIONAL).stream().map(wanted -> words(wanted).toList()).toList();
  }

  private static Stream<String> words(Wanted wanted) {
    if (wanted instanceof Phrase phrase) {
      return phrase.words().stream().skip(Math.max(0, phrase.words().size() - 1));
    }
    return wanted instanceof Word word ? Stream.of(word.text()) : Stream.empty();
  }
}

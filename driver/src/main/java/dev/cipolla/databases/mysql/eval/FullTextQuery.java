package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.common.Unknown;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What AGAINST asks for, as InnoDB reads it. */
record FullTextQuery(List<Clause> clauses) {
  private static final int DEEPEST = 10;
  private static final Pattern TOKEN =
      Pattern.compile(
          "[ \\t\\n]*+(?:([-+~<>@*()%])|\"([^\"\\n]*+)\"|([^\" \\n*()+\\-<>~@%]++)|(\"))");

  /** What a row must have, may have, or must not have. */
  enum Need {
    REQUIRED,
    OPTIONAL,
    EXCLUDED
  }

  record Clause(Need need, Wanted wanted) {}

  /** A word, words in a row, or a query in parentheses. */
  sealed interface Wanted {}

  record Word(String text, boolean isPrefix) implements Wanted {}

  record Phrase(List<String> words) implements Wanted {}

  record Group(FullTextQuery query) implements Wanted {}

  /** In natural language, any of the words will do. */
  static FullTextQuery ofWords(String text, FullTextWords words) throws SQLException {
    if (text.contains("\"")) {
      throw Unknown.value("a quoted phrase outside of boolean mode");
    }
    return new FullTextQuery(
        words.split(text).stream()
            .map(word -> new Clause(Need.OPTIONAL, new Word(word, false)))
            .toList());
  }

  static FullTextQuery ofOperators(String text, FullTextWords words) throws SQLException {
    Deque<MatchResult> tokens =
        TOKEN.matcher(text).results().collect(Collectors.toCollection(ArrayDeque::new));
    boolean hasPhrase = tokens.stream().anyMatch(token -> token.group(2) != null);
    for (MatchResult token : tokens) {
      if (hasPhrase && "*".equals(token.group(1))) {
        throw Unknown.value(
            "a * beside a phrase in a full-text search, which the database may ignore");
      }
      if (token.group(4) != null || (token.group(1) != null && "~<>%".contains(token.group(1)))) {
        throw Unknown.value("~, <, >, % or a lone quote in a full-text search");
      }
    }
    FullTextQuery query = read(tokens, words, 0);
    if (!tokens.isEmpty()) {
      throw syntaxError();
    }
    return query;
  }

  private static FullTextQuery read(Deque<MatchResult> tokens, FullTextWords words, int depth)
      throws SQLException {
    if (depth > DEEPEST) {
      throw Unknown.value("parentheses more than " + DEEPEST + " deep in a full-text search");
    }
    List<Clause> clauses = new ArrayList<>();
    while (!tokens.isEmpty() && !")".equals(tokens.peek().group(1))) {
      Need need =
          accept(tokens, "+") ? Need.REQUIRED : accept(tokens, "-") ? Need.EXCLUDED : Need.OPTIONAL;
      Wanted wanted = wanted(tokens, words, depth);
      if (wanted != null) {
        clauses.add(new Clause(need, wanted));
      }
    }
    return new FullTextQuery(clauses);
  }

  /** Null for what holds no word at all. */
  private static @Nullable Wanted wanted(Deque<MatchResult> tokens, FullTextWords words, int depth)
      throws SQLException {
    if (accept(tokens, "(")) {
      FullTextQuery inner = read(tokens, words, depth + 1);
      if (!accept(tokens, ")")) {
        throw syntaxError();
      }
      return inner.clauses.isEmpty() ? null : new Group(inner);
    }
    boolean starred = false;
    while (accept(tokens, "*")) {
      starred = true;
    }
    MatchResult token = tokens.poll();
    if (token != null && token.group(2) != null && !starred) {
      if (accept(tokens, "@")) {
        throw Unknown.value("a distance after @ in a full-text search");
      }
      return token.group(2).isEmpty() ? null : new Phrase(words.split(token.group(2)));
    } else if (token == null || token.group(3) == null) {
      throw syntaxError();
    }
    return term(words.split(token.group(3)), accept(tokens, "*"), words);
  }

  /** Punctuation parts a term into words, of which any will do. */
  private static @Nullable Wanted term(List<String> parts, boolean isPrefix, FullTextWords words) {
    List<String> kept = new ArrayList<>();
    for (String part : parts) {
      if (Strings.length(part) <= words.longest()
          && (kept.isEmpty() || Strings.length(part) >= words.shortest())) {
        kept.add(part);
      }
    }
    List<Clause> any = new ArrayList<>();
    for (String part : kept) {
      any.add(new Clause(Need.OPTIONAL, new Word(part, isPrefix && any.size() == kept.size() - 1)));
    }
    return any.isEmpty()
        ? null
        : parts.size() == 1 ? any.get(0).wanted : new Group(new FullTextQuery(any));
  }

  private static boolean accept(Deque<MatchResult> tokens, String operator) {
    return !tokens.isEmpty() && operator.equals(tokens.peek().group(1)) && tokens.poll() != null;
  }

  private static SQLException syntaxError() {
    return Fault.SYNTAX.error("syntax error in the full-text search");
  }

  List<Wanted> with(Need need) {
    return clauses.stream().filter(clause -> clause.need == need).map(Clause::wanted).toList();
  }
}

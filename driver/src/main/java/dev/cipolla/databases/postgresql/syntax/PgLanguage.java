package dev.cipolla.databases.postgresql.syntax;

import dev.cipolla.databases.postgresql.eval.PgTypes;
import dev.cipolla.eval.common.Numbers;
import dev.cipolla.sql.CallWriter;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Grammar;
import dev.cipolla.sql.Keywords;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** PostgreSQL's SQL. */
public record PgLanguage() implements Language {
  private static final Set<Feature> FEATURES =
      EnumSet.of(
          Feature.LIKE_ESCAPES_BY_BACKSLASH,
          Feature.FULL_JOIN,
          Feature.BARE_CROSS_JOIN,
          Feature.OFFSET_FETCH,
          Feature.NULLS_ORDERING,
          Feature.DEFAULT_VALUES,
          Feature.DROP_CASCADES,
          Feature.DISTINCT_ON,
          Feature.VALUES_LISTS,
          Feature.EXISTS_WITHOUT_COLUMNS,
          Feature.COMPUTED_LIMITS,
          Feature.KEY_LOCKS,
          Feature.KEYWORD_LABELS,
          Feature.TABLE_FUNCTIONS,
          Feature.ONLY_TABLES,
          Feature.ON_CONFLICT,
          Feature.RETURNING,
          Feature.WRITES_JOIN_FURTHER_TABLES,
          Feature.SERIAL_TYPES,
          Feature.STANDARD_ELEMENTS,
          Feature.SETTINGS_ARE_NO_VARIABLES);
  private static final Set<String> RESERVED =
      Keywords.setOf(
          """
      ANALYSE ANALYZE ANY ARRAY ASC ASYMMETRIC BOTH CAST COLLATE COLUMN CONSTRAINT CREATE
      CURRENT_CATALOG CURRENT_ROLE CURRENT_SCHEMA DEFERRABLE DESC DO END FOREIGN FULL GRANT ILIKE
      INITIALLY ISNULL LATERAL LEADING NOTNULL OFFSET ONLY OUTER OVERLAPS PLACING PRIMARY REFERENCES
      RETURNING SESSION_USER SIMILAR SOME SYMMETRIC TABLESAMPLE TRAILING USER VARIADIC""");
  private static final Set<String> STANDARD =
      Set.of(
          Op.AND,
          Op.OR,
          Op.NOT,
          Op.SAME,
          Op.NEGATE,
          Op.IS_NULL,
          "IS TRUE",
          "IS FALSE",
          Op.BETWEEN,
          Op.IN,
          Op.CASE,
          Op.CASE_OF,
          "CAST",
          "EXTRACT");
  private static final Pattern WORD = Pattern.compile("[\\w$[^\\x00-\\x7F]]+");

  @Override
  public boolean has(Feature feature) {
    return FEATURES.contains(feature);
  }

  @Override
  public boolean reserves(String word) {
    return RESERVED.contains(word);
  }

  @Override
  public Lexer lexer(String sql, Syntax syntax) {
    return new PgLexer(sql, syntax);
  }

  @Override
  public Operands operands(Grammar grammar) {
    return new PgOperators(grammar);
  }

  @Override
  public String label(Expr expr, Tokens in, int start, int end) {
    return PgLabels.of(expr);
  }

  @Override
  public String type(Tokens in) throws SQLException {
    return TypeNames.read(in);
  }

  @Override
  public Value string(String text) {
    return new Value(PgTypes.UNKNOWN, text);
  }

  @Override
  public Value number(Value spelt, boolean digitsOnly) {
    boolean isInteger = digitsOnly && spelt.content() instanceof Long;
    return isInteger
        ? spelt
        : new Value(PgTypes.NUMERIC, Numbers.decimal(Objects.requireNonNull(spelt.content())));
  }

  @Override
  public boolean takesTemporal(Value spelt) {
    Object content = spelt.content();
    return content instanceof LocalDate day
        ? day.getYear() > 0
        : content instanceof LocalDateTime moment && moment.getYear() > 0;
  }

  /** The body of a function or a block is a string. */
  @Override
  public Set<String> wordsInStrings(Tokens in) {
    boolean creates = in.accept("CREATE", "OR", "REPLACE") || in.accept("CREATE");
    if (!(creates ? in.acceptAny("FUNCTION", "PROCEDURE") : in.at("DO"))) {
      return Set.of();
    }
    Set<String> words = new HashSet<>();
    for (; !in.atEnd(); in.next()) {
      if (in.peek().kind() == Token.Kind.STRING) {
        words.addAll(wordsOf(in.peek().text()));
      }
    }
    return words;
  }

  /** All that could be a name in a body, whatever its language, in lower case. */
  public static Set<String> wordsOf(String body) {
    String lower = body.toLowerCase(Locale.ROOT);
    Set<String> words = new HashSet<>(List.of(lower.split("\"", -1)));
    WORD.matcher(lower)
        .results()
        .forEach(
            word ->
                words.addAll(
                    List.of(word.group(), word.group().replaceAll("^\\$\\w*\\$|\\$\\w*\\$$", ""))));
    return words;
  }

  @Override
  public @Nullable String write(String name, @Nullable String option, List<String> arguments) {
    if (STANDARD.contains(name)) {
      return null;
    }
    return switch (name) {
      case Op.LIKE, PgOperators.ILIKE, PgOperators.SIMILAR ->
          "("
              + String.join(" " + name + " ", arguments)
              + (option == null
                  ? ""
                  : " ESCAPE E'" + option.replace("\\", "\\\\").replace("'", "''") + "'")
              + ")";
      case "COLLATE" ->
          "(" + arguments.get(0) + " COLLATE " + PgNames.quote(String.valueOf(option)) + ")";
      case Op.ANY_ELEMENT, Op.EVERY_ELEMENT ->
          "("
              + arguments.get(0)
              + " "
              + String.valueOf(option).replace("?", "??")
              + (name.equals(Op.ANY_ELEMENT) ? " ANY (" : " ALL (")
              + arguments.get(1)
              + "))";
      case PgOperands.ARRAY -> "(ARRAY[" + String.join(", ", arguments) + "])";
      case PgOperands.ELEMENT ->
          "(("
              + arguments.get(0)
              + ")["
              + String.join("][", arguments.subList(1, arguments.size()))
              + "])";
      case "POSITION" -> "POSITION(" + String.join(" IN ", arguments) + ")";
      default -> function(name, option, arguments);
    };
  }

  private static String function(String name, @Nullable String option, List<String> arguments) {
    if (PgCalls.BARE.contains(name)) {
      return option == null ? name : name + "(" + option + ")";
    } else if (!PgOperators.isOperator(name)) {
      return CallWriter.call(name, arguments);
    }
    String operator = name.replace("?", "??");
    return arguments.size() == 1
        ? "(" + operator + " " + arguments.get(0) + ")"
        : CallWriter.infix(operator, arguments);
  }
}

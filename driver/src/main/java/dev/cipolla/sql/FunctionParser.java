package dev.cipolla.sql;

import dev.cipolla.error.Fault;
import dev.cipolla.sql.Token.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads function calls, those with a syntax of their own included. */
final class FunctionParser {
  /** {@code INTERVAL amount unit}. */
  record Interval(Expr amount, String unit) {
    Expr applyTo(String function, Expr date) {
      return new Expr.Call(function, unit, List.of(date, amount));
    }
  }

  /** Functions that are written without parentheses, where the word is reserved. */
  static final Set<String> BARE =
      Keywords.setOf(
          """
          CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURRENT_USER LOCALTIME LOCALTIMESTAMP UTC_DATE
          UTC_TIME UTC_TIMESTAMP SYSDATE SYSTIMESTAMP USER CURRENT_SCHEMA""");

  private static final Set<String> UNITS =
      Keywords.setOf(
          """
          MICROSECOND SECOND MINUTE HOUR DAY WEEK MONTH QUARTER YEAR SECOND_MICROSECOND
          MINUTE_MICROSECOND MINUTE_SECOND HOUR_MICROSECOND HOUR_SECOND HOUR_MINUTE DAY_MICROSECOND
          DAY_SECOND DAY_MINUTE DAY_HOUR YEAR_MONTH""");

  private static final Set<String> AGGREGATES =
      Keywords.setOf(
          """
          AVG BIT_AND BIT_OR BIT_XOR COUNT GROUP_CONCAT JSON_ARRAYAGG JSON_OBJECTAGG MAX MIN STD
          STDDEV STDDEV_POP STDDEV_SAMP ST_COLLECT SUM VARIANCE VAR_POP VAR_SAMP""");

  /** Those of H2 and Oracle. One that was taken for a scalar function would give wrong rows. */
  private static final Pattern OTHER_AGGREGATES =
      Pattern.compile(
          "ANY|ANY_VALUE|APPROX_.*|.*AGG|BOOL_(AND|OR)|CHECKSUM|COLLECT|CORR.*|COVAR_.*|ENVELOPE"
              + "|EVERY|HISTOGRAM|KURTOSIS_.*|MEDIAN|MODE|REGR_.*|SKEWNESS_.*|SOME|STATS_.*"
              + "|STDDEVP|VARP?");

  private static final Set<String> RESERVED_FUNCTIONS =
      Keywords.setOf(
          """
          CHAR CONVERT CUME_DIST DATABASE DEFAULT DENSE_RANK FIRST_VALUE GROUPING IF INSERT INTERVAL
          LAG LAST_VALUE LEAD LEFT MATCH MOD NTH_VALUE NTILE PERCENT_RANK RANK REPEAT REPLACE RIGHT
          ROW_NUMBER SCHEMA VALUES""");

  /** Names and options go back into SQL unquoted. */
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z_][A-Za-z0-9_$]*");

  private final Grammar grammar;

  FunctionParser(Grammar grammar) {
    this.grammar = grammar;
  }

  /** CURRENT_DATE and its kin, and a sequence's next value; null if none of them comes next. */
  @Nullable Expr withoutParentheses() throws SQLException {
    Tokens in = grammar.in;
    if (BARE.contains(in.peek().key()) && !in.atIdentifier() && !in.peek(1).is("(")) {
      return Expr.Call.of(in.next().key());
    } else if (grammar.has(Feature.NEXT_VALUE_FOR) && in.accept("NEXT", "VALUE", "FOR")) {
      int start = in.position();
      in.qualifiedName();
      return new Expr.Call("NEXT VALUE FOR", in.source(start, in.position()), List.of());
    }
    return null;
  }

  /** Tells the keyword from MySQL's function INTERVAL(n, a, b). */
  boolean atInterval() {
    Tokens in = grammar.in;
    if (!in.at("INTERVAL")) {
      return false;
    }
    int depth = 0;
    for (int i = 1; in.peek(i).is("(") || (depth > 0 && in.peek(i).kind() != Kind.END); i++) {
      depth += in.peek(i).is("(") ? 1 : in.peek(i).is(")") ? -1 : 0;
      if (depth == 1 && (in.peek(i).is(",") || in.peek(i).is("SELECT"))) {
        return in.peek(i).is("SELECT");
      }
    }
    return true;
  }

  Interval interval() throws SQLException {
    grammar.in.expect("INTERVAL");
    return new Interval(grammar.expression(), unit());
  }

  private String unit() throws SQLException {
    String unit = grammar.in.peek().key().replace("SQL_TSI_", "");
    if (!UNITS.contains(unit)) {
      throw grammar.in.unexpected("a unit of time");
    }
    grammar.in.next();
    return unit;
  }

  /** A collation, character set or unit, in upper case. */
  String optionName() throws SQLException {
    Token token = grammar.in.peek();
    boolean named = token.isName() || token.kind() == Kind.STRING;
    if (!named || !PLAIN_NAME.matcher(token.text()).matches()) {
      throw grammar.in.unexpected("a plain name");
    }
    return grammar.in.next().text().toUpperCase(Locale.ROOT);
  }

  Expr call() throws SQLException {
    Tokens in = grammar.in;
    String key = in.peek().key();
    if (!in.atIdentifier() && !RESERVED_FUNCTIONS.contains(key) && !BARE.contains(key)) {
      throw in.unexpected("an expression");
    }
    String name = optionName();
    if (in.accept(".")) {
      name = in.get(in.position() - 2).text() + "." + optionName();
    }
    in.expect("(");
    if (AGGREGATES.contains(name)
        || (grammar.has(Feature.MORE_AGGREGATES) && OTHER_AGGREGATES.matcher(name).matches())) {
      return aggregate(name);
    }
    Expr.Call call = arguments(name);
    in.expect(")");
    if (in.peek(1).is("NULLS")) {
      in.accept("RESPECT", "NULLS");
    }
    return in.at("OVER") ? grammar.windows.over(call.name(), call.arguments()) : call;
  }

  private Expr aggregate(String name) throws SQLException {
    Tokens in = grammar.in;
    boolean distinct = !in.accept("ALL") && in.accept("DISTINCT");
    boolean star = name.equals("COUNT") && !distinct && in.accept("*");
    List<Expr> arguments = star ? List.of() : grammar.expressions();
    boolean concatenates = name.equals("GROUP_CONCAT");
    boolean takesSeveral =
        concatenates || name.equals("JSON_OBJECTAGG") || grammar.has(Feature.MORE_AGGREGATES);
    if (arguments.size() > 1 && !takesSeveral && !(distinct && name.equals("COUNT"))) {
      throw Fault.SYNTAX.error("You have an error in your SQL syntax: too many values in " + name);
    }
    List<Query.Ordering> orderBy =
        concatenates || name.equals("JSON_ARRAYAGG") ? grammar.queries.orderBy() : List.of();
    String separator = concatenates && in.accept("SEPARATOR") ? in.string() : null;
    in.expect(")");
    if (!in.at("OVER")) {
      return new Expr.Aggregate(name, distinct, arguments, orderBy, separator);
    } else if (distinct || concatenates || !orderBy.isEmpty()) {
      throw in.unsupported(name + (distinct ? "(DISTINCT ...)" : "") + " as a window function");
    }
    return grammar.windows.over(name, arguments);
  }

  /** Reads up to the closing parenthesis. */
  private Expr.Call arguments(String name) throws SQLException {
    Tokens in = grammar.in;
    return switch (name) {
      case "CAST" -> {
        Expr value = grammar.expression();
        in.expect("AS");
        yield new Expr.Call("CAST", targetOfCast(), List.of(value));
      }
      case "CONVERT" -> grammar.has(Feature.CONVERT_IS_ORDINARY) ? ordinary(name) : convert();
      case "TRIM" -> trim();
      case "SUBSTRING", "SUBSTR", "MID" -> substring(name);
      case "POSITION" -> {
        Expr part = grammar.operators.nestedArithmetic();
        in.expect("IN");
        yield Expr.Call.of("LOCATE", part, grammar.expression());
      }
      case "EXTRACT" -> {
        String unit = grammar.has(Feature.FIXED_TIME_UNITS) ? unit() : optionName();
        in.expect("FROM");
        yield new Expr.Call(name, unit, List.of(grammar.expression()));
      }
      case "DATE_ADD", "DATE_SUB", "ADDDATE", "SUBDATE" -> dateArithmetic(name);
      case "TIMESTAMPADD", "TIMESTAMPDIFF" ->
          afterOption(name, grammar.has(Feature.FIXED_TIME_UNITS) ? unit() : optionName());
      case "GET_FORMAT" -> afterOption(name, optionName());
      case "DATEADD", "DATEDIFF", "DATE_TRUNC" ->
          grammar.has(Feature.UNIT_FIRST_DATE_FUNCTIONS)
              ? afterOption(name, optionName())
              : ordinary(name);
      case "CHAR" -> {
        List<Expr> codes = grammar.expressions();
        yield new Expr.Call(name, in.accept("USING") ? optionName() : null, codes);
      }
      case "MOD" -> {
        Expr dividend = grammar.expression();
        in.expect(",");
        yield Expr.Call.of("%", dividend, grammar.expression());
      }
      case "VALUES", "DEFAULT" -> Expr.Call.of(name, grammar.operands.column());
      case "MATCH" -> match();
      case "JSON_VALUE" -> new JsonParser(grammar).value();
      default -> ordinary(name);
    };
  }

  private Expr.Call ordinary(String name) throws SQLException {
    return new Expr.Call(name, null, grammar.in.at(")") ? List.of() : grammar.expressions());
  }

  private Expr.Call afterOption(String name, String option) throws SQLException {
    grammar.in.expect(",");
    return new Expr.Call(name, option, grammar.expressions());
  }

  private Expr.Call convert() throws SQLException {
    Expr value = grammar.expression();
    if (grammar.in.accept("USING")) {
      return new Expr.Call("CONVERT", optionName(), List.of(value));
    }
    grammar.in.expect(",");
    return new Expr.Call("CAST", targetOfCast(), List.of(value));
  }

  private String targetOfCast() throws SQLException {
    Tokens in = grammar.in;
    if (grammar.has(Feature.CASTS_BY_SIGN) && (in.at("INT") || in.at("INTEGER"))) {
      throw in.unexpected("SIGNED or UNSIGNED");
    }
    return castType();
  }

  /** The type in one spelling: single spaces between words, and none in its parentheses. */
  String castType(String... ends) throws SQLException {
    Tokens in = grammar.in;

    String first = optionName();
    StringBuilder type = new StringBuilder(first);
    if (first.equals("SIGNED") || first.equals("UNSIGNED")) {
      in.acceptAny("INTEGER", "INT");
    } else if (grammar.has(Feature.CAST_SYNONYMS)
        && (first.equals("DEC") || first.equals("CHARACTER"))) {
      type = new StringBuilder(first.equals("DEC") ? "DECIMAL" : "CHAR");
    }
    while (!in.at(")") && Stream.of(ends).noneMatch(in::at)) {
      if (in.accept("(")) {
        type.append('(').append(in.integer());
        if (in.accept(",")) {
          type.append(',').append(in.integer());
        } else if (grammar.has(Feature.LENGTH_UNITS) && !in.at(")")) {
          type.append(' ').append(optionName());
        }
        in.expect(")");
        type.append(')');
      } else {
        type.append(' ').append(in.accept("CHARSET") ? "CHARACTER SET" : optionName());
      }
    }
    return type.toString();
  }

  private Expr.Call trim() throws SQLException {
    Tokens in = grammar.in;
    boolean sided = in.at("BOTH") || in.at("LEADING") || in.at("TRAILING");
    String side = sided ? in.next().key() : "BOTH";
    if (sided && in.accept("FROM")) {
      return new Expr.Call("TRIM", side, List.of(grammar.expression()));
    }
    Expr first = grammar.expression();
    if (!sided && !in.at("FROM")) {
      return new Expr.Call("TRIM", side, List.of(first));
    }
    in.expect("FROM");
    return new Expr.Call("TRIM", side, List.of(grammar.expression(), first));
  }

  private Expr.Call substring(String name) throws SQLException {
    List<Expr> arguments = new ArrayList<>(grammar.expressions());
    if (arguments.size() == 1 && grammar.in.accept("FROM")) {
      arguments.add(grammar.expression());
      if (grammar.in.accept("FOR")) {
        arguments.add(grammar.expression());
      }
    }
    return new Expr.Call(name, null, List.copyOf(arguments));
  }

  private Expr.Call dateArithmetic(String name) throws SQLException {
    Expr date = grammar.expression();
    grammar.in.expect(",");
    boolean days = !name.startsWith("DATE_") && !atInterval();
    Interval interval = days ? new Interval(grammar.expression(), "DAY") : interval();
    String function = name.contains("ADD") ? "DATE_ADD" : "DATE_SUB";
    return new Expr.Call(function, interval.unit(), List.of(date, interval.amount()));
  }

  /** The columns, then the text to find; the option is the search mode. */
  private Expr.Call match() throws SQLException {
    Tokens in = grammar.in;
    List<Expr> arguments = new ArrayList<>();
    do {
      arguments.add(grammar.operands.column());
    } while (in.accept(","));
    in.expect(")", "AGAINST", "(");
    arguments.add(grammar.operators.nestedArithmetic());
    String mode = in.accept("IN", "BOOLEAN", "MODE") ? "IN BOOLEAN MODE" : null;
    if (mode == null) {
      in.accept("IN", "NATURAL", "LANGUAGE", "MODE");
      mode = in.accept("WITH", "QUERY", "EXPANSION") ? "WITH QUERY EXPANSION" : null;
    }
    return new Expr.Call("MATCH", mode, List.copyOf(arguments));
  }
}

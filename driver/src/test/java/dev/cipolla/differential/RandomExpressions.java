package dev.cipolla.differential;

import dev.cipolla.differential.Domain.Family;
import dev.cipolla.differential.RandomSchema.Field;
import dev.cipolla.differential.RandomSchema.Relation;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Well-typed expressions over the columns in scope. Their values depend on no order of rows. */
final class RandomExpressions {
  /** Surrounds a literal that may be sent as a parameter instead. */
  static final String BINDABLE = "§";

  private static final List<String> COMPARISONS = List.of("=", "=", "<>", "<", "<=", ">", ">=");
  private static final List<Family> COMPUTED =
      List.of(Family.NUMBER, Family.NUMBER, Family.TEXT, Family.DATE);

  /** Templates, in which N, T, D and B stand for a number, a text, a date and a condition. */
  private static final Map<Family, List<String>> TEMPLATES =
      Map.of(
          Family.NUMBER,
          templates(
              """
              (#N + #N);(#N - #N);(#N * 3);(#N * 1.5);(- #N);(#N / 4);(#N / NULLIF(#N, 0));(#N / #N);(#N DIV 2);(#N % 3)
              ABS(#N);SIGN(#N);ROUND(#N, 1);FLOOR(#N);CEIL(#N);TRUNCATE(#N, 1);COALESCE(#N, #N)
              IFNULL(#N, 0);NULLIF(#N, #N);GREATEST(#N, #N);LEAST(#N, 2);IF(#B, #N, #N);(#B)
              CASE WHEN #B THEN #N END;CASE #N WHEN 1 THEN 2 WHEN #N THEN 3 ELSE #N END
              CAST(#N AS SIGNED);CAST(#N AS DECIMAL(20,1));CHAR_LENGTH(#T);LOCATE('a', #T)
              YEAR(#D);WEEK(#D);MONTH(#D);DAYOFWEEK(#D);DATEDIFF(#D, #D);TIMESTAMPDIFF(MONTH, #D, #D)"""),
          Family.TEXT,
          templates(
              """
              CONCAT(#T, #T);CONCAT(#T, '-', #N);CONCAT_WS('/', #T, #T);UPPER(#T);LOWER(#T)
              LEFT(#T, 2);RIGHT(#T, 3);SUBSTRING(#T, 2, 3);TRIM(#T);REPLACE(#T, 'a', 'xy')
              LPAD(#T, 5, '.');REVERSE(#T);COALESCE(#T, 'none');IF(#B, #T, #T);NULLIF(#T, 'a')
              CASE WHEN #B THEN #T ELSE 'other' END"""),
          Family.DATE,
          templates(
              """
              DATE(#D);(#D + INTERVAL 1 MONTH);DATE_SUB(#D, INTERVAL 36 HOUR);LAST_DAY(#D)
              COALESCE(#D, #D);GREATEST(#D, #D);IF(#B, #D, #D)"""));

  private static final Pattern HOLE = Pattern.compile("#([NTDB])");

  private final Dice dice;
  private final RandomSchema schema;
  private int aliases;

  RandomExpressions(Dice dice, RandomSchema schema) {
    this.dice = dice;
    this.schema = schema;
  }

  private static List<String> templates(String text) {
    return List.of(text.split("[;\n]"));
  }

  String alias() {
    return "r" + aliases++ % 100;
  }

  /** A column or an expression of any family. */
  String any(List<Field> scope, int depth) {
    return dice.oneIn(2) ? dice.pick(scope).name() : of(dice.pick(COMPUTED), scope, depth);
  }

  String of(Family family, List<Field> scope, int depth) {
    if (depth == 0 || dice.oneIn(3) || !TEMPLATES.containsKey(family)) {
      List<Field> fields = fields(scope, family);
      return !fields.isEmpty()
          ? dice.pick(fields).name()
          : switch (family) {
            case TEXT -> "'ab'";
            case DATE -> "DATE '2020-01-15'";
            default -> "2";
          };
    }
    return HOLE.matcher(dice.pick(TEMPLATES.get(family)))
        .replaceAll(
            hole ->
                Matcher.quoteReplacement(
                    switch (hole.group(1)) {
                      case "N" -> of(Family.NUMBER, scope, depth - 1);
                      case "T" -> of(Family.TEXT, scope, depth - 1);
                      case "D" -> of(Family.DATE, scope, depth - 1);
                      default -> comparison(scope).replace(BINDABLE, "");
                    }));
  }

  static List<Field> fields(List<Field> scope, Family family) {
    return scope.stream().filter(field -> field.domain().family() == family).toList();
  }

  String condition(List<Field> scope, int depth) {
    return switch (depth == 0 ? 9 : dice.below(10)) {
      case 0, 1 -> "(" + condition(scope, depth - 1) + " AND " + condition(scope, depth - 1) + ")";
      case 2 -> "(" + condition(scope, depth - 1) + " OR " + condition(scope, depth - 1) + ")";
      case 3 -> "(NOT " + condition(scope, depth - 1) + ")";
      case 4 -> {
        Family family = dice.pick(COMPUTED);
        yield of(family, scope, 2) + " " + dice.pick(COMPARISONS) + " " + of(family, scope, 1);
      }
      case 5 -> subqueryCondition(scope, depth - 1);
      case 6 -> dice.oneIn(2) ? comparison(scope) : rowComparison(scope);
      default -> comparison(scope);
    };
  }

  private String rowComparison(List<Field> scope) {
    Field first = dice.pick(scope);
    Field second = dice.pick(scope);
    Supplier<String> row =
        () -> "(" + bindable(schema.stored(first)) + ", " + bindable(schema.stored(second)) + ")";
    return ("(" + first.name() + ", " + second.name() + ")")
        + (dice.oneIn(2)
            ? dice.pick(" IN (", " NOT IN (") + dice.list(1, 3, row) + ")"
            : " " + dice.pick(COMPARISONS) + " " + row.get());
  }

  /** A column against constants, which is what the onions are for. */
  private String comparison(List<Field> scope) {
    Field field = dice.pick(scope);
    String not = dice.maybe(4, () -> " NOT");
    boolean text = field.domain().family() == Family.TEXT;

    return field.name()
        + switch (dice.below(text ? 10 : 8)) {
          case 0 -> " IS" + not + " NULL";
          case 1 -> not + " IN (" + dice.list(1, 4, () -> item(field)) + ")";
          case 2 -> not + " BETWEEN " + constant(field) + " AND " + constant(field);
          case 3 -> " <=> " + constant(field);
          case 8, 9 -> not + " LIKE " + bindable(pattern(field));
          default -> " " + dice.pick(COMPARISONS) + " " + constant(field);
        };
  }

  /** An item of a list, which now and then has another kind of type than the others. */
  private String item(Field field) {
    boolean quotes =
        field.domain().family() == Family.NUMBER || field.domain().family() == Family.UNSIGNED;
    if (!dice.oneIn(8)) {
      return constant(field);
    }
    return bindable(
        quotes
            ? "'" + dice.pick(field.domain().values()) + "'"
            : dice.pick(field.domain().strangers()));
  }

  private String pattern(Field field) {
    return field.isProtected() && dice.oneIn(8)
        ? "'%Quokkafjord%'"
        : dice.pick(
            "'%ana%'", "'ba%'", "'%NA'", "'a_c'", "'a\\%'", "'%'", "'_'", "'ab'", "'%ban_a%'");
  }

  String constant(Field field) {
    return bindable(dice.oneIn(6) ? dice.pick(field.domain().strangers()) : schema.stored(field));
  }

  static String bindable(String literal) {
    return BINDABLE + literal + BINDABLE;
  }

  private String subqueryCondition(List<Field> scope, int depth) {
    Field outer = dice.pick(comparable(scope));
    Family family = outer.domain().family();
    return switch (dice.below(4)) {
      case 0 -> dice.maybe(2, () -> "NOT ") + "EXISTS " + subquery(scope, family, "%s", depth);
      case 1 -> outer.name() + dice.pick(" IN ", " NOT IN ") + subquery(scope, family, "%s", depth);
      case 2 ->
          outer.name() + dice.pick(" > ALL ", " <= ANY ") + subquery(scope, family, "%s", depth);
      default ->
          (outer.name() + " " + dice.pick(COMPARISONS) + " ")
              + subquery(scope, family, dice.pick("MIN(%s)", "MAX(%s)"), depth);
    };
  }

  /** A query of one column, which is made from the template; correlated half of the time. */
  String subquery(List<Field> scope, Family family, String template, int depth) {
    Relation table = dice.pick(schema.tables);
    String alias = alias();
    List<Field> inner = table.as(alias);
    List<String> conditions = new ArrayList<>(dice.several(0, 1, () -> condition(inner, depth)));
    if (dice.oneIn(2)) {
      conditions.add(link(scope, inner));
    }
    return ("(SELECT " + template.replace("%s", of(family, inner, 0)))
        + (" FROM " + table.name() + " " + alias)
        + (conditions.isEmpty() ? ")" : " WHERE " + String.join(" AND ", conditions) + ")");
  }

  /** A comparison between a column on each side, mostly an equality. */
  String link(List<Field> left, List<Field> right) {
    Field own = dice.pick(comparable(right));
    String operator = dice.oneIn(5) ? dice.pick(COMPARISONS) : "=";
    return of(own.domain().family(), left, 0) + " " + operator + " " + own.name();
  }

  static List<Field> comparable(List<Field> scope) {
    return scope.stream().filter(field -> COMPUTED.contains(field.domain().family())).toList();
  }

  String aggregate(List<Field> scope) {
    String number = dice.oneIn(3) ? of(Family.NUMBER, scope, 1) : of(Family.NUMBER, scope, 0);
    return switch (dice.below(10)) {
      case 0 -> "COUNT(*)";
      case 8 -> "SUM(" + of(Family.UNSIGNED, scope, 0) + ")";
      case 9 ->
          "GROUP_CONCAT(%1$s ORDER BY %1$s DESC)"
              .formatted(dice.pick(fields(scope, Family.NUMBER)).name());
      case 1 -> "COUNT(" + dice.pick("", "DISTINCT ") + dice.pick(scope).name() + ")";
      case 2, 3 -> "SUM(" + dice.maybe(5, () -> "DISTINCT ") + number + ")";
      case 4 -> "AVG(" + number + ")";
      case 5 -> "SUM(" + of(Family.FLOAT, scope, 0) + ")";
      default -> dice.pick("MIN(", "MAX(") + dice.pick(scope).name() + ")";
    };
  }
}

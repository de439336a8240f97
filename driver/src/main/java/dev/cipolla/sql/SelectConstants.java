package dev.cipolla.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the numbers in a query's outermost select list that need no plan of their own: whole items,
 * and what is added to, taken from or multiplied with a column. An item without an alias is
 * labelled by its text, so each statement has labels of its own for them.
 */
public final class SelectConstants {
  /** These compare expressions with those of the select list, or take its types for their own. */
  private static final Set<String> MATCHING =
      Keywords.setOf("GROUP HAVING DISTINCT DISTINCTROW UNION EXCEPT INTERSECT INTO OVER");

  private static final Set<String> ARITHMETIC = Keywords.setOf("+ - *");

  /**
   * An item with such a number.
   *
   * @param position in the select list
   * @param token the number's place among the tokens
   * @param label null if the item has an alias
   * @param whole whether the number is all of its value
   */
  public record Item(int position, int token, @Nullable String label, boolean whole) {}

  private SelectConstants() {}

  static List<Item> find(Tokens tokens) {
    if (!tokens.get(0).is("SELECT") || !tokens.syntax().has(Feature.SESSION_STATEMENTS)) {
      return List.of();
    }
    List<Item> items = new ArrayList<>();
    boolean inList = true;
    int depth = 0;
    int start = 1;
    int position = 0;
    for (int i = 1; tokens.get(i).kind() != Token.Kind.END; i++) {
      Token token = tokens.get(i);
      depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
      if (MATCHING.contains(token.key()) || (inList && token.is("*") && isStar(tokens, i, start))) {
        return List.of();
      } else if (inList && depth == 0 && (token.is(",") || token.is("FROM"))) {
        Item item = item(tokens, position++, start, i);
        if (item != null) {
          items.add(item);
        }
        start = i + 1;
        inList = token.is(",");
      } else if (!inList && token.kind() == Token.Kind.QUOTED && isLabel(items, token.text())) {
        return List.of();
      }
    }
    return inList ? List.of() : items;
  }

  /** The columns that it stands for would move the items after it. */
  private static boolean isStar(Tokens tokens, int i, int start) {
    return (tokens.get(i + 1).is(",") || tokens.get(i + 1).is("FROM"))
        && (i == start || !tokens.get(i - 1).is("("));
  }

  private static boolean isLabel(List<Item> items, String name) {
    return items.stream().anyMatch(item -> name.equalsIgnoreCase(item.label()));
  }

  private static @Nullable Item item(Tokens tokens, int position, int start, int end) {
    int last = end - 1;
    boolean aliased =
        last > start
            && tokens.get(last).isName()
            && (tokens.get(last - 1).is("AS") || tokens.get(last - 1).isNumber());
    last -= !aliased ? 0 : tokens.get(last - 1).is("AS") ? 2 : 1;
    Token number = tokens.get(Math.max(start, last));
    boolean whole = last == start;
    if ((number.kind() != Token.Kind.INTEGER && number.kind() != Token.Kind.DECIMAL)
        || !(whole
            || (ARITHMETIC.contains(tokens.get(last - 1).key())
                && isColumn(tokens, start, last - 1)))) {
      return null;
    }
    Expr expr = whole ? new Expr.Parameter(0) : Expr.Call.of("+");
    String label = aliased ? null : tokens.syntax().language().label(expr, tokens, start, end);
    return new Item(position, last, label, whole);
  }

  private static boolean isColumn(Tokens tokens, int start, int end) {
    for (int i = start; i < end; i++) {
      if (!((i - start) % 2 == 0 ? tokens.get(i).isName() : tokens.get(i).is("."))) {
        return false;
      }
    }
    return (end - start) % 2 == 1;
  }
}

package dev.cipolla.databases.h2;

import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Keywords;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.StandardLexer;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.util.EnumSet;
import java.util.Set;

/** H2's SQL in its default mode. */
public record H2Language() implements Language {
  private static final Set<Feature> FEATURES =
      EnumSet.of(
          Feature.LOOSE_PIPES,
          Feature.UNIT_FIRST_DATE_FUNCTIONS,
          Feature.SELECT_TOP,
          Feature.LIKE_ESCAPES_BY_BACKSLASH,
          Feature.SET_CHANGES_SYNTAX,
          Feature.IS_DISTINCT_FROM,
          Feature.LENGTH_UNITS,
          Feature.MORE_AGGREGATES,
          Feature.NEXT_VALUE_FOR,
          Feature.FULL_JOIN,
          Feature.BARE_CROSS_JOIN,
          Feature.OFFSET_FETCH,
          Feature.MINUS,
          Feature.NULLS_ORDERING,
          Feature.TRUTH_IS_NO_POSITION,
          Feature.DEFAULT_VALUES,
          Feature.DROP_CASCADES);
  private static final Set<String> RESERVED =
      Keywords.setOf(
          """
          ARRAY CURRENT_CATALOG CURRENT_PATH CURRENT_ROLE CURRENT_SCHEMA END FULL ILIKE MINUS OFFSET
          QUALIFY REGEXP ROW ROWNUM SESSION_USER SYSTEM_USER UNKNOWN USER _ROWID_""");
  private static final Set<StandardLexer.Rule> SCANNING =
      EnumSet.of(
          StandardLexer.Rule.BACKTICK_NAMES,
          StandardLexer.Rule.DOLLAR_QUOTES,
          StandardLexer.Rule.SLASH_COMMENTS,
          StandardLexer.Rule.RADIX_NUMERALS,
          StandardLexer.Rule.HEX_STRINGS,
          StandardLexer.Rule.UNICODE_NAMES,
          StandardLexer.Rule.RETURN_ENDS_COMMENT,
          StandardLexer.Rule.NESTED_COMMENTS);
  private static final Set<String> SPACED = Keywords.setOf("+ - * / % || = <> != < <= > >=");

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
    return new StandardLexer(sql, syntax, SCANNING);
  }

  /** H2 prints its own tree; this matches it for calls and for single operators. */
  @Override
  public String label(Expr expr, Tokens in, int start, int end) {
    StringBuilder label = new StringBuilder();
    for (int i = start; i < end; i++) {
      Token token = in.get(i);
      Token before = in.get(i - 1);
      boolean tight =
          i == start
              || token.is(")")
              || token.is(",")
              || token.is(".")
              || before.is("(")
              || before.is(".")
              || (token.is("(") && before.isName())
              || (before.is("-") && (i - 1 == start || isBeforeOperand(in.get(i - 2))));
      label.append(tight ? "" : " ");
      label.append(token.isName() ? token.text() : in.source(i, i + 1));
    }
    return label.toString();
  }

  private static boolean isBeforeOperand(Token token) {
    return token.is("(") || token.is(",") || SPACED.contains(token.key());
  }
}

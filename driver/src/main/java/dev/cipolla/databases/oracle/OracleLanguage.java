package dev.cipolla.databases.oracle;

import dev.cipolla.sql.CallWriter;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Grammar;
import dev.cipolla.sql.Keywords;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Query;
import dev.cipolla.sql.StandardLexer;
import dev.cipolla.sql.Statement;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import dev.cipolla.value.Value;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Oracle's SQL. */
public record OracleLanguage() implements Language {
  private static final Set<Feature> FEATURES =
      EnumSet.of(
          Feature.BARE_CROSS_JOIN,
          Feature.BLOCKS_RUN_TO_END,
          Feature.CARET_EQUALS,
          Feature.COLUMNS_HIDE_VARIABLES,
          Feature.COMMENT_STATEMENT,
          Feature.CONVERT_IS_ORDINARY,
          Feature.DEFAULT_VALUES,
          Feature.DROP_CASCADES,
          Feature.FLAT_SET_OPERATIONS,
          Feature.FULL_JOIN,
          Feature.IMPLICIT_RECURSION,
          Feature.IS_DISTINCT_FROM,
          Feature.LENGTH_UNITS,
          Feature.LIKE_HAS_NO_DEFAULT_ESCAPE,
          Feature.LOCK_NAMES_ONLY,
          Feature.MINUS,
          Feature.MORE_AGGREGATES,
          Feature.NEXT_VALUE_FOR,
          Feature.NULLS_ORDERING,
          Feature.OFFSET_FETCH,
          Feature.PADDED_LITERALS,
          Feature.SLASH_ENDS_STATEMENT,
          Feature.TRUTH_IS_NO_POSITION);
  private static final Set<String> RESERVED =
      Keywords.setOf(
          """
          ASC BY CONNECT DESC END FULL LEVEL MINUS OFFSET PRIOR RETURNING ROWID ROWNUM START SYSDATE
          SYSTIMESTAMP UID USER""");
  private static final Set<StandardLexer.Rule> SCANNING =
      EnumSet.of(
          StandardLexer.Rule.NAMED_PLACEHOLDERS,
          StandardLexer.Rule.DELIMITED_STRINGS,
          StandardLexer.Rule.HASH_IN_NAMES);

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

  @Override
  public String label(Expr expr, Tokens in, int start, int end) {
    return in.source(start, end).replaceAll("\\s", "").toUpperCase(Locale.ROOT);
  }

  @Override
  public Value string(String text) {
    return OracleTypes.literal(text);
  }

  @Override
  public Operands operands(Grammar grammar) {
    return new OracleOperands(grammar);
  }

  @Override
  public Query rewrite(Query query, Tokens in) throws SQLException {
    return OracleQueries.rewrite(query, in);
  }

  @Override
  public Statement rewrite(Statement write) {
    return OracleQueries.limited(write);
  }

  @Override
  public @Nullable String write(String name, @Nullable String option, List<String> arguments) {
    return switch (name) {
      case "%" -> CallWriter.call("MOD", arguments);
      case Op.SAME -> "(DECODE(" + String.join(", ", arguments) + ", 1, 0) = 1)";
      case "IS TRUE", "IS FALSE" ->
          "(CASE WHEN "
              + (name.equals("IS TRUE") ? "" : "NOT ")
              + arguments.get(0)
              + " THEN 1 ELSE 0 END = 1)";
      case "NEXTVAL", "CURRVAL" -> option == null ? null : option + "." + name;
      case "DATE_ADD", "DATE_SUB" -> {
        boolean months = "YEAR".equals(option) || "MONTH".equals(option);
        String function = months ? "NUMTOYMINTERVAL(" : "NUMTODSINTERVAL(";
        yield CallWriter.shift(
            name, arguments.get(0), function + arguments.get(1) + ", '" + option + "')");
      }
      default -> null;
    };
  }
}

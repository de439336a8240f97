package dev.cipolla.databases.mysql;

import dev.cipolla.sql.CallWriter;
import dev.cipolla.sql.Expr;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.Keywords;
import dev.cipolla.sql.Language;
import dev.cipolla.sql.Lexer;
import dev.cipolla.sql.Op;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Tokens;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the SQL of MySQL and of MariaDB share. */
public interface MySqlFamily extends Language {
  Set<String> SHARED_WORDS =
      Keywords.setOf(
          """
          ADD ALTER ASC BIGINT BINARY BLOB BOTH BY CALL CHAR CHARACTER COLLATE COLUMN CONDITION
          CONSTRAINT CONVERT CREATE CURSOR DATABASE DAY_HOUR DAY_MICROSECOND DAY_MINUTE DAY_SECOND
          DEC DECIMAL DECLARE DELAYED DELETE DESC DESCRIBE DISTINCTROW DIV DOUBLE DROP DUAL EACH
          ELSEIF EXIT EXPLAIN FLOAT FORCE FOREIGN GRANT HIGH_PRIORITY HOUR_MICROSECOND HOUR_MINUTE
          HOUR_SECOND IF IGNORE INDEX INOUT INSERT INT INTEGER ITERATE KEY KEYS LEADING LEAVE LOAD
          LOCK LOOP LOW_PRIORITY MATCH MINUTE_MICROSECOND MINUTE_SECOND MOD OUT OUTER OUTFILE OVER
          PARTITION PRIMARY PROCEDURE RANGE REAL RECURSIVE REFERENCES REGEXP RENAME REPEAT REPLACE
          RETURN RLIKE ROWS SCHEMA SECOND_MICROSECOND SEPARATOR SHOW SIGNAL SQL_BIG_RESULT
          SQL_CALC_FOUND_ROWS SQL_SMALL_RESULT STRAIGHT_JOIN TRAILING UNSIGNED UPDATE USE UTC_DATE
          UTC_TIME UTC_TIMESTAMP VARCHAR WHILE XOR YEAR_MONTH""");

  static boolean isMariaDb(Syntax syntax) {
    return syntax.language() instanceof MariaDbLanguage;
  }

  /** The features of both, and these. */
  static Set<Feature> featuresWith(Set<Feature> own) {
    Set<Feature> all =
        EnumSet.of(
            Feature.LOGICAL_SYMBOLS,
            Feature.BIT_OPERATORS,
            Feature.PIPES_BY_MODE,
            Feature.GREEDY_OPERANDS,
            Feature.NUMERIC_LITERALS,
            Feature.DOUBLE_LITERALS,
            Feature.TEMPORAL_ESCAPES_ARE_STRINGS,
            Feature.FIXED_TIME_UNITS,
            Feature.CAST_SYNONYMS,
            Feature.STRAIGHT_JOIN,
            Feature.DERIVED_TABLES_NEED_ALIAS,
            Feature.DUAL_IS_KEYWORD,
            Feature.SELECT_MODIFIERS,
            Feature.STRING_ALIASES,
            Feature.PREPARE,
            Feature.STAR_COMES_FIRST,
            Feature.INDEXES_NEED_NAMES,
            Feature.SESSION_STATEMENTS,
            Feature.REPLACE,
            Feature.MULTI_TABLE_DELETE,
            Feature.WRITE_MODIFIERS,
            Feature.COMPOUND_STATEMENTS,
            Feature.MEMBER_TYPES,
            Feature.SHOW_STATEMENTS);
    all.addAll(own);
    return all;
  }

  @Override
  default Lexer lexer(String sql, Syntax syntax) {
    return new MySqlLexer(sql, syntax);
  }

  @Override
  default String label(Expr expr, Tokens in, int start, int end) {
    return MySqlLabels.of(expr, in, start, end);
  }

  @Override
  default String aliasLabel(String alias) {
    return MySqlLabels.asName(alias);
  }

  @Override
  default @Nullable String write(String name, @Nullable String option, List<String> arguments) {
    return switch (name) {
      case Op.SAME -> CallWriter.infix(name, arguments);
      case "DATE_ADD", "DATE_SUB" ->
          name + "(" + arguments.get(0) + ", INTERVAL " + arguments.get(1) + " " + option + ")";
      default -> null;
    };
  }

  @Override
  default Syntax standard(int version) {
    return new Syntax(this, version, false, true, false);
  }
}

package dev.cipolla.sql;

/**
 * The operators among the names of {@link Expr.Call}. Negated forms (NOT IN, IS NOT NULL, NOT LIKE)
 * are {@link #NOT} around the positive one, and synonyms are replaced ({@code !=}, {@code &&},
 * MOD). Besides these there are {@code + - * / % DIV & | ^ ~ << >> XOR REGEXP}, {@code IS TRUE} and
 * {@code IS FALSE}.
 */
public final class Op {
  /** Two or more arguments. */
  public static final String AND = "AND";

  /** Two or more arguments. */
  public static final String OR = "OR";

  public static final String NOT = "NOT";
  public static final String EQ = "=";
  public static final String NE = "<>";
  public static final String LT = "<";
  public static final String LE = "<=";
  public static final String GT = ">";
  public static final String GE = ">=";
  public static final String SAME = "<=>";
  public static final String IS_NULL = "IS NULL";
  public static final String NEGATE = "NEGATE";

  /** Value, low, high. */
  public static final String BETWEEN = "BETWEEN";

  /** Value, then the list. */
  public static final String IN = "IN";

  /** Value and pattern; the option is the ESCAPE character, if one was given. */
  public static final String LIKE = "LIKE";

  /** Pairs of condition and result, then the ELSE result (a NULL literal if there is none). */
  public static final String CASE = "CASE";

  /** The operand, then as {@link #CASE}, with values in place of conditions. */
  public static final String CASE_OF = "CASE OF";

  /** {@code @x := value}. The option is the variable, as {@link VariableName#of} spells it. */
  public static final String ASSIGN = ":=";

  /** A value and an array; the option is the operator, which must hold for some element. */
  public static final String ANY_ELEMENT = "ANY ELEMENT";

  /** As {@link #ANY_ELEMENT}, for all elements. */
  public static final String EVERY_ELEMENT = "EVERY ELEMENT";

  private Op() {}
}

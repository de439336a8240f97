package dev.cipolla.jmeter.workload;

/** The functions that a formula may call. Public, because JEXL finds them by reflection. */
public final class FormulaFunctions {
  FormulaFunctions() {}

  /** The first characters of a text, as for a column of that length. */
  public String left(String text, int length) {
    return text.substring(0, Math.min(length, text.length()));
  }
}

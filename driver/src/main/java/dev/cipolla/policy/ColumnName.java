package dev.cipolla.policy;

/** A column of a table. Both names are kept in lower case, because policies ignore case. */
public record ColumnName(String table, String column) {
  public ColumnName {
    table = Policy.fold(table);
    column = Policy.fold(column);
  }

  /** Reads {@code TABLE.COLUMN}. */
  public static ColumnName parse(String text) {
    int dot = text.lastIndexOf('.');
    if (dot < 1 || dot == text.length() - 1) {
      throw new IllegalArgumentException("'" + text + "' is not of the form TABLE.COLUMN");
    }
    return new ColumnName(text.substring(0, dot), text.substring(dot + 1));
  }

  @Override
  public String toString() {
    return table + "." + column;
  }
}

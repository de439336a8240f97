package dev.cipolla.cli;

import dev.cipolla.policy.ColumnName;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads TABLE.COLUMN. */
final class ColumnArgument implements ITypeConverter<ColumnName> {
  @Override
  public ColumnName convert(String text) {
    String[] parts = text.toLowerCase(Locale.ROOT).split("\\.", -1);
    if (parts.length != 2 || parts[0].isEmpty() || parts[1].isEmpty()) {
      throw new TypeConversionException("write it as TABLE.COLUMN, as in employees.salary");
    }
    return new ColumnName(parts[0], parts[1]);
  }
}

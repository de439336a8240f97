package dev.cipolla.jmeter.workload;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads parameter values from CSV with a header line. Values lose their outer spaces, and a column
 * of numbers is bound as numbers, unless its header ends in {@code :text}.
 */
final class CsvRows {
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d+)?");
  private static final Pattern LOCAL_NUMBER = Pattern.compile("-?\\d[\\d.\\h]*,[\\d.,]+");
  private static final String TEXT_MARK = ":text";

  private CsvRows() {}

  static Source.Rows read(Path file) {
    List<CsvRecord> records = records(file);
    if (records.size() < 2) {
      throw new UsageException(file + ": expected a header line and at least one row");
    }
    CsvRecord header = records.get(0);
    List<CsvRecord> body = records.subList(1, records.size());
    List<Source.Row> rows = new ArrayList<>();
    for (CsvRecord record : body) {
      if (record.getFieldCount() != header.getFieldCount()) {
        throw mistake(
            file,
            record,
            record.getFieldCount() + " fields, but the header has " + header.getFieldCount());
      }
      rows.add(new Source.Row(new LinkedHashMap<>()));
    }
    for (int column = 0; column < header.getFieldCount(); column++) {
      int index = column;
      String title = header.getField(index).strip().toLowerCase(Locale.ROOT);
      String name = title.replace(TEXT_MARK, "");
      if (name.isEmpty() && body.stream().allMatch(record -> record.getField(index).isBlank())) {
        continue;
      }
      if (name.isEmpty() || rows.get(0).cells().containsKey(name)) {
        throw mistake(file, header, "the first line must give each column a name of its own");
      }
      boolean asTyped = title.endsWith(TEXT_MARK);
      boolean numbers = !asTyped && holdsNumbers(file, body, index, name);
      for (int row = 0; row < body.size(); row++) {
        String field =
            asTyped ? body.get(row).getField(index) : body.get(row).getField(index).strip();
        rows.get(row).cells().put(name, !numbers ? field : field.isEmpty() ? null : number(field));
      }
    }
    return new Source.Rows(rows);
  }

  /** A code with a leading zero is not a number. */
  static boolean isNumber(String text) {
    return NUMBER.matcher(text).matches();
  }

  static Object number(String text) {
    return text.contains(".") ? new BigDecimal(text) : Long.valueOf(text);
  }

  private static List<CsvRecord> records(Path file) {
    String text = TextFiles.read(file);
    String firstLine = text.strip().lines().findFirst().orElse("");
    char separator =
        Stream.of(',', ';', '\t').filter(c -> firstLine.indexOf(c) >= 0).findFirst().orElse(',');
    try {
      return CsvReader.builder().fieldSeparator(separator).ofCsvRecord(text).stream()
          .filter(record -> !record.getFields().stream().allMatch(String::isBlank))
          .skip(firstLine.equals("sep=" + separator) ? 1 : 0)
          .toList();
    } catch (CsvParseException e) {
      throw new UsageException(file + ": " + e.getMessage());
    }
  }

  /** A database would silently read 12,5 as 12 and n/a as 0, so these are refused among numbers. */
  private static boolean holdsNumbers(Path file, List<CsvRecord> body, int column, String name) {
    Function<CsvRecord, String> field = record -> record.getField(column).strip();
    List<CsvRecord> others =
        body.stream().filter(r -> !field.apply(r).isEmpty() && !isNumber(field.apply(r))).toList();
    long numbers = body.stream().map(field).filter(CsvRows::isNumber).count();
    boolean strays =
        others.size() < numbers
            && others.stream().map(field).allMatch(text -> text.matches("\\D+"));
    if (!others.isEmpty()
        && (strays || others.stream().map(field).allMatch(LOCAL_NUMBER.asMatchPredicate()))) {
      throw mistake(
          file,
          others.get(0),
          "write the numbers in " + name + " like 1234.5, or call the column " + name + TEXT_MARK);
    }
    return others.isEmpty();
  }

  private static UsageException mistake(Path file, CsvRecord record, String what) {
    return new UsageException(file + ":" + record.getStartingLineNumber() + ": " + what);
  }
}

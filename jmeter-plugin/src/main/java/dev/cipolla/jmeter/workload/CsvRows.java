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
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Reads parameter values from CSV with a header line. A column that holds only numbers is bound as
 * numbers, unless its header ends in {@code :text}.
 */
final class CsvRows {
  private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d{0,17})(\\.\\d+)?");
  private static final String TEXT_MARK = ":text";

  private CsvRows() {}

  static Source.Rows read(Path file) {
    String text = TextFiles.read(file);
    String firstLine = text.strip().lines().findFirst().orElse("");
    char separator =
        Stream.of(',', ';', '\t').filter(c -> firstLine.indexOf(c) >= 0).findFirst().orElse(',');
    List<CsvRecord> records;
    try {
      records =
          CsvReader.builder().fieldSeparator(separator).ofCsvRecord(text).stream()
              .filter(record -> record.getFieldCount() > 1 || !record.getField(0).isBlank())
              .toList();
    } catch (CsvParseException e) {
      throw new UsageException(file + ": " + e.getMessage());
    }
    if (records.size() < 2) {
      throw new UsageException(file + ": expected a header line and at least one row");
    }
    List<String> header = records.get(0).getFields();
    List<CsvRecord> body = records.subList(1, records.size());
    List<Source.Row> rows = new ArrayList<>();
    for (CsvRecord record : body) {
      if (record.getFieldCount() != header.size()) {
        throw new UsageException(
            file
                + ":"
                + record.getStartingLineNumber()
                + ": "
                + record.getFieldCount()
                + " fields, but the header has "
                + header.size());
      }
      rows.add(new Source.Row(new LinkedHashMap<>()));
    }
    for (int column = 0; column < header.size(); column++) {
      int index = column;
      String title = header.get(index).strip().toLowerCase(Locale.ROOT);
      String name = title.replace(TEXT_MARK, "");
      if (rows.get(0).cells().containsKey(name)) {
        throw new UsageException(
            file
                + ":"
                + records.get(0).getStartingLineNumber()
                + ": the column "
                + name
                + " is given twice");
      }
      List<String> fields = body.stream().map(record -> record.getField(index)).toList();
      boolean numbers =
          !title.endsWith(TEXT_MARK)
              && fields.stream().allMatch(f -> f.isBlank() || isNumber(f.strip()));
      for (int row = 0; row < fields.size(); row++) {
        String field = fields.get(row);
        rows.get(row)
            .cells()
            .put(name, !numbers ? field : field.isBlank() ? null : number(field.strip()));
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
}

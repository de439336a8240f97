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
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads parameter values from CSV with a header line. A database would silently read 12,5 as 12 and
 * n/a as 0, so a column whose type is in doubt is an error until the workload declares it.
 */
final class CsvRows {
  private static final String TEXT_MARK = ":text";

  /** A spreadsheet's error, such as #DIV/0! or #N/A. */
  private static final Pattern ERROR = Pattern.compile("#(N/A|NV|[\\p{Lu}/0]+[!?]|#+)");

  /** With a currency, a per cent sign, grouped digits, a decimal comma or an exponent. */
  private static final Pattern DRESSED_NUMBER =
      Pattern.compile(
          "[-(]?(\\p{Sc}\\h?-?\\d[\\d.,\\h]*|\\d[\\d.,\\h]*[\\p{Sc}%]|\\d[\\d.\\h]*,[\\d.,]+|\\d{1,3}(['’\\u00a0\\u202f]\\d{3})+(\\.\\d+)?|\\d\\.\\d+[eE][-+]\\d+)\\)?");

  private static final String MONTH = "(Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*";
  private static final Pattern LOCAL_DATE =
      Pattern.compile(
          "(\\d\\d?([/.-])(\\d\\d?|\\p{L}{3})\\2\\d{4}|(\\d\\d? "
              + MONTH
              + "|"
              + MONTH
              + " \\d\\d?,) \\d{4}|\\d\\d?/\\d\\d?/\\d\\d|\\d{4}/\\d\\d?/\\d\\d?)( \\d\\d?:.*)?");
  private static final Pattern TOTAL =
      Pattern.compile("(?i)((grand|sub)[ -]?)?(totals?|sum|summe|gesamt|totale|totaal):?");

  private final Path file;
  private final List<CsvRecord> body;

  private CsvRows(Path file, List<CsvRecord> body) {
    this.file = file;
    this.body = body;
  }

  static Source.Rows read(Path file, Map<String, CsvType> declared) {
    List<CsvRecord> records = records(file);
    if (records.size() < 2) {
      throw new UsageException(file + ": expected a header line and at least one row");
    }
    return new CsvRows(file, records.subList(1, records.size())).rows(records.get(0), declared);
  }

  private Source.Rows rows(CsvRecord header, Map<String, CsvType> declared) {
    List<Source.Row> rows = new ArrayList<>();
    for (CsvRecord record : body) {
      if (record.getFieldCount() != header.getFieldCount()) {
        throw mistake(
            record,
            record.getFieldCount() + " fields, but the header has " + header.getFieldCount());
      }
      rows.add(new Source.Row(new LinkedHashMap<>()));
    }
    for (int column = 0; column < header.getFieldCount(); column++) {
      String title = header.getField(column).strip().toLowerCase(Locale.ROOT);
      String name = title.replace(TEXT_MARK, "");
      if (name.isEmpty() && fields(column).isEmpty()) {
        continue;
      }
      if (name.isEmpty() || rows.get(0).cells().containsKey(name)) {
        throw mistake(header, "the first line must give each column a name of its own");
      }
      CsvType given = title.endsWith(TEXT_MARK) ? CsvType.TEXT : declared.get(name);
      refuseTotals(column, given != null);
      CsvType type = given == null ? infer(column, name) : given;
      for (int row = 0; row < body.size(); row++) {
        String field = body.get(row).getField(column);
        // Declared text is kept as it was typed.
        field = CsvType.TEXT.equals(given) ? field : field.strip();
        Object value = type.read(field);
        if (value == null && !field.isEmpty()) {
          throw mistake(body.get(row), type.advice(name) + (given == null ? orDeclare(name) : ""));
        }
        rows.get(row).cells().put(name, value);
      }
    }
    for (String name : declared.keySet()) {
      if (!rows.get(0).cells().containsKey(name)) {
        throw mistake(
            header,
            "types names the column "
                + name
                + ", but the file has "
                + rows.get(0).cells().keySet());
      }
    }
    return new Source.Rows(rows);
  }

  /** The type of at least half the fields. The others are then strays, and fail to be read. */
  private CsvType infer(int column, String name) {
    List<String> fields = fields(column);
    if (most(fields, LOCAL_DATE.asMatchPredicate())) {
      throw mistake(
          first(column, LOCAL_DATE),
          "say how the dates in "
              + name
              + " are written, as in types: {"
              + name
              + ": date dd/MM/yyyy}, or write them like 2025-01-31");
    }
    for (CsvType type : List.of(CsvType.DATE, CsvType.TIMESTAMP)) {
      if (most(fields, field -> field.matches("\\d{4}-.*") && type.read(field) != null)) {
        return type;
      }
    }
    // Codes such as 01234 keep their zeros, and long ones their digits.
    boolean codes = fields.stream().anyMatch(field -> field.matches("0\\d+|\\d{19,}|\\+\\d+"));
    if (!codes
        && most(
            fields, field -> CsvType.isNumber(field) || DRESSED_NUMBER.matcher(field).matches())) {
      return CsvType.NUMBER;
    }
    if (fields.stream().anyMatch(ERROR.asMatchPredicate())) {
      throw mistake(
          first(column, ERROR), name + " holds a spreadsheet's error; mend it" + orDeclare(name));
    }
    return CsvType.TEXT;
  }

  /** A row of totals has such a word for a value, or is last with a gap and the sum of a column. */
  private void refuseTotals(int column, boolean declared) {
    CsvRecord last = body.get(body.size() - 1);
    String field = last.getField(column).strip();
    boolean labelled = TOTAL.matcher(field).matches();
    boolean gap = field.isEmpty() && fields(column).size() == body.size() - 1;
    if ((labelled && !declared)
        || ((labelled || gap)
            && IntStream.range(0, last.getFieldCount()).anyMatch(this::endsInItsSum))) {
      throw mistake(last, "this is a row of totals, and no parameter; remove it");
    }
  }

  private boolean endsInItsSum(int column) {
    List<String> fields = fields(column);
    if (fields.size() < 4
        || body.get(body.size() - 1).getField(column).isBlank()
        || !fields.stream().allMatch(CsvType::isNumber)) {
      return false;
    }
    List<BigDecimal> above =
        fields.subList(0, fields.size() - 1).stream()
            .map(BigDecimal::new)
            .filter(n -> n.signum() != 0)
            .toList();
    return above.size() > 2
        && above.stream()
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .compareTo(new BigDecimal(fields.get(fields.size() - 1)))
            == 0;
  }

  private static boolean most(List<String> fields, Predicate<String> test) {
    return !fields.isEmpty() && 2 * fields.stream().filter(test).count() >= fields.size();
  }

  /** The fields that are not blank. */
  private List<String> fields(int column) {
    return body.stream()
        .map(record -> record.getField(column).strip())
        .filter(field -> !field.isEmpty())
        .toList();
  }

  private CsvRecord first(int column, Pattern form) {
    return body.stream()
        .filter(record -> form.matcher(record.getField(column).strip()).matches())
        .findFirst()
        .orElseThrow();
  }

  private static String orDeclare(String name) {
    return ", or declare types: {" + name + ": text}";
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

  private UsageException mistake(CsvRecord record, String what) {
    return new UsageException(file + ":" + record.getStartingLineNumber() + ": " + what);
  }
}

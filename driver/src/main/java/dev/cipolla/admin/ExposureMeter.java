package dev.cipolla.admin;

import dev.cipolla.dialect.Sql;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.ColumnCipher;
import dev.cipolla.onion.Form;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Storage;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Measures how well the frequency and sorting attacks of Naveed, Kamara and Wright (2015) would do
 * on one column's data, and how many bits its order reveals.
 */
final class ExposureMeter {
  private static final LocalDateTime ORIGIN = LocalDate.EPOCH.atStartOfDay();

  /** The digits after the point that count where the point floats. */
  private static final int SCALE = 40;

  private final Endpoint endpoint;
  private final Table table;
  private final Column column;
  private final Storage.Encrypted storage;

  private @Nullable BigInteger least;
  private BigInteger span = BigInteger.ZERO;
  private BigInteger step = BigInteger.ZERO;

  ExposureMeter(Endpoint endpoint, Table table, Column column, Storage.Encrypted storage) {
    this.endpoint = endpoint;
    this.table = table;
    this.column = column;
    this.storage = storage;
  }

  AuditReport.@Nullable Exposure measure() throws SQLException {
    Optional<Cell> countable =
        storage.open(Form.DET).or(() -> storage.open(Form.SEARCH)).or(storage::rangeCell);
    if (countable.isEmpty()) {
      return null;
    }
    String cell = endpoint.quote(countable.get().name());
    long values = 0;
    long distinct = 0;
    long recovered = 0;
    for (List<String> row :
        Sql.rows(
            endpoint.raw(),
            "SELECT n, COUNT(*) FROM (SELECT COUNT(*) n FROM "
                + endpoint.quote(table.name())
                + " WHERE "
                + cell
                + " IS NOT NULL GROUP BY "
                + cell
                + ") counts GROUP BY n")) {
      long count = Long.parseLong(row.get(0));
      long alike = Long.parseLong(row.get(1));
      values += count * alike;
      distinct += alike;
      // Among values that are equally frequent, a guess gets one right on average.
      recovered += count;
    }
    double frequency = values == 0 ? 0 : (double) recovered / values;
    return new AuditReport.Exposure(
        values,
        distinct,
        frequency,
        density(distinct),
        storage.open(Form.OPE).isEmpty()
            ? null
            : OrderBits.measure(
                endpoint,
                table,
                storage,
                endpoint.catalog().cipher(table.name(), column.name(), storage).orderWidth()));
  }

  /** The possible values are those on the coarsest even grid that the data lies on. */
  private @Nullable Double density(long distinct) throws SQLException {
    ColumnCipher cipher = endpoint.catalog().cipher(table.name(), column.name(), storage);
    if (storage.open(Form.OPE).isEmpty() || !cipher.orderIsExact() || distinct == 0) {
      return null;
    }
    Cell readable = storage.readable();
    Scan scan = new Scan(endpoint, table);
    scan.add(column, readable);
    try {
      scan.run(
          (number, rows) -> {
            for (@Nullable Object[] row : rows) {
              if (row[0] instanceof byte[] stored) {
                Object value = cipher.decrypt(readable.form(), stored);
                if (!(value instanceof PartialDate)) {
                  include(place(value));
                }
              }
            }
          });
    } catch (SQLDataException damaged) {
      // Verification reports it, and the rest of the audit still stands.
      return null;
    }
    double possible = step.signum() == 0 ? 1 : span.divide(step).doubleValue() + 1;
    return Math.min(1, distinct / possible);
  }

  private void include(BigInteger place) {
    BigInteger offset = least == null ? BigInteger.ZERO : place.subtract(least);
    step = step.gcd(offset);
    span = offset.signum() < 0 ? span.subtract(offset) : span.max(offset);
    least = least == null ? place : least.min(place);
  }

  private BigInteger place(Object value) {
    if (column.type().kind() == Kind.ENUM) {
      return BigInteger.valueOf(column.type().members().indexOf((String) value));
    }
    if (value instanceof LocalDate date) {
      return BigInteger.valueOf(date.toEpochDay());
    }
    if (value instanceof LocalDateTime moment) {
      return place(Duration.between(ORIGIN, moment));
    }
    if (value instanceof Duration time) {
      return BigDecimal.valueOf(time.getSeconds())
          .add(BigDecimal.valueOf(time.getNano(), 9))
          .unscaledValue();
    }
    if (value instanceof Double number && !Double.isFinite(number)) {
      return BigInteger.ZERO;
    }
    boolean floating = column.type().scale() < 0;
    return new BigDecimal(value.toString())
        .movePointRight(floating ? SCALE : column.type().scale())
        .toBigInteger();
  }
}

package dev.cipolla.eval.common;

import dev.cipolla.eval.Context;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import org.jspecify.annotations.Nullable;

/** The converted arguments of one call, none of them NULL. */
public final class Arguments {
  private final Object[] values;
  private final Context context;

  Arguments(Object[] values, Context context) {
    this.values = values;
    this.context = context;
  }

  public Context context() {
    return context;
  }

  public int size() {
    return values.length;
  }

  public Object get(int index) {
    return values[index];
  }

  public long integer(int index) {
    return (Long) values[index];
  }

  /** An optional argument. */
  public long integer(int index, long missing) {
    return index < values.length ? integer(index) : missing;
  }

  public double real(int index) {
    return (Double) values[index];
  }

  public BigDecimal decimal(int index) {
    return (BigDecimal) values[index];
  }

  public String text(int index) {
    return (String) values[index];
  }

  public byte[] bytes(int index) {
    return (byte[]) values[index];
  }

  public LocalDateTime moment(int index) {
    return (LocalDateTime) values[index];
  }

  public LocalDate date(int index) {
    return moment(index).toLocalDate();
  }

  public Duration time(int index) {
    return (Duration) values[index];
  }

  /** A function that gives NULL if any argument is NULL, and so never sees one. */
  @FunctionalInterface
  public interface Body {
    @Nullable Object apply(Arguments arguments) throws SQLException;
  }
}

package dev.cipolla.jmeter.workload;

import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.util.stream.Stream;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.openmbean.CompositeData;

/**
 * The rows that the encrypting driver moved for a statement.
 *
 * @param fetched from the server
 * @param returned to the application, or changed by a write
 */
public record RowTraffic(long executions, long fetched, long returned) implements Serializable {
  private static final RowTraffic NONE = new RowTraffic(0, 0, 0);

  /** Call this before connecting: the driver publishes its counts at once only where JMX runs. */
  public static void startCounting() {
    ManagementFactory.getPlatformMBeanServer();
  }

  /** The totals of the driver in this JVM, from its JMX bean; zero if it has not been used. */
  static RowTraffic soFar() {
    try {
      Object shapes =
          ManagementFactory.getPlatformMBeanServer()
              .getAttribute(new ObjectName("dev.cipolla:type=Statements"), "Statements");
      return Stream.of((CompositeData[]) shapes)
          .map(
              shape ->
                  new RowTraffic(
                      (Long) shape.get("executions"),
                      (Long) shape.get("rowsFetched"),
                      (Long) shape.get("rowsReturned")))
          .reduce(NONE, RowTraffic::plus);
    } catch (JMException e) {
      return NONE;
    }
  }

  RowTraffic plus(RowTraffic other) {
    return new RowTraffic(
        executions + other.executions, fetched + other.fetched, returned + other.returned);
  }

  RowTraffic since(RowTraffic earlier) {
    return new RowTraffic(
        executions - earlier.executions, fetched - earlier.fetched, returned - earlier.returned);
  }
}

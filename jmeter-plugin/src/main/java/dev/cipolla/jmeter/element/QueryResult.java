package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.workload.Pools;
import dev.cipolla.jmeter.workload.Session;
import java.sql.SQLException;
import java.util.Objects;
import org.apache.jmeter.samplers.SampleResult;

/** A sample with its time in nanoseconds, since JMeter's own are whole milliseconds. */
public final class QueryResult extends SampleResult {
  private static final long serialVersionUID = 1;

  private final String query;
  private final String target;
  private final boolean coordinated;
  private long nanos;
  private boolean connectionLost;
  private int retries;
  private boolean rolledBack;

  /**
   * Starts an empty result.
   *
   * @param coordinated whether a Cipolla thread group counts it, so that the listener need not
   */
  QueryResult(String query, String target, boolean coordinated) {
    this.query = query;
    this.target = target;
    this.coordinated = coordinated;
  }

  void finish(long startMillis, long elapsedNanos) {
    nanos = elapsedNanos;
    long millis = Math.round(elapsedNanos / 1e6);
    setStartTime(startMillis);
    setEndTime(startMillis + millis);
    setLatency(millis);
  }

  void succeed(Session.Outcome outcome) {
    retries = outcome.retries();
    rolledBack = outcome.rolledBack();
    setSuccessful(true);
    setResponseCodeOK();
    setResponseMessage(outcome.rows() + (rolledBack ? " rows, rolled back" : " rows"));
  }

  int retries() {
    return retries;
  }

  boolean rolledBack() {
    return rolledBack;
  }

  void fail(Exception problem) {
    String state =
        problem instanceof SQLException sql ? String.valueOf(sql.getSQLState()) : "error";
    connectionLost =
        problem instanceof RunFailure
            || (problem instanceof SQLException sql && Pools.losesConnection(sql));
    setSuccessful(false);
    setResponseCode(state);
    setResponseMessage(RunFailure.describe(problem));
  }

  /** What JMeter's HTTP sampler found, once the assertions have judged it. */
  static QueryResult ofPage(Worker.Request request, SampleResult page, long nanos) {
    QueryResult result = new QueryResult(request.query().name(), request.target().name(), true);
    result.nanos = nanos;
    result.setSuccessful(page.isSuccessful());
    boolean answered = page.getResponseCode().matches("\\d+");
    result.connectionLost = !answered;
    result.setResponseMessage(
        answered && page.getFirstAssertionFailureMessage() == null
            ? "status " + page.getResponseCode()
            : problem(page));
    return result;
  }

  /** Why any sample failed: its first failed assertion, or else its response message. */
  static String problem(SampleResult result) {
    return Objects.requireNonNullElse(
        result.getFirstAssertionFailureMessage(), result.getResponseMessage());
  }

  String query() {
    return query;
  }

  String target() {
    return target;
  }

  boolean coordinated() {
    return coordinated;
  }

  public long nanos() {
    return nanos;
  }

  boolean connectionLost() {
    return connectionLost;
  }
}

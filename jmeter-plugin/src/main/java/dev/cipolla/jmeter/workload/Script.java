package dev.cipolla.jmeter.workload;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What one request runs: a statement, or steps. */
public final class Script {
  /** Stands for the connection's own isolation level. */
  static final int DEFAULT_ISOLATION = -1;

  private final List<Step> steps;
  private final Conduct conduct;
  private final String text;

  /**
   * How the steps are run.
   *
   * @param rollback the share of transactions that are rolled back at their end
   * @param retries how often a deadlock's victim starts again
   */
  record Conduct(boolean transaction, int isolation, double rollback, int retries) {
    static final Conduct AUTO_COMMIT = new Conduct(false, DEFAULT_ISOLATION, 0, 0);
  }

  Script(List<Step> steps, Conduct conduct) {
    this.steps = steps;
    this.conduct = conduct;
    this.text =
        request()
            .map(WebRequest::toString)
            .orElseGet(
                () -> statements().stream().map(NamedSql::text).collect(Collectors.joining(";\n")));
  }

  /** One statement under auto-commit. */
  public static Script of(NamedSql sql) {
    return new Script(List.of(Step.Sql.of(sql)), Conduct.AUTO_COMMIT);
  }

  List<Step> steps() {
    return steps;
  }

  Conduct conduct() {
    return conduct;
  }

  /** Set if this is a request to a web application, and so has no statements. */
  public Optional<WebRequest> request() {
    return !steps.isEmpty() && steps.get(0) instanceof Step.Http http
        ? Optional.of(http.request())
        : Optional.empty();
  }

  public List<NamedSql> statements() {
    return Step.flatten(steps)
        .filter(Step.Sql.class::isInstance)
        .map(step -> ((Step.Sql) step).sql())
        .toList();
  }

  /** The statements as they were written. */
  public String text() {
    return text;
  }

  public boolean onlyReads() {
    return request()
        .map(WebRequest::onlyReads)
        .orElseGet(() -> statements().stream().allMatch(NamedSql::onlyReads));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Script script
        && steps.equals(script.steps)
        && conduct.equals(script.conduct);
  }

  @Override
  public int hashCode() {
    return steps.hashCode();
  }
}

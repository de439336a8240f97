package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Draw;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.NamedSql;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Script;
import dev.cipolla.jmeter.workload.Session;
import dev.cipolla.jmeter.workload.Workload;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import org.apache.jmeter.config.ConfigTestElement;
import org.apache.jmeter.engine.util.ConfigMergabilityIndicator;
import org.apache.jmeter.samplers.AbstractSampler;
import org.apache.jmeter.samplers.Entry;
import org.apache.jmeter.samplers.Interruptible;
import org.apache.jmeter.samplers.SampleResult;
import org.jspecify.annotations.Nullable;

/**
 * Runs a prepared statement or a transaction on the thread's own connection, and reads every cell.
 */
public final class QuerySampler extends AbstractSampler
    implements Configured, ConfigMergabilityIndicator, Interruptible {
  private static final long serialVersionUID = 1;

  public static final Setting QUERY =
      Setting.line(
          "query",
          "Workload query",
          "",
          "Blank takes the workload's query with this sampler's name.");
  public static final Setting SQL =
      Setting.of(
          Setting.Kind.TEXT,
          "sql",
          "SQL",
          "",
          "Instead of a workload query. Write parameters as :name.");
  public static final Setting STEPS =
      Setting.of(
          Setting.Kind.TEXT,
          "steps",
          "Transaction",
          "",
          "Instead of SQL: a YAML list of steps, or steps: with isolation:, rollback: and the like, as in a workload file.");
  public static final Setting PARAMETERS =
      Setting.of(
          Setting.Kind.TEXT,
          "parameters",
          "Parameters",
          "",
          "For that SQL or transaction, as in a workload file:  id: {range: [1, 1000]}");
  static final Setting TARGET =
      Setting.line(
          "target",
          "Target",
          "",
          "Under an ordinary thread group; blank is the first. A Cipolla thread group runs all.");

  private final transient SplittableRandom random = new SplittableRandom();
  private transient @Nullable Feed feed;
  private transient String fedSteps = "";
  private transient String ownSql = "";
  private transient @Nullable Script ownScript;
  private transient volatile @Nullable Session inUse;

  @Override
  public List<Setting> settings() {
    return List.of(QUERY, SQL, STEPS, PARAMETERS, TARGET);
  }

  /** This sampler's query, under the sampler's name. */
  Query query(TestContext context) {
    if (!STEPS.text(this).isEmpty()) {
      if (!SQL.text(this).isEmpty()) {
        throw new UsageException(getName() + " has both SQL and a transaction; clear one");
      }
      return Workload.inlineSteps(
          getName(), STEPS.raw(this), PARAMETERS.raw(this), TestContext.planFolder());
    }
    if (!SQL.text(this).isEmpty()) {
      return Workload.inline(
          getName(), SQL.text(this), PARAMETERS.raw(this), TestContext.planFolder());
    }
    return context
        .workload()
        .query(QUERY.text(this).isEmpty() ? getName() : QUERY.text(this))
        .named(getName());
  }

  @Override
  public SampleResult sample(@Nullable Entry entry) {
    Worker worker = Worker.current();
    if (worker == null) {
      return sampleAlone();
    }
    Worker.Request request = worker.request();
    QueryResult result = run(request.target(), request.query(), request.draw(), true);
    worker.answered(result);
    return result;
  }

  /** Under an ordinary thread group, the query's untimed statements run right around it. */
  private SampleResult sampleAlone() {
    try {
      TestContext context = TestContext.current();
      Target target = context.target(TARGET.text(this));
      // JMeter variables in the steps may change between samples.
      if (feed == null || !STEPS.raw(this).equals(fedSteps)) {
        fedSteps = STEPS.raw(this);
        feed = context.feed(query(context));
      }
      Query query = feed.query();
      Draw draw = feed.draw(random);
      target.session().executeAll(query.before(), List.of(draw));
      QueryResult result = run(target, query, draw, false);
      if (result.connectionLost()) {
        target.release();
      }
      target.session().executeAll(query.after(), List.of(draw));
      think(query);
      return result;
    } catch (SQLException | UsageException | RunFailure e) {
      QueryResult result =
          new QueryResult(getName(), TestContext.current().nameOf(TARGET.text(this)), false);
      result.setSampleLabel(getName());
      result.fail(e);
      result.finish(System.currentTimeMillis(), 0);
      // A mistake in the plan would only repeat, as fast as the thread can loop.
      result.setStopThread(e instanceof UsageException || feed == null);
      return result;
    }
  }

  private QueryResult run(Target target, Query query, Draw draw, boolean coordinated) {
    QueryResult result = new QueryResult(query.name(), target.name(), coordinated);
    result.setSampleLabel(query.name() + " (" + target.name() + ")");
    long startMillis = System.currentTimeMillis();
    long start = System.nanoTime();
    try {
      Script script = scriptOf(query);
      result.setSamplerData(script.text());
      Session session = target.session();
      inUse = session;
      start = System.nanoTime();
      Session.Outcome outcome = session.run(script, draw, Session.Cells.NONE);
      result.finish(startMillis, System.nanoTime() - start);
      result.succeed(outcome);
    } catch (SQLException | RuntimeException e) {
      result.finish(startMillis, System.nanoTime() - start);
      result.fail(e);
    } finally {
      inUse = null;
    }
    return result;
  }

  /** SQL typed into the sampler may hold JMeter variables, and so change between samples. */
  private Script scriptOf(Query query) {
    String text = SQL.text(this);
    if (text.isEmpty()) {
      return query.script();
    }
    if (ownScript == null || !ownSql.equals(text)) {
      ownScript = Script.of(NamedSql.parse(text));
      ownSql = text;
    }
    return ownScript;
  }

  private void think(Query query) {
    try {
      TimeUnit.NANOSECONDS.sleep(query.think().nanos(random));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public boolean interrupt() {
    Session session = inUse;
    try {
      if (session != null) {
        session.cancel();
      }
      return session != null;
    } catch (SQLException e) {
      return false;
    }
  }

  /** Merging other elements' properties in would cost time at every sample. */
  @Override
  public boolean applies(ConfigTestElement element) {
    return false;
  }
}

package dev.cipolla.studies.order;

import dev.cipolla.studies.DriverParts;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Tables;
import dev.cipolla.studies.Timed;
import java.sql.SQLException;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Arithmetic on encrypted integers: a pay calculation of twelve operations, and each of the four
 * alone.
 */
final class Payroll {
  static final String CALCULATION = "Payroll";
  static final List<String> STEPS =
      List.of("Addition", "Subtraction", "Multiplication", "Division", CALCULATION);
  static final String SCHEMA =
      "CREATE TABLE payroll (id INT PRIMARY KEY, minutes INT, rate INT, extra_minutes INT, extra_rate INT, sales INT,"
          + " commission INT, allowance INT, taxable INT, tax_rate INT)";

  private static final int EMPLOYEES = 100;

  record Figures(String name, Comparison times, List<String> driverSteps) {}

  private Payroll() {}

  /** The same number of calculations runs first, as a warm-up. */
  static List<Figures> measure(StudyContext context, int calculations) throws SQLException {
    for (String target : Script.TARGETS) {
      Tables.fill(context, target, "payroll", EMPLOYEES, Payroll::employee);
    }
    Script script = new Script();
    for (int i = 0; i < 2 * calculations; i++) {
      for (String step : STEPS) {
        script.add(step, i % EMPLOYEES);
      }
    }
    List<Timed> all = script.play(context, "payroll.jmx");
    List<Timed> timings = all.subList(all.size() / 2, all.size());
    List<Timed> once = Timed.on(StudyContext.PLAIN, timings).subList(0, STEPS.size());
    context.compareAnswers(once, Script.TARGETS);
    return once.stream()
        .map(
            timed ->
                new Figures(
                    timed.step(),
                    Comparison.of(timings, timed.step()::equals),
                    DriverParts.explain(context, timed.sql()).driver()))
        .toList();
  }

  /** Amounts are in cents, and rates are per hour or in per cent. */
  private static List<Integer> employee(int id) {
    SplittableRandom random = new SplittableRandom(id);
    return List.of(
        id,
        random.nextInt(4800, 9600),
        random.nextInt(1500, 6000),
        random.nextInt(1200),
        random.nextInt(2000, 9000),
        random.nextInt(1 << 24),
        random.nextInt(5),
        random.nextInt(30_000),
        random.nextInt(100_000, 900_000),
        random.nextInt(10, 45));
  }
}

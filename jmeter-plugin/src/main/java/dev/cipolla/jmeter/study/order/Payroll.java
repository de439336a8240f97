package dev.cipolla.jmeter.study.order;

import dev.cipolla.jmeter.study.DriverParts;
import dev.cipolla.jmeter.study.Lab;
import dev.cipolla.jmeter.study.Tables;
import dev.cipolla.jmeter.study.Timed;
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

  /** As many calculations again go before, for warming up. */
  static List<Figures> measure(Lab lab, int calculations) throws SQLException {
    for (String target : lab.targets()) {
      Tables.fill(lab, target, "payroll", EMPLOYEES, Payroll::employee);
    }
    Script script = new Script();
    for (int i = 0; i < 2 * calculations; i++) {
      for (String step : STEPS) {
        script.add(step, i % EMPLOYEES);
      }
    }
    List<Timed> all = script.play(lab, "payroll.jmx");
    List<Timed> timings = all.subList(all.size() / 2, all.size());
    List<Timed> once = Timed.on(Lab.PLAIN, timings).subList(0, STEPS.size());
    lab.compareAnswers(once);
    return once.stream()
        .map(
            timed ->
                new Figures(
                    timed.step(),
                    Comparison.of(timings, timed.step()::equals),
                    DriverParts.explain(lab, timed.sql()).driver()))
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

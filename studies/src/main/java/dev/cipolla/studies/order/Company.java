package dev.cipolla.studies.order;

import dev.cipolla.studies.DriverParts;
import dev.cipolla.studies.StudyContext;
import dev.cipolla.studies.Tables;
import dev.cipolla.studies.Timed;
import dev.cipolla.studies.Words;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * A small company's five tables of five columns. For every 100 values that go in, seven selections
 * bring 83 out.
 */
final class Company {
  /** The selections are repeated, since once is too short to time. */
  static final int ROUNDS = 10;

  static final List<String> TABLES =
      List.of("requirements", "orders", "materials", "customers", "employees");
  static final List<String> SCHEMA =
      List.of(
          "CREATE TABLE employees (id INT PRIMARY KEY, first_name VARCHAR(20), last_name VARCHAR(20), hired DATE, salary INT)",
          "CREATE TABLE customers (id INT PRIMARY KEY, name VARCHAR(20), street VARCHAR(20), city VARCHAR(20), postcode INT)",
          "CREATE TABLE materials (id INT PRIMARY KEY, name VARCHAR(20), supplier VARCHAR(20), price INT, stock INT)",
          "CREATE TABLE orders (id INT PRIMARY KEY, customer_id INT, employee_id INT, placed DATE, total INT,"
              + " FOREIGN KEY (customer_id) REFERENCES customers (id), FOREIGN KEY (employee_id) REFERENCES employees (id))",
          "CREATE TABLE requirements (id INT PRIMARY KEY, order_id INT, material_id INT, quantity INT, due DATE,"
              + " FOREIGN KEY (order_id) REFERENCES orders (id), FOREIGN KEY (material_id) REFERENCES materials (id))");

  private static final String PLAN = "company.jmx";
  private static final List<String> SELECTIONS =
      List.of(
          "Employees by name",
          "Customers by city",
          "Materials by price",
          "Orders with customers",
          "Early orders with employees",
          "Requirements with materials",
          "Early requirements with customers");

  /** The times of {@code select} are those of all rounds. */
  record Figures(
      long valuesIn,
      long valuesOut,
      int rounds,
      Comparison fill,
      Comparison select,
      List<Selection> selections,
      long plainBytes,
      long cipollaBytes,
      double storageFactor,
      BoldyrevaTables.Figures boldyreva) {}

  record Selection(String name, long values, Comparison times, List<String> driverSteps) {}

  private Company() {}

  /** Fills the tables and runs the selections; the first round of those is for warming up. */
  static List<Timed> play(StudyContext context, int values, BoldyrevaTables boldyreva) {
    int unit = values / 100;
    SplittableRandom random = new SplittableRandom(1);
    Supplier<String> word = () -> Words.of(random.nextLong());
    Supplier<LocalDate> day = () -> LocalDate.of(2010, 1, 1).plusDays(random.nextInt(3000));
    Script script = new Script(boldyreva);
    for (int id = 0; id < unit; id++) {
      script.add("Add employee", id, word.get(), word.get(), day.get(), random.nextInt(2000, 9000));
      script.add(
          "Add material",
          id,
          word.get(),
          word.get(),
          random.nextInt(1, 50_000),
          random.nextInt(1000));
    }
    for (int id = 0; id < 4 * unit; id++) {
      script.add(
          "Add customer",
          id,
          word.get(),
          word.get(),
          Words.of(random.nextInt(100)),
          random.nextInt(10_000, 100_000));
    }
    for (int id = 0; id < 8 * unit; id++) {
      script.add(
          "Add order",
          id,
          random.nextInt(4 * unit),
          random.nextInt(unit),
          day.get(),
          random.nextInt(100, 1_000_000));
    }
    for (int id = 0; id < 6 * unit; id++) {
      script.add(
          "Add requirement",
          id,
          random.nextInt(8 * unit),
          random.nextInt(unit),
          random.nextInt(1, 100),
          day.get());
    }
    for (int round = 0; round <= ROUNDS; round++) {
      SELECTIONS.forEach(name -> script.add(name, unit, 2 * unit));
    }
    return script.play(context, PLAN);
  }

  static Figures measure(StudyContext context, int values) throws SQLException {
    BoldyrevaTables boldyreva = new BoldyrevaTables();
    List<Timed> timings = play(context, values, boldyreva);
    Comparison fill = Comparison.of(timings, step -> !SELECTIONS.contains(step));
    List<Timed> selects =
        timings.subList(
            timings.size() - context.targets().size() * ROUNDS * SELECTIONS.size(), timings.size());
    List<Timed> once = Timed.on(StudyContext.PLAIN, selects).subList(0, SELECTIONS.size());
    context.compareAnswers(once, Script.TARGETS);
    List<Timed> third = Timed.on(BoldyrevaTables.TARGET, selects);
    double decryptMillis = 0;
    List<Selection> selections = new ArrayList<>();
    for (Timed timed : once) {
      decryptMillis += boldyreva.decryptMillis(context, third.get(selections.size()), timed);
      selections.add(
          new Selection(
              timed.step(),
              timed.rows() * columns(context, timed.sql()),
              Comparison.of(selects, timed.step()::equals),
              DriverParts.explain(context, timed.sql()).driver()));
    }
    long plainBytes = 0;
    long cipollaBytes = 0;
    long boldyrevaBytes = 0;
    for (String table : TABLES) {
      plainBytes += Tables.bytes(context, StudyContext.PLAIN, table);
      cipollaBytes += Tables.bytes(context, StudyContext.CIPOLLA, table);
      boldyrevaBytes += Tables.bytes(context, BoldyrevaTables.TARGET, table);
    }
    return new Figures(
        5 * fill.rows(),
        selections.stream().mapToLong(Selection::values).sum(),
        ROUNDS,
        fill,
        Comparison.of(selects, SELECTIONS::contains),
        selections,
        plainBytes,
        cipollaBytes,
        (double) cipollaBytes / plainBytes,
        new BoldyrevaTables.Figures(
            boldyreva.encryptMillis(),
            Timed.totalMillis(
                Timed.on(BoldyrevaTables.TARGET, timings).stream()
                    .filter(timed -> !SELECTIONS.contains(timed.step()))
                    .toList()),
            Timed.totalMillis(third) / ROUNDS,
            decryptMillis,
            boldyrevaBytes));
  }

  private static int columns(StudyContext context, String sql) throws SQLException {
    try (Connection connection = context.connect(StudyContext.PLAIN);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      return rows.getMetaData().getColumnCount();
    }
  }
}

package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;

/**
 * Fills an empty database with the HR schema. The same size and seed give the same rows.
 *
 * <p>One employee in a hundred is a manager, and the others work in their manager's department.
 */
public final class HrData {
  /** Every department needs a manager. */
  private static final int FEWEST_EMPLOYEES = 100;

  /** The workload numbers the employees that it inserts from here on. */
  private static final int MOST_EMPLOYEES = 100_000_000;

  private static final int ROWS_PER_INSERT = 250;
  private static final LocalDate FIRST_HIRE = LocalDate.of(1998, 1, 1);

  private final Connection connection;
  private final int employees;
  private final int managers;
  private final SplittableRandom random;
  private long rows;

  private HrData(Connection connection, int employees, long seed) {
    this.connection = connection;
    this.employees = employees;
    this.managers = Math.max(HrNames.DEPARTMENTS.size(), employees / 100);
    this.random = new SplittableRandom(seed);
  }

  /**
   * Creates and fills the tables, in constant memory.
   *
   * @param progress told how many employees are done
   * @return the number of rows in all tables
   */
  public static long generate(
      Connection connection, int employees, long seed, LongConsumer progress) throws SQLException {
    checkSize(employees);
    HrData data = new HrData(connection, employees, seed);
    try (Statement statement = connection.createStatement()) {
      for (String sql : TextFiles.script("hr-schema.sql")) {
        statement.execute(sql);
      }
      data.organisation();
      data.people(progress);
      statement.execute("UPDATE departments SET manager_id = department_id / 10");
    }
    return data.rows;
  }

  public static void checkSize(int employees) {
    if (employees < FEWEST_EMPLOYEES || employees > MOST_EMPLOYEES) {
      throw new UsageException(
          "The number of employees must be from " + FEWEST_EMPLOYEES + " to " + MOST_EMPLOYEES);
    }
  }

  private void organisation() throws SQLException {
    List<HrNames.Place> places = HrNames.PLACES;
    insert(
        "regions", numbered(HrNames.REGIONS.size(), i -> List.of(i + 1, HrNames.REGIONS.get(i))));
    insert(
        "countries",
        places.stream()
            .map(p -> List.<Object>of(p.country(), p.countryName(), p.region() + 1))
            .distinct()
            .toList());
    insert("locations", numbered(places.size(), this::location));
    insert(
        "departments",
        numbered(
            HrNames.DEPARTMENTS.size(),
            i ->
                Arrays.asList(
                    department(i + 1),
                    HrNames.DEPARTMENTS.get(i),
                    null,
                    1000 + i % places.size())));
    insert(
        "jobs",
        HrNames.JOBS.stream()
            .map(j -> List.<Object>of(j.id(), j.title(), j.lowestSalary(), j.highestSalary()))
            .toList());
  }

  private List<Object> location(int index) {
    HrNames.Place place = HrNames.PLACES.get(index);
    String street = random.nextInt(1, 400) + " " + pick(HrNames.LAST_NAMES) + " Street";
    return List.of(
        1000 + index,
        street,
        Integer.toString(random.nextInt(10_000, 100_000)),
        place.city(),
        place.province(),
        place.country());
  }

  private void people(LongConsumer progress) throws SQLException {
    connection.setAutoCommit(false);
    for (int first = 1; first <= employees; first += ROWS_PER_INSERT) {
      int last = Math.min(employees, first + ROWS_PER_INSERT - 1);
      List<List<Object>> people = new ArrayList<>();
      List<List<Object>> history = new ArrayList<>();
      for (int id = first; id <= last; id++) {
        LocalDate hired = FIRST_HIRE.plusDays(random.nextInt(9500));
        people.add(employee(id, hired));
        if (random.nextInt(10) == 0) {
          history.add(
              List.of(
                  id,
                  hired,
                  hired.plusDays(random.nextInt(90, 700)),
                  pick(HrNames.JOBS).id(),
                  department(random.nextInt(1, managers + 1))));
        }
      }
      insert("employees", people);
      insert("job_history", history);
      if (last % (20 * ROWS_PER_INSERT) == 0) {
        connection.commit();
        progress.accept(last);
      }
    }
    connection.setAutoCommit(true);
  }

  /** Managers come first and report to the first, so that every link points at an earlier row. */
  private List<Object> employee(int id, LocalDate hired) {
    boolean manages = id <= managers;
    int manager = manages ? 1 : random.nextInt(1, managers + 1);
    HrNames.Job job = HrNames.JOBS.get(manages ? 0 : random.nextInt(1, HrNames.JOBS.size()));
    String firstName = pick(HrNames.FIRST_NAMES);
    String lastName = pick(HrNames.LAST_NAMES);
    return Arrays.asList(
        id,
        firstName,
        lastName,
        (firstName.charAt(0) + lastName).toUpperCase(Locale.ROOT) + id,
        "1."
            + random.nextInt(200, 1000)
            + "."
            + random.nextInt(100, 1000)
            + "."
            + random.nextInt(1000, 10_000),
        hired,
        job.id(),
        BigDecimal.valueOf(
            random.nextLong(job.lowestSalary() * 100L, job.highestSalary() * 100L), 2),
        job.id().startsWith("SA_") ? BigDecimal.valueOf(random.nextInt(5, 41), 2) : null,
        id == 1 ? null : manager,
        department(manages ? id : manager));
  }

  private static int department(int manager) {
    return 10 * (1 + (manager - 1) % HrNames.DEPARTMENTS.size());
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private static List<List<Object>> numbered(int count, IntFunction<List<Object>> row) {
    return IntStream.range(0, count).mapToObj(row).toList();
  }

  /** One statement for many rows, which is fast whatever the driver's batching options are. */
  private void insert(String table, List<List<Object>> values) throws SQLException {
    if (values.isEmpty()) {
      return;
    }
    String marks = "(" + String.join(", ", Collections.nCopies(values.get(0).size(), "?")) + ")";
    if (connection.getMetaData().getDatabaseProductName().equals("Oracle")) {
      insertBatch("INSERT INTO " + table + " VALUES " + marks, values);
      return;
    }
    String sql =
        "INSERT INTO "
            + table
            + " VALUES "
            + String.join(", ", Collections.nCopies(values.size(), marks));
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      int index = 1;
      for (List<Object> row : values) {
        for (Object value : row) {
          statement.setObject(index++, value);
        }
      }
      rows += statement.executeUpdate();
    }
  }

  /** Before 23ai, Oracle takes one row for each INSERT. */
  private void insertBatch(String sql, List<List<Object>> values) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (List<Object> row : values) {
        for (int i = 0; i < row.size(); i++) {
          statement.setObject(i + 1, row.get(i));
        }
        statement.addBatch();
      }
      rows += statement.executeBatch().length;
    }
  }
}

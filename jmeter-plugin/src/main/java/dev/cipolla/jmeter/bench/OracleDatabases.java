package dev.cipolla.jmeter.bench;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Format;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Schemas of new users with random names and passwords on someone's Oracle server. */
final class OracleDatabases implements Databases {
  private static final Pattern URL =
      Pattern.compile("jdbc:oracle:thin:([^/@]+)/(\"[^\"]*\"|[^@]+)(@.+)");
  private static final String RIGHTS =
      "CREATE SESSION, CREATE TABLE, CREATE VIEW, UNLIMITED TABLESPACE";

  private final Matcher login;
  private final List<String> users = new ArrayList<>();

  OracleDatabases(String url) {
    login = URL.matcher(url);
    if (!login.matches()) {
      throw new UsageException(
          "--db takes an Oracle URL with a login that may create users, such as 'jdbc:oracle:thin:sys as sysdba/PASSWORD@//localhost:1521/FREEPDB1'");
    }
  }

  @Override
  public String create(String name) throws SQLException {
    String user = "cipolla_" + ScratchResources.randomHex(4) + "_" + name.replaceAll("\\W", "_");
    String password = "P_" + ScratchResources.randomHex(12);
    administer("CREATE USER " + user + " IDENTIFIED BY " + password);
    users.add(user);
    administer("GRANT " + RIGHTS + " TO " + user);
    administer("GRANT EXECUTE ON SYS.DBMS_LOCK TO " + user);
    return "jdbc:oracle:thin:" + user + "/" + password + login.group(3);
  }

  @Override
  public long analyse(String url) throws SQLException {
    try (Connection owner = DriverManager.getConnection(url);
        Statement gather = owner.createStatement()) {
      gather.execute("BEGIN DBMS_STATS.GATHER_SCHEMA_STATS(USER); END;");
      return Long.parseLong(
          ScratchResources.ask(owner, "SELECT NVL(SUM(bytes), 0) FROM user_segments"));
    }
  }

  @Override
  public OptionalLong pid() {
    return OptionalLong.empty();
  }

  @Override
  public Optional<String> memoryWarning(long bytes) {
    return Optional.of(
        "The targets take "
            + Format.bytes(bytes)
            + " together. Unless Oracle's buffer cache is larger, the figures include disk reads.");
  }

  @Override
  public void close() {
    for (String user : users) {
      try {
        administer("DROP USER " + user + " CASCADE");
      } catch (SQLException e) {
        System.err.println(
            "cipolla: drop the user " + user + " by hand: " + RunFailure.describe(e));
      }
    }
  }

  /** The login goes apart from the URL, where ojdbc reads a role such as SYSDBA. */
  private void administer(String sql) throws SQLException {
    try (Connection admin =
            DriverManager.getConnection(
                "jdbc:oracle:thin:" + login.group(3), login.group(1), login.group(2));
        Statement command = admin.createStatement()) {
      command.execute(sql);
    }
  }
}

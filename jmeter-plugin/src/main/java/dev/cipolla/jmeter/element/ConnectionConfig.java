package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.workload.Login;
import java.util.List;
import java.util.Properties;
import org.apache.jmeter.testelement.ThreadListener;

/** A database to measure. Each thread gets its own connection before its first sample. */
public final class ConnectionConfig extends ContextElement implements ThreadListener {
  private static final long serialVersionUID = 1;

  public static final Setting TARGET =
      Setting.line(
          "target",
          "Target",
          "plain",
          "Its name in the results. The plan's first target is the baseline.");
  public static final Setting URL =
      Setting.line(
          "url",
          "JDBC URL",
          "",
          "jdbc:cipolla:… for an encrypted database. Blank leaves this target out.");
  static final Setting USER = Setting.line("user", "User", "", "Blank if it is in the URL.");
  static final Setting PASSWORD =
      Setting.of(
          Setting.Kind.SECRET,
          "password",
          "Password",
          "",
          "Saved in the plan as typed. Blank uses the URL's, or CIPOLLA_DB_PASSWORD.");
  static final Setting KEYSTORE =
      Setting.of(Setting.Kind.FILE, "keystore", "Keystore", "", "Blank uses CIPOLLA_KEYSTORE.");
  static final Setting KEYSTORE_PASSWORD =
      Setting.of(
          Setting.Kind.SECRET,
          "keystorePassword",
          "Keystore password",
          "",
          "Blank uses CIPOLLA_KEYSTORE_PASSWORD.");
  static final Setting SET_UP =
      Setting.line("setUpSql", "Set-up SQL", "", "Run once on each new connection.");
  static final Setting SERVER_PID =
      Setting.line(
          "serverPid",
          "Server process id",
          "",
          "For a local server's CPU time. A local MySQL is found without it.");

  @Override
  public List<Setting> settings() {
    return List.of(TARGET, URL, USER, PASSWORD, KEYSTORE, KEYSTORE_PASSWORD, SET_UP, SERVER_PID);
  }

  @Override
  void setUp(TestContext context) {
    if (!URL.text(this).isEmpty()) {
      context.add(target());
    }
  }

  /** Connects once, and says to what. The fields' functions must have been evaluated. */
  public String test() {
    if (URL.text(this).isEmpty()) {
      throw new UsageException("The URL is blank, so this target is left out");
    }
    Target target = target();
    try {
      return target.probe().product();
    } finally {
      target.close();
    }
  }

  private Target target() {
    String url = URL.text(this);
    Properties properties = new Properties();
    properties.setProperty("user", USER.text(this));
    properties.setProperty("password", PASSWORD.raw(this));
    if (PASSWORD.raw(this).isEmpty()) {
      properties.putAll(Login.of(url));
    }
    if (url.startsWith("jdbc:cipolla:")) {
      properties.setProperty("cipolla.keystore", KEYSTORE.text(this));
      properties.setProperty("cipolla.keystorePassword", KEYSTORE_PASSWORD.raw(this));
    }
    properties.values().removeIf(""::equals);
    int pid = SERVER_PID.text(this).isEmpty() ? 0 : SERVER_PID.whole(this, 1);
    return new Target(TARGET.text(this), url, properties, SET_UP.text(this), pid);
  }

  @Override
  public void threadStarted() {
    // A Cipolla thread group connects only to the targets that it measures.
    if (Worker.current() == null) {
      context().find(TARGET.text(this)).ifPresent(Target::session);
    }
  }

  @Override
  public void threadFinished() {
    context().find(TARGET.text(this)).ifPresent(Target::release);
  }
}

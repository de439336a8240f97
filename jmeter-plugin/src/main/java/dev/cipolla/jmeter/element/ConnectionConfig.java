package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.web.Site;
import dev.cipolla.jmeter.workload.Login;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import org.apache.jmeter.testelement.ThreadListener;
import org.apache.jmeter.util.JMeterUtils;

/**
 * A database to measure, or a web application on one. Each thread gets its own connection before
 * its first sample.
 */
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
          "jdbc:cipolla:… for an encrypted database. Without it or a base URL, this target is left out.");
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

  public static final Setting BASE_URL =
      Setting.line(
          "http",
          "Base URL",
          "",
          "Of a web application, for thread groups that have an HTTP Request.");
  public static final Setting APPLICATION_PID =
      Setting.line(
          "pid",
          "Application process id",
          "",
          "To count a local application's CPU time with its database's.");

  @Override
  public List<Setting> settings() {
    return List.of(
        TARGET,
        URL,
        USER,
        PASSWORD,
        KEYSTORE,
        KEYSTORE_PASSWORD,
        SET_UP,
        SERVER_PID,
        BASE_URL,
        APPLICATION_PID);
  }

  @Override
  void setUp(TestContext context) {
    if (!isLeftOut()) {
      context.add(target());
    }
  }

  /** Connects once, and says to what. The fields' functions must have been evaluated. */
  public String test() {
    if (isLeftOut()) {
      throw new UsageException("The URL is blank, so this target is left out");
    }
    Target target = target();
    try {
      List<String> reached = new ArrayList<>();
      if (target.hasDatabase()) {
        reached.add(target.probe().product());
      }
      if (!BASE_URL.text(this).isEmpty()) {
        reached.add("the application, which answers with status " + target.front().site().probe());
      }
      return String.join(", and to ", reached);
    } finally {
      target.close();
    }
  }

  private boolean isLeftOut() {
    return URL.text(this).isEmpty() && BASE_URL.text(this).isEmpty();
  }

  private int pid(Setting setting) {
    return setting.text(this).isEmpty() ? 0 : setting.whole(this, 1);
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
    for (String name :
        url.startsWith("jdbc:cipolla:") ? PlanProperties.KEY_SETTINGS : List.<String>of()) {
      Optional.ofNullable(JMeterUtils.getProperty(name))
          .ifPresent(value -> properties.setProperty(name, value));
    }
    Target.Front front =
        BASE_URL.text(this).isEmpty()
            ? null
            : new Target.Front(
                new Site(TARGET.text(this), BASE_URL.text(this)), pid(APPLICATION_PID));
    return new Target(
        TARGET.text(this), url, properties, SET_UP.text(this), pid(SERVER_PID), front);
  }

  @Override
  public void threadStarted() {
    // A Cipolla thread group connects only to the targets that it measures.
    if (Worker.current() == null) {
      context().find(TARGET.text(this)).filter(Target::hasDatabase).ifPresent(Target::session);
    }
  }

  @Override
  public void threadFinished() {
    context().find(TARGET.text(this)).ifPresent(Target::release);
  }
}

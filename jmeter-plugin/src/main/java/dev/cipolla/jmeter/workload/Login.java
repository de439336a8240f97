package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.RunFailure;
import java.util.Properties;

/** Takes a database's password from the environment, which JMeter does not log. */
public final class Login {
  public static final String VARIABLE = "CIPOLLA_DB_PASSWORD";

  private Login() {}

  /** The properties to connect with: the password, if one is set and the URL has none. */
  public static Properties of(String url) {
    Properties properties = new Properties();
    String password = System.getenv(VARIABLE);
    String database = url.replaceAll("(?i)cipolla\\.\\w+=[^&;]*", "");
    if (password != null && !password.isEmpty() && RunFailure.redact(database).equals(database)) {
      properties.setProperty("password", password);
    }
    return properties;
  }
}

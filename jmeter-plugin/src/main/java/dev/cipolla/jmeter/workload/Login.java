package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.RunFailure;
import java.util.Properties;

/** Takes a database's password from the environment, which JMeter does not log. */
public final class Login {
  public static final String VARIABLE = "CIPOLLA_DB_PASSWORD";

  private Login() {}

  /** The properties to connect with: the password, if one is set and the URL has none. */
  public static Properties of(String url) {
    // Connector/J would fail with a message that shows a part of the password.
    if (url.matches("(?s)jdbc:(cipolla:)?mysql:(?!.*permitMysqlScheme).*%(?!\\p{XDigit}{2}).*")) {
      throw new RunFailure(
          "The URL has a % that starts no escape. Write it as %25, or give the password in "
              + VARIABLE
              + ".");
    }
    Properties properties = new Properties();
    String password = System.getenv(VARIABLE);
    String database = url.replaceAll("(?i)cipolla\\.\\w+=[^&;]*", "");
    if (password != null && !password.isEmpty() && RunFailure.redact(database).equals(database)) {
      properties.setProperty("password", password);
    }
    return properties;
  }
}

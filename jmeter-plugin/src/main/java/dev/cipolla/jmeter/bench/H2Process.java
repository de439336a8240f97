package dev.cipolla.jmeter.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import org.h2.tools.Server;

/**
 * The H2 server's main class. It prints its port, creates a database for each URL on its input, and
 * ends with that input, so that it cannot outlive the process that started it.
 */
public final class H2Process {
  private H2Process() {}

  public static void main(String[] arguments) throws IOException, SQLException {
    // Ctrl-C reaches this process too, but its parent still has requests to finish.
    Runtime.getRuntime().addShutdownHook(new Thread(() -> new CompletableFuture<Void>().join()));
    try {
      System.out.println(
          Server.createTcpServer("-tcpPort", "0", "-baseDir", arguments[0]).start().getPort());
      BufferedReader requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
      for (String url = requests.readLine(); url != null; url = requests.readLine()) {
        DriverManager.getConnection(url + ";DB_CLOSE_DELAY=-1").close();
        System.out.println("created");
      }
    } catch (IOException | SQLException e) {
      System.err.println("H2: " + RunFailure.describe(e));
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }
}

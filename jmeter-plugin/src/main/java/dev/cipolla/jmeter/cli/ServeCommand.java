package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.bench.Interruption;
import dev.cipolla.jmeter.bench.PlanRunner;
import dev.cipolla.jmeter.web.Application;
import dev.cipolla.jmeter.workload.Workload;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Properties;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Serves a workload's queries as a web application. */
@Command(
    name = "serve",
    sortOptions = false,
    description = {
      "Serve each query of a workload as a form and at /queries/NAME?param=value, until Ctrl-C.",
      "A page shows the rows beside the SQL and cells that the server saw. Writes are committed.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  cipolla serve --db 'jdbc:mysql://localhost/shop?user=me' --workload shop.yaml --port 8080",
      "  curl -H 'Accept: application/json' 'http://localhost:8080/queries/log-in?email=a@b.c'"
    })
final class ServeCommand implements Callable<Integer> {
  @Option(
      names = "--db",
      required = true,
      paramLabel = "URL",
      description = "A plain or an encrypted database. An ordinary JDBC URL will do for both.")
  String url = "";

  @Option(names = "--workload", required = true, paramLabel = "FILE", description = "The queries.")
  Path file = Path.of("");

  @Option(
      names = "--port",
      paramLabel = "N",
      description = "Default: 8080. With 0, any that is free.")
  int port = 8080;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description =
          "Where to listen. Default: 127.0.0.1. There is no login, so whoever reaches it reads decrypted rows.")
  String host = "127.0.0.1";

  @Option(
      names = "--keystore",
      paramLabel = "FILE",
      description = "Default: CIPOLLA_KEYSTORE. Its password is in CIPOLLA_KEYSTORE_PASSWORD.")
  @Nullable Path keystore;

  @Option(
      names = "--connections",
      paramLabel = "N",
      description = "The size of the pool. Default: 32.")
  int connections = 32;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "The most rows on a page; more are only counted. Default: 10000.")
  int mostRows = 10_000;

  @Override
  public Integer call() {
    DataOptions.require(port >= 0 && port <= 0xFFFF, "--port must be from 0 to 65535");
    DataOptions.require(
        connections > 0 && mostRows > 0, "--connections and --max-rows must be more than 0");
    DataOptions.require(
        url.startsWith("jdbc:"),
        "--db takes a JDBC URL, such as jdbc:mysql://localhost:3306/shop?user=me");
    InetSocketAddress address = new InetSocketAddress(host, port);
    DataOptions.require(!address.isUnresolved(), "--host takes an address of this machine");
    PlanRunner.logNothing();
    Workload workload = Workload.read(file);
    Properties keys = new Properties();
    if (keystore != null) {
      keys.setProperty("cipolla.keystore", keystore.toString());
    }
    try (Application application =
            new Application(
                url,
                workload,
                new Application.Options(address, keys, connections, mostRows, null));
        Interruption interruption = new Interruption()) {
      if (!address.getAddress().isLoopbackAddress()) {
        System.err.println(
            "Warning: whoever reaches this address can read decrypted rows and run the writes, without a login or TLS.");
      }
      System.out.println(
          "Serving "
              + workload.queries().size()
              + (workload.queries().size() == 1 ? " query" : " queries")
              + " at "
              + application.url()
              + "/ until Ctrl-C.");
      interruption.await();
    }
    return CommandLine.ExitCode.OK;
  }
}

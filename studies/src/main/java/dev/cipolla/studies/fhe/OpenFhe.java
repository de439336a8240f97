package dev.cipolla.studies.fhe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.results.Json;
import dev.cipolla.jmeter.workload.TextFiles;
import dev.cipolla.studies.StudyContext;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * OpenFHE's bootstrapped gates, as two Python processes: a client with the secret key, and a server
 * that gets only public keys and ciphertexts.
 */
final class OpenFhe {
  private static final String SCRIPT = "gates.py";
  private static final String PROBE = "import openfhe; openfhe.DeserializeBinFHEBTKey";
  private static final String INSTALL =
      """
       Install it with:
        python3.10 -m venv openfhe && openfhe/bin/pip install openfhe==1.6.1.0.22.4 numpy
        cipolla study fhe --python openfhe/bin/python
      That build is for Python 3.10 on Linux x86-64. Other systems need another, of OpenFHE 1.6 or later.""";

  private final StudyContext context;
  private final Party client;
  private final Party server;
  private final Keys keys;

  /** Making them, and the size of what the server gets. */
  record Keys(double seconds, long bytes) {}

  /**
   * One evaluation.
   *
   * @param gateSeconds the server's time for the gates alone
   * @param seconds from encrypting to the decrypted answer
   */
  record Computed(
      boolean[] bits, double gateSeconds, double seconds, long bytesIn, long bytesOut) {}

  private record Reply(
      @Nullable Double progress, double seconds, long bytes, boolean @Nullable [] bits) {}

  OpenFhe(StudyContext context, String python, String parameters) {
    this.context = context;
    Path folder = context.newFolder();
    // The parties run in that folder. A link must stay one, or Python leaves its environment.
    String program =
        Path.of(python).getNameCount() > 1 ? Path.of(python).toAbsolutePath().toString() : python;
    requireOpenFhe(program);
    try (InputStream script = Objects.requireNonNull(OpenFhe.class.getResourceAsStream(SCRIPT))) {
      Files.copy(script, folder.resolve(SCRIPT));
      client = new Party(program, folder, "client");
      server = new Party(program, folder, "server");
    } catch (IOException e) {
      throw new RunFailure("Cannot start " + python, e);
    }
    context.progress("Making the keys");
    long start = System.nanoTime();
    long bytes = client.ask("", Map.of("do", "keys", "parameters", parameters)).bytes();
    keys = new Keys((System.nanoTime() - start) / 1e9, bytes);
    server.ask("", Map.of("do", "keys"));
  }

  Keys keys() {
    return keys;
  }

  /** The whole circuit takes one round trip. */
  Computed evaluate(String name, Circuit circuit, boolean[] inputs) {
    long start = System.nanoTime();
    Reply sent = client.ask(name, Map.of("do", "encrypt", "bits", inputs));
    Reply computed =
        server.ask(
            name,
            Map.of(
                "do",
                "evaluate",
                "inputs",
                inputs.length,
                "gates",
                circuit.gates(),
                "outputs",
                circuit.outputs()));
    Reply read = client.ask(name, Map.of("do", "decrypt", "count", circuit.outputs().length));
    double seconds = (System.nanoTime() - start) / 1e9 + context.roundTripMillis() / 1e3;
    return new Computed(
        Objects.requireNonNull(read.bits()),
        computed.seconds(),
        seconds,
        sent.bytes(),
        computed.bytes());
  }

  private static void requireOpenFhe(String python) {
    String reason;
    try {
      Process probe = new ProcessBuilder(python, "-c", PROBE).redirectErrorStream(true).start();
      reason = probe.inputReader(UTF_8).lines().reduce("it failed", (earlier, last) -> last);
      if (probe.onExit().join().exitValue() == 0) {
        return;
      }
    } catch (IOException e) {
      reason = "there is no such program";
    }
    throw new UsageException(
        "This study needs OpenFHE, which " + python + " cannot load (" + reason + ")." + INSTALL);
  }

  private final class Party {
    private final String role;
    private final Path log;
    private final Process process;

    Party(String python, Path folder, String role) throws IOException {
      this.role = role;
      this.log = folder.resolve(role + ".log");
      process =
          new ProcessBuilder(python, SCRIPT, role)
              .directory(folder.toFile())
              .redirectError(log.toFile())
              .start();
      context.finallyDo(() -> process.destroyForcibly().onExit().join());
    }

    Reply ask(String step, Map<String, Object> request) {
      return context
          .interruption()
          .during(
              process::destroy,
              () -> {
                try {
                  Writer requests = process.outputWriter(UTF_8);
                  requests.write(Json.write(request).replace("\n", "") + "\n");
                  requests.flush();
                  return reply(step);
                } catch (IOException e) {
                  context.interruption().check();
                  throw new RunFailure(
                      "OpenFHE's "
                          + role
                          + " ended with code "
                          + process.destroyForcibly().onExit().join().exitValue()
                          + ". The study needs about 3 GB of memory and 1 GB of temporary files. "
                          + TextFiles.read(log).lines().reduce("", (earlier, last) -> last));
                }
              });
    }

    private Reply reply(String step) throws IOException {
      BufferedReader replies = process.inputReader(UTF_8);
      for (String line = replies.readLine(); line != null; line = replies.readLine()) {
        Reply reply = Json.parse(line, Reply.class);
        if (reply.progress() == null) {
          return reply;
        }
        context.progress(step + ": " + Format.percent(reply.progress()) + " of the gates");
      }
      throw new EOFException();
    }
  }
}

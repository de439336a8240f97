package dev.cipolla.oracle;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Runs the command line in this JVM. */
final class Commands {
  private Commands() {}

  /** Gives what a command prints, and asserts that it ends with this code. */
  static String run(Path keystore, int code, String... arguments) {
    StringWriter text = new StringWriter();
    String[] all =
        Stream.concat(Stream.of(arguments), Stream.of("--keystore", keystore.toString()))
            .toArray(String[]::new);
    System.setProperty("cipolla.keystorePassword", OracleSuite.PASSWORD);
    try {
      int actual = dev.cipolla.cli.Main.run(new PrintWriter(text), new PrintWriter(text), all);
      assertThat(actual).as(text.toString()).isEqualTo(code);
      return text.toString();
    } finally {
      System.clearProperty("cipolla.keystorePassword");
    }
  }
}

package dev.cipolla.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** A command's two streams: results go to the first, progress and warnings to the second. */
abstract class Printing {
  @Spec @Nullable CommandSpec spec;

  PrintWriter out() {
    return requireNonNull(spec).commandLine().getOut();
  }

  PrintWriter err() {
    return requireNonNull(spec).commandLine().getErr();
  }

  ParameterException badArguments(String message) {
    return new ParameterException(requireNonNull(spec).commandLine(), message);
  }
}

package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.jexl3.JexlBuilder;
import org.apache.commons.jexl3.JexlEngine;
import org.apache.commons.jexl3.JexlException;
import org.apache.commons.jexl3.JexlFeatures;
import org.apache.commons.jexl3.JexlScript;
import org.apache.commons.jexl3.introspection.JexlSandbox;
import org.jspecify.annotations.Nullable;

/**
 * What an application would compute between two statements: an expression over parameters, in
 * JMeter's JEXL, without its method calls, loops and assignments.
 */
final class Formula {
  private static final Pattern TOKEN =
      Pattern.compile("'[^']*+'|\"[^\"]*+\"|:([\\p{L}_][\\p{L}\\d_]*(?:\\.[\\p{L}\\d_]+)?)");
  private static final JexlEngine ENGINE =
      new JexlBuilder()
          .features(
              new JexlFeatures()
                  .methodCall(false)
                  .newInstance(false)
                  .loops(false)
                  .lambda(false)
                  .sideEffect(false)
                  .pragma(false)
                  .annotation(false))
          .sandbox(sandbox())
          .namespaces(Collections.singletonMap(null, new FormulaFunctions()))
          .strict(true)
          .silent(false)
          .create();

  private final String text;
  private final List<Reference> references = new ArrayList<>();
  private final JexlScript script;

  Formula(String text) {
    this.text = text;
    String source =
        TOKEN
            .matcher(text)
            .replaceAll(
                token -> {
                  if (token.group(1) == null) {
                    return Matcher.quoteReplacement(token.group());
                  }
                  references.add(Reference.parse(token.group(1)));
                  return " _" + (references.size() - 1);
                });
    try {
      script =
          ENGINE.createScript(
              source,
              IntStream.range(0, references.size()).mapToObj(i -> "_" + i).toArray(String[]::new));
    } catch (JexlException e) {
      throw new UsageException(
          "cannot read the formula " + text + "; write it like :qty * 2 or :a.kind == 'x' ? 1 : 0");
    }
    if (!script.getVariables().isEmpty()) {
      throw new UsageException(
          "in the formula " + text + ", write parameters as :name and text in quotes");
    }
  }

  private static JexlSandbox sandbox() {
    JexlSandbox sandbox = new JexlSandbox(false);
    sandbox.allow(FormulaFunctions.class.getName());
    return sandbox;
  }

  List<Reference> references() {
    return references;
  }

  @Nullable Object value(Draw draw) {
    try {
      return script.execute(null, references.stream().map(draw::get).toArray());
    } catch (JexlException e) {
      // The library's message may hold values.
      throw new UsageException(
          "The formula " + text + " met NULL, a value of another type or an unknown function");
    }
  }

  boolean holds(Draw draw) {
    if (value(draw) instanceof Boolean truth) {
      return truth;
    }
    throw new UsageException("The condition " + text + " is neither true nor false");
  }

  long count(Draw draw) {
    if (value(draw) instanceof Number number) {
      return number.longValue();
    }
    throw new UsageException("The number of repeats, " + text + ", is no number");
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Formula formula && text.equals(formula.text);
  }

  @Override
  public int hashCode() {
    return text.hashCode();
  }
}

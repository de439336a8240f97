package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.element.PlanProperties;
import dev.cipolla.jmeter.method.UsageException;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Keeps passwords off JMeter's command line, every property of which it writes into its log. */
final class JMeterArguments {
  private static final Pattern OPTION =
      Pattern.compile("(?s)(-[JDG]|--(?:jmeter|system|global)property)=?(.*)");

  private JMeterArguments() {}

  /** Moves such properties to the system's, where a plan finds them too and nothing logs them. */
  static String[] withoutSecrets(List<String> arguments, Properties system) {
    List<String> kept = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      Matcher option = OPTION.matcher(arguments.get(i));
      boolean apart = option.matches() && option.group(2).isEmpty() && i + 1 < arguments.size();
      String assignment = apart ? arguments.get(i + 1) : option.matches() ? option.group(2) : "";
      if (PlanProperties.isSecret(assignment)) {
        String[] parts = assignment.split("=", 2);
        if (option.group(1).matches("-G|--global.*")) {
          throw new UsageException(
              "JMeter would write the password in "
                  + parts[0]
                  + " into its log. Give each engine CIPOLLA_DB_PASSWORD and CIPOLLA_KEYSTORE_PASSWORD, or a file for -q.");
        }
        system.setProperty(parts[0], parts[1]);
        i += apart ? 1 : 0;
      } else {
        kept.add(arguments.get(i));
      }
    }
    // The listener looks there for what JMeter has logged.
    system.setProperty("sun.java.command", String.join(" ", kept));
    return kept.toArray(String[]::new);
  }
}

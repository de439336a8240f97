package dev.cipolla.error;

/** The driver's log, {@code dev.cipolla}. No message may hold a protected value. */
public final class Log {
  public static final String NAME = "dev.cipolla";

  private Log() {}

  public static void info(String message) {
    System.getLogger(NAME).log(System.Logger.Level.INFO, oneLine(message));
  }

  public static void warn(String message) {
    System.getLogger(NAME).log(System.Logger.Level.WARNING, oneLine(message));
  }

  /** A quoted name with a line break must not start an entry of its own. */
  private static String oneLine(String message) {
    return message.replaceAll("\\R|\\p{Cntrl}", " ");
  }
}

package dev.cipolla.jmeter.method;

/** The measurement cannot go on. Its message is shown without a stack trace. */
public final class RunFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RunFailure(String message) {
    super(message);
  }

  public RunFailure(String what, Throwable cause) {
    super(what + ": " + describe(cause), cause);
  }

  /** The exception's message, with any password of a JDBC URL taken out. */
  public static String describe(Throwable problem) {
    String message = problem.getMessage();
    boolean saysTooLittle = message == null || problem instanceof java.nio.file.FileSystemException;
    return redact(saysTooLittle ? problem.toString() : String.valueOf(message));
  }

  /** Hides the passwords that a JDBC URL can hold. */
  public static String redact(String text) {
    return text.replaceAll("(?i)((?:password\\d?|pwd|secret|token)=)[^&;\\s]*", "$1***")
        .replaceAll("(//[^/:@\\s]+:)[^@\\s]+@", "$1***@")
        .replaceAll("(:(?:thin|oci):[^/@\\s]+/)[^@\\s]+@", "$1***@");
  }
}

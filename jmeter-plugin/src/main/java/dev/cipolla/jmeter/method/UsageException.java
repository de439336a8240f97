package dev.cipolla.jmeter.method;

/** A mistake in what the user gave. Its message is shown without a stack trace. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }
}

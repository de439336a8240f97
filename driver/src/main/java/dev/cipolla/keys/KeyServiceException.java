package dev.cipolla.keys;

import dev.cipolla.error.Errors;
import java.security.GeneralSecurityException;
import java.sql.SQLException;

/**
 * A key service was not able or willing to answer. Any other failure of a master key means that it
 * is the wrong one.
 */
public final class KeyServiceException extends GeneralSecurityException {
  private static final long serialVersionUID = 1;

  private final boolean denied;
  private final String remedy;

  private KeyServiceException(boolean denied, String problem, String remedy) {
    super(problem);
    this.denied = denied;
    this.remedy = remedy;
  }

  /** The service cannot be reached, or cannot work for now. */
  public static KeyServiceException down(String problem) {
    return new KeyServiceException(
        false, problem, "Check the key service and its address, or use another master key.");
  }

  /** The service rejects the credentials, or will not let them use this key. */
  public static KeyServiceException denied(String problem, String remedy) {
    return new KeyServiceException(true, problem, remedy);
  }

  boolean isDenial() {
    return denied;
  }

  SQLException about(String key) {
    SQLException error =
        denied
            ? Errors.denied(key + " may not be used: " + getMessage(), remedy)
            : Errors.setup(key + " is not available: " + getMessage(), remedy);
    error.initCause(this);
    return error;
  }
}

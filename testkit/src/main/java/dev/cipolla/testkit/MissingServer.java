package dev.cipolla.testkit;

import java.util.Optional;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/**
 * Skips the tests whose server is not to be had, or fails them if {@code CIPOLLA_TEST_ALL_SERVERS}
 * is set. JUnit runs the teardown of a set-up that was skipped half way, so as an extension this
 * excuses that teardown from finding nothing to close.
 */
public final class MissingServer implements LifecycleMethodExecutionExceptionHandler {
  private static final class Skipped extends TestAbortedException {
    private static final long serialVersionUID = 1;

    Skipped(String remedy) {
      super(remedy);
    }
  }

  static <T> T require(Optional<T> server, String remedy) {
    return server.orElseThrow(
        () ->
            System.getenv("CIPOLLA_TEST_ALL_SERVERS") != null
                ? new IllegalStateException(remedy)
                : new Skipped(remedy));
  }

  @Override
  public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable error)
      throws Throwable {
    boolean skipped = context.getExecutionException().filter(Skipped.class::isInstance).isPresent();
    if (!skipped || !(error instanceof NullPointerException)) {
      throw error;
    }
  }

  @Override
  public void handleAfterAllMethodExecutionException(ExtensionContext context, Throwable error)
      throws Throwable {
    handleAfterEachMethodExecutionException(context, error);
  }
}

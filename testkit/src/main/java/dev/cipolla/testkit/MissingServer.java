package dev.cipolla.testkit;

import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ConditionEvaluationResult;
import org.junit.jupiter.api.extension.ExecutionCondition;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.LifecycleMethodExecutionExceptionHandler;
import org.opentest4j.TestAbortedException;

/**
 * Skips the tests whose server is not to be had, or fails them if {@code CIPOLLA_TEST_ALL_SERVERS}
 * is set. JUnit runs the teardown of a set-up that was skipped half way, so as an extension this
 * excuses that teardown from finding nothing to close.
 */
public final class MissingServer
    implements LifecycleMethodExecutionExceptionHandler, ExecutionCondition {
  private static final ExtensionContext.Namespace REASONS =
      ExtensionContext.Namespace.create(MissingServer.class);

  private static final class Skipped extends TestAbortedException {
    private static final long serialVersionUID = 1;

    Skipped(String remedy) {
      super(remedy);
    }
  }

  /** What was found, which may be any program that tests need. */
  public static <T> T require(Optional<T> server, String remedy) {
    return server.orElseThrow(
        () ->
            System.getenv("CIPOLLA_TEST_ALL_SERVERS") != null
                ? new IllegalStateException(remedy)
                : new Skipped(remedy));
  }

  /**
   * A class that is aborted as a whole leaves no trace in the reports, so its tests are skipped.
   */
  @Override
  public void handleBeforeAllMethodExecutionException(ExtensionContext context, Throwable error)
      throws Throwable {
    if (error instanceof Skipped) {
      context.getStore(REASONS).put(Skipped.class, error.getMessage());
    } else if (reason(context) == null) {
      throw error;
    }
  }

  @Override
  public ConditionEvaluationResult evaluateExecutionCondition(ExtensionContext context) {
    String reason = reason(context);
    return reason == null
        ? ConditionEvaluationResult.enabled("No server is missing")
        : ConditionEvaluationResult.disabled(reason);
  }

  @Override
  public void handleAfterEachMethodExecutionException(ExtensionContext context, Throwable error)
      throws Throwable {
    boolean skipped =
        reason(context) != null
            || context.getExecutionException().filter(Skipped.class::isInstance).isPresent();
    if (!skipped) {
      throw error;
    }
  }

  @Override
  public void handleAfterAllMethodExecutionException(ExtensionContext context, Throwable error)
      throws Throwable {
    handleAfterEachMethodExecutionException(context, error);
  }

  private static @Nullable String reason(ExtensionContext context) {
    return context.getStore(REASONS).get(Skipped.class, String.class);
  }
}

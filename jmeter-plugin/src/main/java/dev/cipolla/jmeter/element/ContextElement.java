package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.UsageException;
import java.util.Objects;
import org.apache.jmeter.config.ConfigElement;
import org.apache.jmeter.engine.util.NoThreadClone;
import org.apache.jmeter.testelement.AbstractTestElement;
import org.apache.jmeter.testelement.TestStateListener;
import org.jspecify.annotations.Nullable;

/** A configuration element that adds to the test's {@link TestContext}, shared by all threads. */
abstract class ContextElement extends AbstractTestElement
    implements Configured, ConfigElement, TestStateListener, NoThreadClone {
  private static final long serialVersionUID = 1;

  private transient volatile @Nullable TestContext context;

  abstract void setUp(TestContext into);

  /** Kept, because JMeter clears a thread's variables before it says that the thread has ended. */
  TestContext context() {
    return Objects.requireNonNull(context);
  }

  @Override
  public void testStarted() {
    context = TestContext.current();
    try {
      setUp(context());
    } catch (UsageException e) {
      // An exception here would end the engine without telling any listener.
      context().refuse(e);
    }
  }

  @Override
  public void testStarted(String host) {
    testStarted();
  }

  @Override
  public void testEnded() {
    context().close();
  }

  @Override
  public void testEnded(String host) {
    testEnded();
  }

  @Override
  public void addConfigElement(ConfigElement other) {}

  @Override
  public boolean expectsModification() {
    return false;
  }
}

package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.UsageException;
import java.util.Objects;
import org.apache.jmeter.config.ConfigElement;
import org.apache.jmeter.engine.util.NoThreadClone;
import org.apache.jmeter.testelement.AbstractTestElement;
import org.apache.jmeter.testelement.TestStateListener;
import org.jspecify.annotations.Nullable;

/** A configuration element that adds to the test's {@link Stage}, shared by all threads. */
abstract class StageElement extends AbstractTestElement
    implements Configured, ConfigElement, TestStateListener, NoThreadClone {
  private static final long serialVersionUID = 1;

  private transient volatile @Nullable Stage stage;

  abstract void setUp(Stage into);

  /** Kept, because JMeter clears a thread's variables before it says that the thread has ended. */
  Stage stage() {
    return Objects.requireNonNull(stage);
  }

  @Override
  public void testStarted() {
    stage = Stage.current();
    try {
      setUp(stage());
    } catch (UsageException e) {
      // An exception here would end the engine without telling any listener.
      stage().refuse(e);
    }
  }

  @Override
  public void testStarted(String host) {
    testStarted();
  }

  @Override
  public void testEnded() {
    stage().close();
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

package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import dev.cipolla.jmeter.element.ConnectionConfig;
import dev.cipolla.jmeter.method.RunFailure;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import javax.swing.JButton;
import javax.swing.JTextArea;
import org.apache.jmeter.gui.util.MenuFactory;
import org.apache.jmeter.testelement.TestElement;

/** The panel of a {@link ConnectionConfig}. */
public final class ConnectionGui extends ElementGui {
  private static final long serialVersionUID = 1;

  private final JButton test = new JButton("Test connection");
  private final JTextArea outcome = note();

  public ConnectionGui() {
    test.addActionListener(event -> test());
    form().add(test, "skip, growx 0, wrap");
    form().add(outcome, "skip, wmin 100, gaptop 6");
  }

  /** Not on Swing's thread, because a server may take long to answer. */
  private void test() {
    ConnectionConfig element = form().evaluatedInto(new ConnectionConfig());
    test.setEnabled(false);
    outcome.setText("Connecting…");
    CompletableFuture.supplyAsync(element::test)
        .whenCompleteAsync(
            (product, failure) -> {
              outcome.setText(
                  failure == null
                      ? "Connected to " + product
                      : RunFailure.describe(
                          Objects.requireNonNullElse(failure.getCause(), failure)));
              test.setEnabled(true);
            },
            javax.swing.SwingUtilities::invokeLater);
  }

  @Override
  public void configure(TestElement element) {
    super.configure(element);
    outcome.setText("");
  }

  @Override
  public String getStaticLabel() {
    return "Cipolla Connection";
  }

  @Override
  public Configured makeTestElement() {
    return new ConnectionConfig();
  }

  @Override
  public Collection<String> getMenuCategories() {
    return List.of(MenuFactory.CONFIG_ELEMENTS);
  }
}

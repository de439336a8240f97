package dev.cipolla.jmeter.element;

import java.util.List;
import org.apache.jmeter.testelement.TestElement;

/** An element whose panel is made from its settings. */
public interface Configured extends TestElement {
  List<Setting> settings();
}

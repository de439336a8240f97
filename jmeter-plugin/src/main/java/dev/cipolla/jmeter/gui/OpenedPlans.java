package dev.cipolla.jmeter.gui;

import dev.cipolla.jmeter.element.Configured;
import java.awt.event.ActionEvent;
import org.apache.jmeter.gui.GuiPackage;
import org.apache.jmeter.gui.JMeterGUIComponent;
import org.apache.jmeter.gui.action.ActionNames;
import org.apache.jmeter.gui.action.ActionRouter;
import org.apache.jmeter.gui.action.CheckDirty;
import org.apache.jmeter.gui.tree.JMeterTreeModel;
import org.apache.jmeter.gui.tree.JMeterTreeNode;
import org.apache.jmeter.testelement.TestElement;

/**
 * Keeps JMeter from asking to save a plan with our elements that was only looked at.
 *
 * <p>JMeter 5.6.3 finds edits by comparing each element with a copy from the time of opening. It
 * takes no copy of the Test Plan element itself. And its tree gives each element enabled=true,
 * which the element's panel removes again. Neither depends on what the file says.
 */
final class OpenedPlans {
  private OpenedPlans() {}

  static void watch() {
    ActionRouter.getInstance().addPostActionListener(CheckDirty.class, OpenedPlans::afterAction);
  }

  private static void afterAction(ActionEvent event) {
    GuiPackage gui = GuiPackage.getInstance();
    if (gui == null || !event.getActionCommand().equals(ActionNames.SUB_TREE_LOADED)) {
      return;
    }
    JMeterTreeModel plan = gui.getTreeModel();
    if (!plan.getNodesOfType(Configured.class).isEmpty()) {
      gui.updateCurrentNode();
      // Every other element has been through its panel, which drops values that are the default.
      TestElement top = ((JMeterTreeNode) plan.getChild(plan.getRoot(), 0)).getTestElement();
      JMeterGUIComponent panel = gui.getGui(top);
      panel.configure(top);
      panel.modifyTestElement(top);

      plan.getNodesOfType(TestElement.class).stream()
          .filter(JMeterTreeNode::isEnabled)
          .forEach(node -> node.getTestElement().removeProperty(TestElement.ENABLED));
      // This action has JMeter copy every element anew.
      ActionRouter.getInstance()
          .doActionNow(new ActionEvent(plan, event.getID(), ActionNames.ADD_ALL));
      gui.updateCurrentGui();
    }
  }
}

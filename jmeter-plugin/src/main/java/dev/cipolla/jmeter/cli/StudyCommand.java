package dev.cipolla.jmeter.cli;

import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.jmeter.study.layouts.LayoutsStudy;
import dev.cipolla.jmeter.study.order.OrderStudy;
import dev.cipolla.jmeter.study.paillier.PaillierStudy;
import dev.cipolla.jmeter.study.tde.TdeStudy;
import picocli.CommandLine.Command;

/** Reruns one of four published experiments. */
@Command(
    name = "study",
    synopsisSubcommandLabel = "NAME",
    description = {
      "Rerun a published experiment on this machine, and write report.html and results.json.",
      ""
    },
    subcommands = {LayoutsStudy.class, TdeStudy.class, PaillierStudy.class, OrderStudy.class},
    commandListHeading = "%nStudies:%n",
    footer = {"", "Example:", "  cipolla study layouts --db 'jdbc:mysql://localhost/?user=root'"})
final class StudyCommand implements Runnable {
  @Override
  public void run() {
    throw new UsageException("Name a study: layouts, tde, paillier or order");
  }
}

package dev.cipolla.studies.cli;

import dev.cipolla.jmeter.cli.Main;
import dev.cipolla.jmeter.method.UsageException;
import dev.cipolla.studies.fhe.FheStudy;
import dev.cipolla.studies.layouts.LayoutsStudy;
import dev.cipolla.studies.order.OrderStudy;
import dev.cipolla.studies.paillier.PaillierStudy;
import dev.cipolla.studies.pope.PopeStudy;
import dev.cipolla.studies.tde.TdeStudy;
import picocli.CommandLine.Command;

/** Reruns one of the published experiments. */
@Command(
    name = "study",
    synopsisSubcommandLabel = "NAME",
    description = {
      "Rerun a published experiment on this machine, and write report.html and results.json.",
      ""
    },
    subcommands = {
      LayoutsStudy.class,
      TdeStudy.class,
      PaillierStudy.class,
      OrderStudy.class,
      PopeStudy.class,
      FheStudy.class
    },
    commandListHeading = "%nStudies:%n",
    footer = {"", "Example:", "  cipolla study layouts --db 'jdbc:mysql://localhost/?user=root'"})
public final class StudyCommand implements Runnable {
  /** Takes the launcher's arguments, of which the first is "study". */
  public static void main(String[] arguments) {
    System.exit(Main.run(new StudyCommand(), arguments));
  }

  @Override
  public void run() {
    throw new UsageException("Name a study: layouts, tde, paillier, order, pope or fhe");
  }
}

package dev.cipolla.jmeter.report;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.report.Table.Entry;
import dev.cipolla.jmeter.results.Figures;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.results.TargetResults;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The answer that a report opens with: what this workload costs on each compared target. */
final class Headline {
  private final Results results;

  Headline(Results results) {
    this.results = results;
  }

  List<Page.Card> cards(String name, TargetResults target) {
    List<Page.Card> cards = new ArrayList<>();
    String whole =
        target.mixes().isEmpty() && target.queries().size() == 1
            ? target.queries().keySet().iterator().next()
            : "mix";
    Figures figures = target.closedLoops().get(whole);
    if (figures != null && figures.share() != null) {
      cards.add(
          new Page.Card(
              name + ": speed",
              Entry.of(figures.share(), Format::percent).plain(),
              "of "
                  + results.baseline()
                  + "'s throughput, for "
                  + (target.mixes().isEmpty() ? whole : "the weighted mix")));
      Estimate added = figures.addedLatency();
      if (added != null) {
        double mean = figures.latency().mean().value();
        cards.add(
            new Page.Card(
                name + ": added latency",
                (added.value() > 0 ? "+" : "") + Entry.of(added, Format::millis).plain() + " ms",
                "in the mean, from "
                    + Format.number(mean - added.value())
                    + " ms, with "
                    + figures.threads()
                    + (figures.threads() == 1 ? " thread" : " threads")));
      }
    } else {
      spread(name, target).ifPresent(cards::add);
    }
    TargetResults.SetUp setUp = target.setUp();
    if (setUp != null && setUp.encryptSeconds() != null) {
      cards.add(
          new Page.Card(
              name + ": storage",
              SetUpTables.storageFactor(results, setUp),
              "the space of " + results.baseline() + "; " + Format.bytes(setUp.storageBytes())));
      cards.add(
          new Page.Card(
              name + ": time to encrypt",
              Format.duration(setUp.encryptSeconds()),
              "for " + Format.count(setUp.rows()) + " rows"));
    }
    return cards;
  }

  /** The cards of all targets, a line each. */
  String text() {
    StringBuilder text = new StringBuilder();
    results
        .compared()
        .forEach(
            (name, target) ->
                cards(name, target)
                    .forEach(
                        card ->
                            text.append(card.label())
                                .append(' ')
                                .append(card.figure())
                                .append(' ')
                                .append(card.note())
                                .append('\n')));
    return text.isEmpty() ? "" : text + "\n";
  }

  /** Without a mix there is no one figure for the workload. */
  private Optional<Page.Card> spread(String name, TargetResults target) {
    DoubleSummaryStatistics shares =
        target.queries().values().stream()
            .map(Figures::share)
            .filter(Objects::nonNull)
            .mapToDouble(Estimate::value)
            .summaryStatistics();
    return shares.getCount() == 0
        ? Optional.empty()
        : Optional.of(
            new Page.Card(
                name + ": speed",
                Format.percent(shares.getMin()) + " to " + Format.percent(shares.getMax()),
                "of "
                    + results.baseline()
                    + "'s throughput, over "
                    + shares.getCount()
                    + " queries; no mix was measured"));
  }
}

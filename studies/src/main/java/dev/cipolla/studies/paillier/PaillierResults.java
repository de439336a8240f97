package dev.cipolla.studies.paillier;

import dev.cipolla.jmeter.method.Estimate;
import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.LineChart;
import dev.cipolla.jmeter.report.Page;
import dev.cipolla.jmeter.report.Palette;
import dev.cipolla.jmeter.report.Table;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyReport;
import java.util.List;

/** The figures of the Paillier study, and their report. */
record PaillierResults(int threads, List<Key> keys, Default cipolla) implements Study.Outcome {
  /** Each step keeps the optimisations of those before it; the first noise table is theirs. */
  record Key(
      int scheme,
      int bits,
      List<Step> steps,
      List<NoiseTable> noiseTables,
      Estimate decryptionsPerSecond) {}

  record Step(String name, Estimate perSecond, Strength security) {}

  /** The set-up includes the tables of powers. Both figures are with all threads. */
  record NoiseTable(
      int tableBits, int factors, double setUpSeconds, Estimate perSecond, Strength security) {}

  /** The only variant that the driver has. */
  record Default(
      int bits,
      double setUpSeconds,
      Estimate perSecond,
      Estimate parallelPerSecond,
      Estimate decryptionsPerSecond,
      Strength security) {
    static final int ALPHA_BITS = 256;
  }

  @Override
  public void describe(StudyReport report) {
    List<Key> third = scheme(3);
    Key longest = third.get(third.size() - 1);
    NoiseTable fastest = longest.noiseTables.get(0);
    report.open(
        List.of(
            card("Cipolla", cipolla.bits, cipolla.parallelPerSecond, cipolla.security),
            card("With a noise table", longest.bits, fastest.perSecond, fastest.security),
            new Page.Card(
                "Naive scheme 3",
                Format.number(longest.steps.get(0).perSecond.value()) + "/s",
                longest.bits + "-bit key, one thread")),
        "Jost, Lam, Maximov and Smeets, “Encryption Performance Improvements of the Paillier Cryptosystem” (C++ with GMP, Intel i7-4600U).");
    report
        .page()
        .section(
            "Naive and optimised",
            "Every variant was checked to decrypt and to add correctly. Only the row named Cipolla can be used for real data: the others are not in the driver.");
    report.headline(overview(third));
    report
        .page()
        .section(
            "Each optimisation in turn",
            "Each row adds one optimisation to those above it. Noise made ahead is the rate of one thread within a burst; making that noise is not timed."
                + " Decryption is the textbook one, modulo n².")
        .charts(List.of(chart(3), chart(1)), 2);
    report.headline(steps(3));
    report
        .page()
        .table(steps(1))
        .section(
            "Noise tables",
            "Scheme 3 with " + threads + " threads. Set-up includes the tables of powers.")
        .table(noiseTables(third))
        .section(
            "Security levels",
            "A level is an upper bound: the least of three. Factoring the modulus gives 80, 112 and 128 bits at 1024, 2048 and 3072 bits."
                + " In scheme 3, finding either prime α takes the square root of its size and factors the modulus, so the paper's 160-bit primes give 80 bits"
                + " and Cipolla's 256-bit primes 128. A noise table gives at most the number of ways to draw its factors, as the paper counts them;"
                + " someone who has the table and a candidate message needs only about half as many bits, by meeting in the middle.");
  }

  private List<Key> scheme(int scheme) {
    return keys.stream().filter(key -> key.scheme == scheme).toList();
  }

  private Page.Card card(String label, int bits, Estimate rate, Strength security) {
    return new Page.Card(
        label,
        Format.number(rate.value()) + "/s",
        bits + "-bit key, " + threads + " threads, " + security.bits() + "-bit security");
  }

  private Table overview(List<Key> third) {
    Table table =
        Table.of(
            "Encryptions per second (the paper's Table 5)",
            "Variant",
            "Key bits",
            "Threads",
            "Security bits",
            "Here",
            "Paper");
    for (Key key : third) {
      Step naive = key.steps.get(0);
      table.row(
          "Naive scheme 3",
          key.bits,
          1,
          naive.security.bits(),
          rate(naive.perSecond),
          StudyReport.quoted(Published.NAIVE.get(key.bits), Format::number));
    }
    for (Key key : third) {
      NoiseTable best = key.noiseTables.get(0);
      table.row(
          "Optimised, " + label(best),
          key.bits,
          threads,
          best.security.bits(),
          rate(best.perSecond),
          StudyReport.quoted(
              Published.perSecond(key.bits, best.tableBits, best.factors), Format::number));
    }
    table.row(
        "Cipolla", cipolla.bits, 1, cipolla.security.bits(), rate(cipolla.perSecond), Format.NONE);
    table.row(
        "Cipolla",
        cipolla.bits,
        threads,
        cipolla.security.bits(),
        rate(cipolla.parallelPerSecond),
        Format.NONE);
    return table;
  }

  private Table steps(int scheme) {
    List<Key> measured = scheme(scheme);
    Key first = measured.get(0);
    Table table =
        Table.of(
            "Scheme "
                + scheme
                + ": operations per second; the noise table is "
                + label(first.noiseTables.get(0)),
            "Optimisation");
    measured.forEach(key -> table.header().addAll(List.of(key.bits + "-bit key", "Security")));
    for (int i = 0; i < first.steps.size(); i++) {
      List<Table.Entry> row = table.row((i == 0 ? "" : "+ ") + first.steps.get(i).name);
      for (Key key : measured) {
        Step step = key.steps.get(i);
        row.addAll(
            List.of(rate(step.perSecond), Table.Entry.of(Integer.toString(step.security.bits()))));
      }
    }
    List<Table.Entry> decryption = table.row("decryption");
    measured.forEach(
        key -> decryption.addAll(List.of(rate(key.decryptionsPerSecond), Table.Entry.of(""))));
    return table;
  }

  private Table noiseTables(List<Key> third) {
    Table table =
        Table.of(
            "Set-up time and encryptions per second (the paper's Table 4)",
            "Noise",
            "Key bits",
            "Bits to guess",
            "Security bits",
            "Set-up, s",
            "Paper",
            "Per second",
            "Paper");
    for (Key key : third) {
      for (NoiseTable noise : key.noiseTables) {
        table.row(
            label(noise),
            key.bits,
            String.valueOf(noise.security.noise()),
            noise.security.bits(),
            Format.number(noise.setUpSeconds),
            StudyReport.quoted(
                Published.seconds(key.bits, noise.tableBits, noise.factors), Format::number),
            rate(noise.perSecond),
            StudyReport.quoted(
                Published.perSecond(key.bits, noise.tableBits, noise.factors), Format::number));
      }
    }
    table.row(
        "Cipolla: fresh for each value",
        cipolla.bits,
        Format.NONE,
        cipolla.security.bits(),
        Format.number(cipolla.setUpSeconds),
        Format.NONE,
        rate(cipolla.parallelPerSecond),
        Format.NONE);
    return table;
  }

  private LineChart chart(int scheme) {
    List<Key> measured = scheme(scheme);
    LineChart chart =
        new LineChart("Scheme " + scheme, "Key bits", "Encryptions per second")
            .logarithmic(false, true);
    List<Step> steps = measured.get(0).steps;
    for (int i = 0; i < steps.size(); i++) {
      int step = i;
      chart.line(
          steps.get(i).name.replaceAll("precomputed |noise (?=made)", ""),
          Palette.series(i),
          measured.stream()
              .map(key -> LineChart.Point.of(key.bits, key.steps.get(step).perSecond.value()))
              .toList());
    }
    return chart;
  }

  private static String label(NoiseTable noise) {
    return noise.factors + " of 2^" + noise.tableBits;
  }

  private static Table.Entry rate(Estimate rate) {
    return Table.Entry.of(rate, Format::number);
  }
}

package dev.cipolla.studies.fhe;

import dev.cipolla.jmeter.report.Format;
import dev.cipolla.jmeter.report.Page;
import dev.cipolla.jmeter.report.Table;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyReport;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The figures of the FHE study, and their report.
 *
 * @param paillier by calculation, for those that it can do
 */
record FheResults(
    OpenFhe.Keys keys,
    double gateMillis,
    long bytesPerBit,
    List<Figures> circuits,
    Map<String, Rivals.Cost> paillier,
    Map<String, Rivals.Cost> driver)
    implements Study.Outcome {
  private static final int WIDEST = 24;
  private static final int PAPER_BYTES_PER_BIT = 2004;

  /**
   * One circuit.
   *
   * @param gates those that need a bootstrapping
   * @param extrapolated whether it was not run, so that its time is that of so many mean gates
   * @param bytes of the ciphertexts to the server and back
   */
  record Figures(
      String calculation,
      int bits,
      int gates,
      boolean extrapolated,
      double seconds,
      long bytes,
      List<Long> operands,
      long expected,
      @Nullable Long decrypted,
      @Nullable Double paperSeconds) {
    String time() {
      return (extrapolated ? "≈ " : "") + duration(seconds);
    }
  }

  @Override
  public void describe(StudyReport report) {
    Figures payroll = circuits.get(circuits.size() - 1);
    Rivals.Cost inDriver = Objects.requireNonNull(driver.get(payroll.calculation()));
    report.open(
        List.of(
            new Page.Card(
                "The payroll by gates",
                payroll.time(),
                (payroll.extrapolated() ? "extrapolated; " : "") + "paper: almost 4.5 h"),
            new Page.Card(
                "The payroll in the driver",
                Format.number(inDriver.millis().value()) + " ms",
                "fetched, decrypted and computed"),
            new Page.Card(
                "One gate",
                Format.number(gateMillis) + " ms",
                "the payroll has " + Format.count(payroll.gates()))),
        "Pallas and Grambow, “Three Tales of Disillusion”, section 5 (FHEW on Amazon m3.medium instances).");
    report
        .page()
        .section(
            "Circuits",
            "A client encrypts each bit, and a second process, which has no secret key, evaluates one gate after the other and bootstraps each. Times run from encrypting to the decrypted answer."
                + " A time after ≈ is extrapolated: that circuit was checked on clear bits only, and its gates are counted at the mean of those that ran. --full runs them all."
                + " The payroll has three additions, a subtraction, four multiplications and four divisions, all on encrypted operands. The paper gives neither its formula nor its circuits.");
    report.headline(circuitTable());
    report
        .page()
        .section(
            "Three ways to compute",
            "Paillier's server adds and subtracts. It multiplies only by a number that it sees, and cannot divide, so it cannot do the payroll. Its time includes encrypting and decrypting."
                + " The driver fetches a row under the policy [] and computes after decrypting, so its server does no arithmetic.");
    report.headline(comparison());
    report.headline(sizes(inDriver));
  }

  private Table circuitTable() {
    Table table =
        Table.of(
            "Circuits on encrypted bits (≈ is extrapolated)",
            "Calculation",
            "Bits",
            "Gates",
            "Time",
            "Paper",
            "KiB moved",
            "Expected",
            "Decrypted");
    for (Figures each : circuits) {
      table.row(
          each.calculation(),
          each.bits(),
          Format.count(each.gates()),
          each.time(),
          StudyReport.quoted(each.paperSeconds(), FheResults::duration),
          Format.number(each.bytes() / 1024.0),
          Format.count(each.expected()),
          each.decrypted() == null ? "not run" : Format.count(each.decrypted()));
    }
    return table;
  }

  private Table comparison() {
    Table table =
        Table.of(
            "One calculation on " + WIDEST + "-bit numbers",
            "Calculation",
            "By gates",
            "Paillier, ms",
            "Its answer",
            "Driver, ms",
            "Its answer");
    for (Figures each : circuits) {
      if (each.bits() == WIDEST) {
        List<Table.Entry> row = table.row(each.calculation(), each.time());
        for (Map<String, Rivals.Cost> rival : List.of(paillier, driver)) {
          Rivals.Cost cost = rival.get(each.calculation());
          row.add(Table.Entry.of(cost == null ? null : cost.millis(), Format::number));
          row.add(Table.Entry.of(cost == null ? Format.NONE : Format.count(cost.answer())));
        }
      }
    }
    return table;
  }

  private Table sizes(Rivals.Cost inDriver) {
    Table table =
        Table.of("Sizes", "Scheme", "Bytes for a " + WIDEST + "-bit number", "The server's keys");
    table.row(
        "OpenFHE",
        Format.count(WIDEST * bytesPerBit),
        Format.bytes(keys.bytes()) + ", made in " + duration(keys.seconds()));
    table.row("Paper: FHEW", Format.count((long) WIDEST * PAPER_BYTES_PER_BIT), "not given");
    int cell = paillier.values().iterator().next().bytes();
    table.row("Paillier", Format.count(cell), cell + " bytes");
    table.row("The driver", Format.count(inDriver.bytes()), "none");
    return table;
  }

  private static String duration(double seconds) {
    return seconds < 100
        ? Format.number(seconds) + " s"
        : seconds < 6000
            ? Format.number(seconds / 60) + " min"
            : Format.number(seconds / 3600) + " h";
  }
}

package dev.cipolla.studies.fhe;

import dev.cipolla.jmeter.method.RunFailure;
import dev.cipolla.studies.Stopwatch;
import dev.cipolla.studies.Study;
import dev.cipolla.studies.StudyContext;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs arithmetic circuits on encrypted bits, the smallest first, for as long as there is time. */
@Command(
    name = "fhe",
    description = {
      "A payroll by gates under fully homomorphic encryption, beside Paillier and the driver. Needs OpenFHE for Python, and says how to install it.",
      ""
    },
    footer = {"", "Example:", "  cipolla study fhe --python openfhe/bin/python"})
public final class FheStudy extends Study {
  private static final String SECURE = "STD128";

  @Option(
      names = "--python",
      paramLabel = "PROGRAM",
      description = "The Python that has OpenFHE. Default: CIPOLLA_PYTHON, or python3.")
  String python = Objects.requireNonNullElse(System.getenv("CIPOLLA_PYTHON"), "python3");

  @Option(
      names = "--budget",
      paramLabel = "S",
      description =
          "For the gates. A circuit that would not fit is extrapolated. Default: 160; full: no limit.")
  @Nullable Double budget;

  @Option(
      names = "--parameters",
      paramLabel = "SET",
      description = "OpenFHE's STD128, the default, or TOY, which is quick and insecure.")
  String parameters = SECURE;

  @Option(
      names = "--seconds",
      paramLabel = "S",
      description = "For each figure of Paillier and the driver. Default: 0.5; full: 3.")
  @Nullable Double seconds;

  private record Job(Calculation calculation, int bits, Circuit circuit) {
    Job(Calculation calculation, int bits) {
      this(calculation, bits, calculation.circuit(bits));
    }

    /** Every kind of calculation comes before a second width of any. */
    boolean isFirstOfItsKind() {
      return bits <= Calculation.PAPER_BITS.get(0);
    }
  }

  public FheStudy() {
    super("fhe", "A payroll under fully homomorphic encryption");
  }

  @Override
  protected Outcome measure(StudyContext context) throws SQLException {
    double allowed = choose(budget, 160.0, Double.POSITIVE_INFINITY);
    require(allowed >= 0, "--budget must be 0 or more");
    require(
        parameters.equals(SECURE) || parameters.equals("TOY"), "--parameters takes STD128 or TOY");
    Stopwatch watch = new Stopwatch(choose(seconds, 0.5, 3.0));
    context.note("Size", "OpenFHE's " + parameters + " with GINX bootstrapping");
    if (!parameters.equals(SECURE)) {
      context.warn(
          "TOY's parameters protect nothing, so these times say nothing about a secure system.");
    }
    OpenFhe fhe = new OpenFhe(context, python, parameters);
    context.addPlainTarget(StudyContext.PLAIN);
    Map<String, Rivals.Cost> driver = Rivals.driver(context, watch);
    Map<String, Rivals.Cost> paillier = Rivals.paillier(context, watch);

    List<Job> jobs = jobs();
    Map<Job, OpenFhe.Computed> done = new HashMap<>();
    double spent = 0;
    long gates = 0;
    for (Job job :
        jobs.stream()
            .sorted(
                Comparator.comparing((Job each) -> !each.isFirstOfItsKind())
                    .thenComparing(each -> each.circuit().cost()))
            .toList()) {
      if (gates == 0 || spent + job.circuit().cost() * spent / gates <= allowed) {
        OpenFhe.Computed evaluation = run(fhe, job);
        done.put(job, evaluation);
        spent += evaluation.gateSeconds();
        gates += job.circuit().cost();
      }
    }
    double perGate = spent / gates;
    Job first = jobs.get(0);
    long bytesPerBit = Objects.requireNonNull(done.get(first)).bytesIn() / (2L * first.bits());
    return new FheResults(
        fhe.keys(),
        perGate * 1e3,
        bytesPerBit,
        jobs.stream().map(job -> figures(job, done.get(job), perGate, bytesPerBit)).toList(),
        paillier,
        driver);
  }

  private static List<Job> jobs() {
    List<Job> jobs = new ArrayList<>();
    for (Calculation calculation : Calculation.values()) {
      List<Integer> widths =
          calculation == Calculation.PAYROLL
              ? List.of(Calculation.SMALL_PAYROLL_BITS, Collections.max(Calculation.PAPER_BITS))
              : Calculation.PAPER_BITS;
      widths.forEach(bits -> jobs.add(new Job(calculation, bits)));
    }
    return jobs;
  }

  private static OpenFhe.Computed run(OpenFhe fhe, Job job) {
    String name = job.calculation().label() + " of " + job.bits() + " bits";
    OpenFhe.Computed evaluation = fhe.evaluate(name, job.circuit(), inputs(job));
    check(job, evaluation.bits(), name + " decrypts to a wrong answer");
    return evaluation;
  }

  private static FheResults.Figures figures(
      Job job, OpenFhe.@Nullable Computed run, double perGate, long bytesPerBit) {
    boolean[] inputs = inputs(job);
    long expected = check(job, job.circuit().evaluate(inputs), "A circuit is wrong on clear bits");
    int gates = job.circuit().cost();
    return new FheResults.Figures(
        job.calculation().label(),
        job.bits(),
        gates,
        run == null,
        run == null ? gates * perGate : run.seconds(),
        run == null ? (inputs.length + job.bits()) * bytesPerBit : run.bytesIn() + run.bytesOut(),
        job.calculation().example(job.bits()),
        expected,
        run == null ? null : Calculation.number(run.bits()),
        job.calculation().paperSeconds(job.bits()));
  }

  private static boolean[] inputs(Job job) {
    return Calculation.bits(job.calculation().example(job.bits()), job.bits());
  }

  private static long check(Job job, boolean[] answer, String otherwise) {
    long expected = job.calculation().expected(job.calculation().example(job.bits()));
    if (Calculation.number(answer) != expected) {
      throw new RunFailure(otherwise);
    }
    return expected;
  }
}

package dev.cipolla.admin.check;

import dev.cipolla.error.Errors;
import dev.cipolla.plan.Plan;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * A verdict with its grounds. None of its text holds a statement's value.
 *
 * @param plans those that the verdict rests on, the deciding one first
 * @param fails whether it is an error that the plain database would raise too
 */
public record Finding(Verdict verdict, String reason, List<Plan.Explanation> plans, boolean fails) {
  static Finding of(Verdict verdict, String reason) {
    return new Finding(verdict, reason, List.of(), false);
  }

  static Finding of(Plan.Explanation plan) {
    String steps = "In the driver: " + String.join("; ", plan.driver()) + ".";
    if (!plan.wholeTables().isEmpty()) {
      return new Finding(
          Verdict.WHOLE_TABLE,
          "It fetches all of " + String.join(" and ", plan.wholeTables()) + ". " + steps,
          List.of(plan),
          false);
    }
    return plan.driver().isEmpty()
        ? new Finding(
            Verdict.SERVER, "The server works on the encrypted columns.", List.of(plan), false)
        : new Finding(Verdict.DRIVER, steps, List.of(plan), false);
  }

  static Finding of(SQLException error) {
    return Errors.REFUSED.equals(error.getSQLState())
        ? of(Verdict.REFUSED, String.valueOf(error.getMessage()))
        : new Finding(
            Verdict.DRIVER,
            "It fails, as it would without Cipolla: " + error.getMessage(),
            List.of(),
            true);
  }

  /** The worse of the two, with the plans of both. */
  Finding and(Finding other) {
    boolean keeps = verdict.compareTo(other.verdict) >= 0;
    Finding worse = keeps ? this : other;
    List<Plan.Explanation> all = new ArrayList<>(worse.plans);
    all.addAll(keeps ? other.plans : plans);
    return new Finding(worse.verdict, worse.reason, all, worse.fails);
  }

  Finding within(String place) {
    return new Finding(verdict, "Through the " + place + ": " + reason, plans, fails);
  }

  /**
   * The policy words that would move work to the server, but for {@code sum}, which seldom pays.
   */
  public List<String> hints() {
    return plans.stream()
        .flatMap(plan -> plan.hints().stream())
        .filter(hint -> !hint.endsWith(": sum"))
        .distinct()
        .toList();
  }
}

package dev.cipolla.jmeter.workload;

import java.sql.JDBCType;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part of a transaction. */
sealed interface Step {
  /** Which of several rows a result's name stands for. */
  enum Pick {
    FIRST,
    MIDDLE,
    LAST;

    int among(int rows) {
      return this == FIRST ? 0 : this == LAST ? rows - 1 : (rows - 1) / 2;
    }
  }

  /**
   * A statement.
   *
   * @param as the name under which later steps find its result
   * @param out the parameters that a procedure sets
   * @param batch whether it waits for the end of its loop, to be sent with its other passes
   */
  record Sql(NamedSql sql, @Nullable String as, Pick pick, Map<String, JDBCType> out, boolean batch)
      implements Step {
    static Sql of(NamedSql sql) {
      return new Sql(sql, null, Pick.FIRST, Map.of(), false);
    }
  }

  /** Gives a name to a computed value. */
  record Let(String name, Formula formula) implements Step {}

  /** Runs some steps if the condition holds and chance has it, and otherwise others. */
  record Choice(@Nullable Formula condition, double chance, List<Step> steps, List<Step> otherwise)
      implements Step {}

  /**
   * Runs steps a drawn number of times.
   *
   * @param fresh the parameters that are drawn anew for each pass
   */
  record Repeat(
      Formula least, Formula most, @Nullable String counter, List<String> fresh, List<Step> steps)
      implements Step {}

  /** Runs steps for each row of a result or item of a list, which the name then stands for. */
  record Each(String name, @Nullable String counter, List<String> fresh, List<Step> steps)
      implements Step {}

  /** A request to a web application, which is then the only step. */
  record Http(WebRequest request) implements Step {}

  /** Ends the transaction, and takes its changes back. */
  record Rollback() implements Step {}

  /** The steps and all those inside them, in the order of the file. */
  static Stream<Step> flatten(List<Step> steps) {
    return steps.stream().flatMap(step -> Stream.concat(Stream.of(step), flatten(inside(step))));
  }

  private static List<Step> inside(Step step) {
    if (step instanceof Choice choice) {
      return Stream.concat(choice.steps().stream(), choice.otherwise().stream()).toList();
    }
    if (step instanceof Repeat repeat) {
      return repeat.steps();
    }
    return step instanceof Each each ? each.steps() : List.of();
  }

  /** The parameters that this step itself uses. */
  default List<Reference> references() {
    List<Formula> formulas = List.of();
    if (this instanceof Sql statement) {
      return statement.sql().references();
    } else if (this instanceof Http http) {
      return http.request().references();
    } else if (this instanceof Each each) {
      return List.of(new Reference(each.name(), null));
    } else if (this instanceof Let let) {
      formulas = List.of(let.formula());
    } else if (this instanceof Repeat repeat) {
      formulas = List.of(repeat.least(), repeat.most());
    } else if (this instanceof Choice choice && choice.condition() != null) {
      formulas = List.of(choice.condition());
    }
    return formulas.stream().flatMap(formula -> formula.references().stream()).toList();
  }
}

package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Library;
import dev.cipolla.sql.Op;
import dev.cipolla.value.CollationFamily;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Resolves a call, with the rules that look at the call as a whole. */
record Resolver(Library<MySqlRules> functions, MySqlRules rules) {
  private static final Set<String> GROWING =
      Set.of(
          "CONCAT",
          "CONCAT_WS",
          "REPEAT",
          "SPACE",
          "LPAD",
          "RPAD",
          "REPLACE",
          "INSERT",
          "REGEXP_REPLACE",
          "TO_BASE64",
          "FROM_BASE64",
          "CAST");

  Optional<Scalar> resolve(Call call) throws SQLException {
    if (readsRecoded(call)
        || Lookups.mixesTimesWithOthers(call)
        || (call.name().equals(Op.CASE_OF)
            && call.type(0).kind() == Kind.JSON
            && !rules.isMariaDb())) {
      return Optional.empty();
    }
    LongNumbers.Reading reading = LongNumbers.reading(call, rules);
    Optional<Scalar> found;
    if (reading == LongNumbers.Reading.EITHER) {
      Optional<Scalar> exact = as(LongNumbers.Reading.DECIMALS, call);
      found =
          as(LongNumbers.Reading.DOUBLES, call)
              .flatMap(real -> exact.map(other -> LongNumbers.agreeing(real, other)));
    } else {
      found = as(reading, call);
    }
    if (found.isPresent() && mayBecomeEquality(call, reading)) {
      Scalar range = found.get();
      return resolve(new Call(Op.EQ, null, call.operands().subList(0, 2)))
          .map(equality -> rangeOrPoint(range, equality));
    }
    return GROWING.contains(call.name())
        ? found.map(scalar -> Lengths.withinPacket(scalar, rules))
        : found;
  }

  /** Text in a further character set has been learned for sorting alone. */
  private static boolean readsRecoded(Call call) {
    return (Lookups.isTest(call.name())
            || call.name().matches("LIKE|REGEXP.*|STRCMP|FIELD|FIND_IN_SET|GREATEST|LEAST"))
        && call.types().stream()
            .anyMatch(
                type ->
                    CollationFamily.of(String.valueOf(type.collation()))
                        == CollationFamily.CONVERTED);
  }

  private Optional<Scalar> as(LongNumbers.Reading reading, Call call) throws SQLException {
    return rules.isMariaDb()
        ? MariaDb.resolve(call, functions, rules.with(reading))
        : functions.resolve(call, rules.with(reading));
  }

  /**
   * MySQL makes an equality of a BETWEEN with two equal literals, which matters where the two
   * compare differently. It leaves a negated one as it is.
   */
  private boolean mayBecomeEquality(Call call, LongNumbers.Reading reading) {
    return call.name().equals(Op.BETWEEN)
        && !Op.NOT.equals(call.option())
        && !rules.isMariaDb()
        && (reading != LongNumbers.Reading.USUAL
            || (Family.of(call.type(0)) == Family.REAL && call.type(0).scale() >= 0))
        && call.operands().stream().skip(1).allMatch(Operand::isLiteral)
        && call.type(1).equals(call.type(2));
  }

  private static Scalar rangeOrPoint(Scalar range, Scalar point) {
    return Call.of(
        range.type(),
        inputs -> {
          Evaluator between = Objects.requireNonNull(range.compiler()).compile(inputs);
          Evaluator equal = Objects.requireNonNull(point.compiler()).compile(inputs.subList(0, 2));
          return (row, context) ->
              (Objects.deepEquals(
                          inputs.get(1).evaluate(row, context),
                          inputs.get(2).evaluate(row, context))
                      ? equal
                      : between)
                  .evaluate(row, context);
        });
  }
}

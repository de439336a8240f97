package dev.cipolla.databases.mysql.eval;

import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;

/** Picks the conversion that stores a value in a column. */
final class Assignments {
  private Assignments() {}

  static Cast of(SqlType from, Target target, MySqlRules rules) throws SQLException {
    SqlType to = target.type();
    Family family = Family.of(to);
    if (from.kind() == Kind.JSON
        && (family.isNumber() || family.isTemporal())
        && !rules.isMariaDb()) {
      return unquoted(target, rules);
    } else if (from.kind() == Kind.JSON && to.kind() != Kind.JSON) {
      // A column of strings gets the text, quotes and all.
      return rules.isMariaDb()
          ? of(JsonValues.TEXT, target, rules)
          : JsonValues.PRINT.then(of(JsonValues.TEXT, target, rules));
    }
    Cast stored =
        switch (Family.of(to)) {
          case INTEGER, DECIMAL, REAL -> NumberAssignment.of(from, target);
          case MOMENT -> TemporalAssignment.moment(from, target, rules);
          case TIME -> TemporalAssignment.time(from, target, rules);
          case TEXT ->
              to.members().isEmpty()
                  ? StringAssignment.text(from, target)
                  : Members.assign(from, target, rules);
          case BYTES -> StringAssignment.binary(from, target);
          case NULL, OTHER -> {
            if (to.kind() != Kind.JSON || from.kind() == Kind.OPAQUE) {
              throw Unknown.operands();
            }
            yield JsonValues.assign(from, target);
          }
        };
    return rules.isMariaDb() ? MariaDb.beforeAssignment(from, to).then(stored) : stored;
  }

  private static Cast unquoted(Target target, MySqlRules rules) throws SQLException {
    if (Family.of(target.type()).isTemporal()) {
      return JsonValues.temporalText(target.type().kind() == Kind.TIME)
          .then(of(JsonValues.TEXT, target, rules));
    }
    Family family = Family.of(target.type());
    SqlType number = family == Family.REAL ? Types.DOUBLE : Types.decimal(Types.MAX_DIGITS, 0);
    return JsonValues.number(family).then(of(number, target, rules));
  }
}

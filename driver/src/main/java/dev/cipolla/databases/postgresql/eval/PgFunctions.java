package dev.cipolla.databases.postgresql.eval;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Choices;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Predicates;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** All functions and operators that the driver computes. */
final class PgFunctions {
  private static final Pattern FIELD =
      Pattern.compile("interval (year|month|day|hour|minute|second)");

  private PgFunctions() {}

  static Library<PgRules> library() {
    Library<PgRules> library = new Library<>();
    Logic.addTo(library);
    Predicates.addTo(library);
    Choices.addTo(library);
    PgArithmetic.addTo(library);
    PgStrings.addTo(library);
    PgPatterns.addTo(library);
    PgDates.addTo(library);
    PgFields.addTo(library);
    PgJson.addTo(library);
    PgArrays.addTo(library);
    library.admitOpaque("CARDINALITY", "ARRAY_LENGTH", "ARRAY_TO_STRING", "?|", "?&");
    library.add("CAST", 1, 1, (call, rules) -> cast(call, call.requiredOption()));
    library.add("DATE", 1, 1, (call, rules) -> cast(call, "date"));
    library.add("NULLIF", 2, 2, (call, rules) -> Choices.nullIf(call, rules, firstOf(call, rules)));
    library.add("GREATEST,LEAST", 1, Library.MANY, PgFunctions::extreme);
    library.add(
        "GEN_RANDOM_UUID,UUID_GENERATE_V4,UUIDV4",
        0,
        0,
        (call, rules) ->
            new Scalar(
                PgTypes.UUID,
                (Scalar.Fallback) none -> (row, context) -> UUID.randomUUID(),
                false));
    library.add("NEXTVAL", 1, 1, (call, rules) -> sequence(call));
    library.add("SETVAL", 2, 3, (call, rules) -> sequence(call));
    library.add(
        "PG_GET_SERIAL_SEQUENCE", 2, 2, (call, rules) -> new Scalar(PgTypes.TEXT, null, true));
    library.add("CURRVAL,LASTVAL", 0, 1, (call, rules) -> new Scalar(PgTypes.INT8, null, true));
    return library;
  }

  private static Scalar cast(Call call, String target) throws SQLException {
    SqlType from = call.type(0);
    Matcher field = FIELD.matcher(target);
    if (field.matches() && PgTypes.isUnknown(from)) {
      return call.strict(
          PgTypes.INTERVAL,
          given -> {
            if (!given.text(0).matches("\\s*[-+]?\\d+\\s*")) {
              throw Unknown.value("an interval in this form");
            }
            return Interval.parse(given.text(0), field.group(1));
          },
          PgDates.SAME);
    }
    SqlType named = PgTypes.parse(target, null);
    SqlType collated = PgCollations.derive(Kind.TEXT, List.of(from));
    SqlType to =
        PgTypes.isString(named)
            ? PgTypes.text(
                named.kind(),
                named.length(),
                PgCollations.nameOf(collated),
                collated.coercibility())
            : named;
    if (to.kind() == Kind.OPAQUE) {
      return new Scalar(to, null, true);
    }
    Cast cast = PgCasts.find(from, to, PgCasts.Place.EXPLICIT);
    if (cast == null) {
      throw PgErrors.of(
          "42846", "cannot cast type " + PgTypes.sql(from) + " to " + PgTypes.sql(to));
    }
    return Call.of(to, inputs -> call.converted(inputs, 0, cast));
  }

  /** NULLIF gives its first argument as the comparison takes it. */
  private static SqlType firstOf(Call call, PgRules rules) throws SQLException {
    SqlType first = call.type(0);
    SqlType second =
        PgTypes.isOpen(call.type(1)) ? PgTypes.isOpen(first) ? PgTypes.TEXT : first : call.type(1);
    SqlType compared =
        rules.compared(call.types(), PgTypes.bare(PgTypes.isOpen(first) ? second : first));
    if (PgTypes.isOpen(first)) {
      return PgTypes.isString(compared) ? compared : PgTypes.bare(second);
    }
    boolean converted =
        PgTypes.isString(first)
            ? first.kind() != compared.kind()
            : PgTypes.isExact(first)
                && !compared.kind().isInteger()
                && first.kind() != compared.kind();
    return converted ? compared : first;
  }

  /** These leave NULLs out. */
  private static Scalar extreme(Call call, PgRules rules) throws SQLException {
    SqlType type = rules.unify(call.types());
    List<Cast> casts = call.casts(from -> rules.widen(from, type));
    int sign = call.name().equals("GREATEST") ? 1 : -1;
    return Call.of(
        type,
        inputs -> {
          Order order = rules.ordering().orderOf(type);
          Evaluator[] items = call.converted(inputs, casts);
          return (row, context) -> {
            Object best = null;
            for (Evaluator item : items) {
              Object value = item.evaluate(row, context);
              best =
                  value != null
                          && (best == null || sign * Integer.signum(order.compare(value, best)) > 0)
                      ? value
                      : best;
            }
            return best;
          };
        });
  }

  private static Scalar sequence(Call call) throws SQLException {
    if (!PgTypes.isString(call.type(0))) {
      return new Scalar(PgTypes.INT8, null, false);
    }
    List<Cast> casts = new ArrayList<>(List.of(Cast.SAME));
    for (int i = 1; i < call.size(); i++) {
      casts.add(PgCasts.implicit(call.type(i), i == 1 ? PgTypes.INT8 : PgTypes.BOOLEAN));
    }
    Scalar.Asking asked =
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            StringJoiner sql = new StringJoiner("', '", call.name() + "('", "')");
            for (Evaluator part : parts) {
              Object value = part.evaluate(row, context);
              if (value == null) {
                return null;
              } else if (!value.toString().matches("[-\\w.\"]+")) {
                throw Unknown.value("a sequence with such a name");
              }
              sql.add(value.toString());
            }
            return Long.valueOf(context.ask(sql.toString()));
          };
        };
    return new Scalar(PgTypes.INT8, asked, false);
  }
}

package dev.cipolla.databases.oracle.eval;

import dev.cipolla.databases.oracle.OracleTypes;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Choices;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Rules;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** NVL, DECODE and their kin, whose first result decides the type; CAST; and sequences. */
final class OracleChoices {
  private OracleChoices() {}

  static void addTo(Library<OracleRules> library) {
    library.add("NVL", 2, 2, (call, rules) -> Choices.coalesce(call, new Leading(rules)));
    library.add("NVL2", 3, 3, (call, rules) -> Choices.searched(call, new Leading(rules)));
    library.add("DECODE", 3, Library.MANY, OracleChoices::decode);
    library.add("GREATEST,LEAST", 1, Library.MANY, OracleChoices::extreme);
    library.add("CAST", 1, 1, OracleChoices::cast);
    library.add(
        "NEXTVAL",
        0,
        0,
        (call, rules) ->
            asked(OracleTypes.NUMBER, call.requiredOption() + ".NEXTVAL", BigDecimal::new));
    library.add(
        "SYS_GUID",
        0,
        0,
        (call, rules) ->
            asked(
                SqlType.of(Kind.VARBINARY, 16, 0),
                "RAWTOHEX(SYS_GUID())",
                HexFormat.of()::parseHex));
    library.addTypeOnly("CURRVAL", OracleTypes.NUMBER);
    library.addTypeOnly("USER", OracleRules.VARCHAR2);
  }

  /** A value that the server makes anew for each row. */
  private static Scalar asked(SqlType type, String sql, Function<String, Object> reader) {
    return new Scalar(type, inputs -> (row, context) -> reader.apply(context.ask(sql)), false);
  }

  /** The type that the others are converted to. */
  private static SqlType leading(List<SqlType> types, OracleRules rules) throws SQLException {
    SqlType first = types.get(0);
    if (first.kind() == Kind.NULL || first.kind() == Kind.TEXT) {
      return first.kind() == Kind.TEXT ? first : rules.unify(types);
    } else if (OracleRules.isString(first)) {
      return OracleRules.VARCHAR2;
    }
    SqlType type =
        rules.unify(types.stream().filter(other -> !OracleRules.isString(other)).toList());
    if (OracleTypes.isTimestamp(type) != OracleTypes.isTimestamp(first)) {
      throw Unknown.operands();
    }
    return OracleRules.isNumber(type) ? OracleTypes.NUMBER : type;
  }

  /** The rules under which the first result leads, and a condition is any value but NULL. */
  private record Leading(OracleRules rules) implements Rules {
    @Override
    public SqlType truthType() {
      return rules.truthType();
    }

    @Override
    public Cast truth(SqlType type) {
      return (value, context) -> Logic.TRUE;
    }

    @Override
    public Comparison compare(List<Operand> operands) throws SQLException {
      return rules.compare(operands);
    }

    @Override
    public SqlType unify(List<SqlType> types) throws SQLException {
      return leading(types, rules);
    }

    @Override
    public Cast widen(SqlType from, SqlType to) throws SQLException {
      return rules.widen(from, to);
    }
  }

  /**
   * The operand and the values to look for take the type of the first of these. NULL finds NULL.
   */
  private static Scalar decode(Call call, OracleRules rules) throws SQLException {
    int size = call.size();
    IntPredicate isResult = i -> i > 0 && (i % 2 == 0 || i == size - 1);
    List<SqlType> results = IntStream.range(0, size).filter(isResult).mapToObj(call::type).toList();
    SqlType type =
        results.get(0).kind() == Kind.NULL ? OracleRules.VARCHAR2 : leading(results, rules);
    SqlType met =
        call.type(1).kind() == Kind.NULL
            ? OracleRules.VARCHAR2
            : leading(List.of(call.type(1), call.type(1)), rules);
    List<Cast> casts =
        Choices.casts(
            call, isResult, from -> rules.widen(from, type), from -> rules.widen(from, met));
    Comparison comparison = rules.compare(Comparison.columns(met, met));
    return Call.of(
        type,
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          Order order = comparison.order().load();
          return (row, context) -> {
            Object value = parts[0].evaluate(row, context);
            for (int i = 1; i + 1 < size; i += 2) {
              Object wanted = parts[i].evaluate(row, context);
              if (value == null || wanted == null
                  ? value == wanted
                  : order.compare(value, wanted) == 0) {
                return parts[i + 1].evaluate(row, context);
              }
            }
            return size % 2 == 0 ? parts[size - 1].evaluate(row, context) : null;
          };
        });
  }

  private static Scalar extreme(Call call, OracleRules rules) throws SQLException {
    SqlType type = leading(call.types(), rules);
    return Choices.extreme(
        call,
        type,
        from -> rules.widen(from, type),
        rules.compare(Comparison.columns(type, type)).order());
  }

  private static Scalar cast(Call call, OracleRules rules) throws SQLException {
    SqlType type = OracleTypes.parse(call.requiredOption());
    Cast cut =
        OracleRules.isString(type) && OracleRules.isString(call.type(0))
            ? (value, context) -> cut((String) value, type)
            : Cast.SAME;
    return call.unary(type, cut.then(rules.casts().assign(call.type(0), type, "CAST")));
  }

  /** CAST cuts text that is too long, at the end of a character. */
  private static String cut(String text, SqlType type) {
    String kept =
        text.substring(
            0,
            text.offsetByCodePoints(
                0, (int) Math.min(type.length(), text.codePointCount(0, text.length()))));
    while (OracleCasts.length(kept, type) > type.length()) {
      kept = kept.substring(0, kept.offsetByCodePoints(kept.length(), -1));
    }
    return kept;
  }
}

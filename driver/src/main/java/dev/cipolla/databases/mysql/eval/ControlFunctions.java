package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Evaluator;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Choices;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Fractions;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.LikePattern;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.sql.Op;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Text;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** IF and its kin, LIKE, and the functions whose value only the server has. */
final class ControlFunctions {
  private static final int SEARCHED_BY_HALVES = 8;

  private ControlFunctions() {}

  static void addTo(Library<MySqlRules> library) {
    library.add("IF", 3, 3, ControlFunctions::choose);
    library.add("IFNULL", 2, 2, Choices::coalesce);
    library.add(
        "NULLIF",
        2,
        2,
        (call, rules) -> Choices.nullIf(call, rules, nullIfType(call.type(0), rules)));
    library.add("ISNULL", 1, 1, Logic::isNull);

    library.add("ANY_VALUE", 1, 1, Choices::coalesce);
    library.add(
        "XOR",
        2,
        2,
        (call, rules) ->
            call.binary(Types.TRUTH, rules::truth, (a, b, context) -> Logic.of(!a.equals(b))));
    library.add("GREATEST,LEAST", 2, Library.MANY, ControlFunctions::extreme);
    library.add("INTERVAL", 2, Library.MANY, (call, rules) -> bucket(call));
    library.add(Op.LIKE, 2, 2, ControlFunctions::like);

    library.add(
        "NOW,CURRENT_TIMESTAMP,LOCALTIME,LOCALTIMESTAMP,UTC_TIMESTAMP,SYSDATE",
        0,
        1,
        (call, rules) -> clock(call, Kind.DATETIME));
    library.add("CURTIME,CURRENT_TIME,UTC_TIME", 0, 1, (call, rules) -> clock(call, Kind.TIME));
    library.addTypeOnly("CURDATE,CURRENT_DATE,UTC_DATE", Types.DATE);
    library.addTypeOnly("LAST_INSERT_ID,CONNECTION_ID", Types.UNSIGNED);
    library.addTypeOnly("ROW_COUNT,FOUND_ROWS", SqlType.BIGINT);
    library.addTypeOnly(
        "DATABASE,SCHEMA,USER,CURRENT_USER,SESSION_USER,SYSTEM_USER,VERSION",
        SqlType.of(Kind.VARCHAR, 288, 0).withCollation("utf8mb3_general_ci", Derivation.SYSTEM));
  }

  /**
   * INTERVAL(n, a, b, ...): how many bounds are not above n. The server searches a long constant
   * list by halves, which gives the same if it is sorted.
   */
  private static Scalar bucket(Call call) throws SQLException {
    boolean exact =
        call.types().stream()
            .allMatch(type -> Family.of(type).isExact() || type.kind() == Kind.NULL);
    List<Cast> casts = call.casts(exact ? Read.EXACT : Read.REAL);
    Order order = exact ? Order.DECIMALS : Order.DOUBLES;
    return Call.of(
        Types.integer(2, false),
        inputs -> {
          Evaluator[] parts = call.converted(inputs, casts);
          return (row, context) -> {
            Object value = parts[0].evaluate(row, context);
            long found = value == null ? -1 : parts.length - 1L;
            for (int i = parts.length - 1; value != null && i > 0; i--) {
              Object bound = parts[i].evaluate(row, context);
              if (bound != null && order.compare(bound, value) > 0) {
                if (found != i && parts.length > SEARCHED_BY_HALVES) {
                  throw Unknown.value("a long list of bounds that is not sorted");
                }
                found = i - 1L;
              }
            }
            return found;
          };
        });
  }

  /** Unlike WHERE, IF reads JSON as a number. */
  private static Scalar choose(Call call, MySqlRules rules) throws SQLException {
    if (call.type(0).kind() != Kind.JSON) {
      return Choices.searched(call, rules);
    }
    List<Operand> operands = new ArrayList<>(call.operands());
    operands.set(0, Comparison.columns(Types.DOUBLE).get(0));
    Scalar chosen = Choices.searched(new Call(call.name(), null, operands), rules);
    Cast number = Read.REAL.from(call.type(0));
    return Call.of(
        chosen.type(),
        inputs ->
            Objects.requireNonNull(chosen.compiler())
                .compile(List.of(number.after(inputs.get(0)), inputs.get(1), inputs.get(2))));
  }

  private static SqlType nullIfType(SqlType type, MySqlRules rules) throws SQLException {
    if (!rules.isMariaDb() && (Family.of(type).isTemporal() || type.kind() == Kind.YEAR)) {
      // A year's text reads as the number that it is.
      SqlType text = rules.text(Types.width(type));
      return type.kind() == Kind.YEAR ? text : Types.facade(text);
    }
    return type.members().isEmpty() && type.kind() != Kind.TINYINT
        ? Types.detached(type)
        : rules.unifyBranches(List.of(type));
  }

  private static Scalar clock(Call call, Kind kind) throws SQLException {
    Object digits = call.size() == 0 ? (Object) 0L : call.constant(0);
    if (!(digits instanceof Long scale) || scale < 0 || scale > Types.MICROS) {
      throw Unknown.operands();
    }
    return new Scalar(SqlType.of(kind, 0, scale.intValue()), null, true);
  }

  private static Scalar extreme(Call call, MySqlRules rules) throws SQLException {
    SqlType type = rules.unify(call.types());
    List<SqlType> types = call.types();
    if (Family.any(types, Family.OTHER)) {
      throw Unknown.operands();
    } else if (Family.of(type).isString()
        && (Family.any(types, Family.TIME)
            || (rules.isMariaDb() && !types.stream().allMatch(own -> Family.of(own).isString())))) {
      throw Unknown.operands();
    } else if (Family.of(type).isString() && Family.any(types, Family.MOMENT)) {
      return extremeDateAsText(call, type);
    }
    return Choices.extreme(
        call,
        type,
        from -> rules.widen(from, type),
        rules.compare(Comparison.columns(type, type)).order());
  }

  /** Dates and text are compared as dates, and the winner is printed as the widest date type. */
  private static Scalar extremeDateAsText(Call call, SqlType type) throws SQLException {
    if (type.kind().isBinary()
        || call.types().stream().anyMatch(own -> Family.of(own).isNumber())) {
      throw Unknown.operands();
    }
    boolean dates =
        call.types().stream()
            .noneMatch(own -> own.kind() == Kind.DATETIME || own.kind() == Kind.TIMESTAMP);
    int scale = call.types().stream().mapToInt(SqlType::scale).max().orElse(0);
    Cast.Reader valid =
        from -> {
          Cast moment = ZeroDates.REFUSING.from(from);
          return (value, context) -> {
            if (!(moment.apply(value, context) instanceof LocalDateTime read)
                || !Fractions.truncate(read, scale).equals(read)) {
              throw Unknown.value(
                  "text that is no date of the other arguments' type in " + call.name());
            }
            return read;
          };
        };
    Scalar.Compiler winner =
        Objects.requireNonNull(Choices.extreme(call, type, valid, () -> Order.MOMENTS).compiler());
    Cast print =
        (value, context) ->
            dates
                ? Text.date(((LocalDateTime) value).toLocalDate())
                : Text.dateTime((LocalDateTime) value, scale);
    return Call.of(type, inputs -> print.after(winner.compile(inputs)));
  }

  private static Scalar like(Call call, MySqlRules rules) throws SQLException {
    String option =
        call.option() != null ? call.option() : rules.mode("NO_BACKSLASH_ESCAPES") ? "" : "\\";
    if (Strings.length(option) > 1) {
      throw Fault.WRONG_ARGUMENTS.error("Incorrect arguments to ESCAPE");
    } else if (option.equals("%")
        || option.equals("_")
        || (call.option() != null && option.isEmpty() && rules.isMariaDb())) {
      throw Unknown.operands();
    }
    int escape = option.isEmpty() ? LikePattern.NO_ESCAPE : option.codePointAt(0);
    SqlType type = Derivation.forComparison(call.types(), rules);
    return LikePattern.scalar(
        call,
        Types.TRUTH,
        Derivation.reader(type, 2),
        () -> {
          Collation collation = rules.collation(type);
          return pattern -> new LikePattern(pattern, escape, collation::likeClass)::matches;
        });
  }
}

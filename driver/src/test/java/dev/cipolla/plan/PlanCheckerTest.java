package dev.cipolla.plan;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.cipolla.plan.tree.Symbol;
import dev.cipolla.plan.tree.Term;
import dev.cipolla.sql.Op;
import dev.cipolla.value.SqlType;
import dev.cipolla.value.Value;
import java.lang.reflect.Array;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The checker gets plans that the planner should never make. */
class PlanCheckerTest {
  private static final Term FIRST = new Term.Parameter(0, SqlType.BIGINT);
  private static final Term SECOND = new Term.Parameter(1, SqlType.BIGINT);
  private static final Term DECRYPTED = Symbol.column("t.pay", SqlType.BIGINT, true).ref();

  private static ServerSql sending(ServerSql.Label... labels) {
    return new ServerSql(
        "",
        Stream.of(labels)
            .map(label -> new ServerSql.Argument((row, context) -> null, label))
            .toList(),
        List.of());
  }

  private static Term call(String name, Term... operands) {
    return new Term.Call(name, null, List.of(operands), null);
  }

  private static Plan plan(Plan.Action action, Set<Integer> secret, List<Fetch> serverValues) {
    return new Plan(
        action,
        serverValues,
        2,
        Map.of(),
        secret,
        List.of(),
        List.of(),
        Footprint.NONE,
        null,
        null);
  }

  private static Plan query(ServerSql sql) throws ReflectiveOperationException {
    return plan(
        (Plan.Action) holding(Plan.Select.class, sql, Set.of()).get(0), Set.of(), List.of());
  }

  private static void assertRefused(Plan plan, Set<Integer> secret) {
    assertEquals(
        "0A000",
        assertThrows(SQLException.class, () -> PlanChecker.check(plan, secret), plan::toString)
            .getSQLState());
  }

  @Test
  void aValueMayNotGoBothEncryptedAndInTheClear() throws Exception {
    assertRefused(
        query(sending(new ServerSql.Encrypted(FIRST), new ServerSql.Clear(FIRST))), Set.of());
    assertRefused(
        query(
            sending(
                new ServerSql.Clear(call("ABS", FIRST)),
                new ServerSql.Encrypted(call("+", FIRST, SECOND)))),
        Set.of());
    Term constant = new Term.Constant(Value.of(7));
    assertRefused(
        query(
            ServerSql.concat(
                sending(new ServerSql.Encrypted(constant)),
                new ServerSql("7", List.of(), List.of(constant)))),
        Set.of());
  }

  @Test
  void aProtectedValueMayNotGoInTheClear() throws Exception {
    Plan showing = query(sending(new ServerSql.Clear(FIRST)));
    assertRefused(showing, Set.of(0));
    assertRefused(plan(showing.action(), Set.of(0), List.of()), Set.of());
    assertRefused(query(sending(new ServerSql.Clear(call("ABS", DECRYPTED)))), Set.of());
    assertRefused(query(sending(new ServerSql.Outcome(FIRST))), Set.of(0));
    assertRefused(query(sending(new ServerSql.Outcome(call(Op.IS_NULL, DECRYPTED)))), Set.of());
  }

  @Test
  void whatShowsNoProtectedValuePasses() throws Exception {
    Plan plan =
        query(
            sending(
                new ServerSql.Encrypted(FIRST),
                new ServerSql.Clear(SECOND),
                new ServerSql.Outcome(call(Op.IS_NULL, FIRST)),
                new ServerSql.Generated()));
    assertDoesNotThrow(() -> PlanChecker.check(plan, Set.of(0)));
  }

  @Test
  void aLeakIsFoundWhereverAPlanCanHoldSql() throws Exception {
    ServerSql leak = sending(new ServerSql.Clear(DECRYPTED));
    List<Object> actions = holding(Plan.Action.class, leak, Set.of());
    assertEquals(
        Set.of(
            Plan.Select.class,
            Write.Insert.class,
            Write.Direct.class,
            Write.Computed.class,
            Write.Conflicting.class,
            Write.InsertByRow.class,
            Write.ChangeByRow.class),
        Set.copyOf(actions.stream().map(Object::getClass).toList()));
    for (Object action : actions) {
      assertRefused(plan((Plan.Action) action, Set.of(), List.of()), Set.of());
    }
    assertRefused(
        plan(null, Set.of(), List.of((Fetch) holding(Fetch.class, leak, Set.of()).get(0))),
        Set.of());
  }

  /** One value of the type for each place in it that can hold the statement; all else is empty. */
  private static List<Object> holding(Type type, ServerSql sql, Set<Type> around)
      throws ReflectiveOperationException {
    List<Object> values = new ArrayList<>();
    if (type == ServerSql.class) {
      values.add(sql);
    } else if (type instanceof ParameterizedType list && list.getRawType() == List.class) {
      holding(list.getActualTypeArguments()[0], sql, around)
          .forEach(value -> values.add(List.of(value)));
    } else if (type instanceof Class<?> part
        && part.getName().startsWith("dev.cipolla.plan.")
        && part != Step.class
        && !around.contains(part)) {
      Set<Type> inside = Set.copyOf(Stream.concat(around.stream(), Stream.of(type)).toList());
      for (Class<?> kind : part.isSealed() ? part.getPermittedSubclasses() : new Class<?>[0]) {
        values.addAll(holding(kind, sql, inside));
      }
      RecordComponent[] components =
          part.isRecord() ? part.getRecordComponents() : new RecordComponent[0];
      Class<?>[] types =
          Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
      for (int i = 0; i < components.length; i++) {
        for (Object value : holding(components[i].getGenericType(), sql, inside)) {
          Object[] arguments =
              Stream.of(types).map(own -> Array.get(Array.newInstance(own, 1), 0)).toArray();
          arguments[i] = value;
          values.add(part.getConstructor(types).newInstance(arguments));
        }
      }
    }
    return values;
  }
}

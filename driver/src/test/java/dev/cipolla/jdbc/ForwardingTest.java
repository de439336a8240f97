package dev.cipolla.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.io.Reader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.sql.CallableStatement;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.Time;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/**
 * Each forwarded call reaches the same overload with the same arguments, and returns its result.
 */
class ForwardingTest {
  private static Twins twins;
  private static Connection connection;

  private final List<Object> received = new ArrayList<>();
  private Object answer;

  @BeforeAll
  static void connect() throws Exception {
    twins = new Twins(false, "secret");
    connection = twins.encrypted("");
  }

  @AfterAll
  static void close() throws Exception {
    connection.close();
    twins.close();
  }

  @Test
  void resultSet() throws Exception {
    check(ForwardingResultSet.class, new PlainResultSet(mock(ResultSet.class), null), 180);
  }

  @Test
  void connection() throws Exception {
    Connection real = DriverManager.getConnection(twins.serverUrl);
    AtomicBoolean opened = new AtomicBoolean();
    Connection mock = mock(Connection.class);
    Connection raw =
        (Connection)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Connection.class},
                (self, method, arguments) -> {
                  try {
                    return method.invoke(opened.get() ? mock : real, arguments);
                  } catch (InvocationTargetException e) {
                    throw e.getCause();
                  }
                });
    Connection wrapper = dev.cipolla.Cipolla.wrap(raw, twins.settings());
    opened.set(true);
    check(ForwardingConnection.class, wrapper, 35);
    real.close();
  }

  @Test
  void databaseMetaData() throws Exception {
    DatabaseMetaData wrapper =
        new ForwardingDatabaseMetaData(mock(DatabaseMetaData.class)) {
          @Override
          ResultSet guard(ResultSet rows) {
            return rows;
          }

          @Override
          public Connection getConnection() {
            return connection;
          }
        };
    check(ForwardingDatabaseMetaData.class, wrapper, 170);
  }

  @Test
  void preparedAndCallableStatements() throws Exception {
    CipollaConnection ours = (CipollaConnection) connection;
    CallableStatement wrapper =
        new CipollaCallableStatement(
            ours, ResultOptions.DEFAULT, "CALL 1", (on, sql) -> mock(CallableStatement.class));
    check(AbstractPreparedStatement.class, wrapper, 45);
    check(AbstractCallableStatement.class, wrapper, 110);
  }

  private void check(Class<?> forwarding, Object wrapper, int atLeast) throws Exception {
    List<Method> methods =
        Arrays.stream(forwarding.getDeclaredMethods())
            .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.isSynthetic())
            .toList();
    for (Method method : methods) {
      Object[] arguments =
          IntStream.range(0, method.getParameterCount())
              .mapToObj(i -> sample(method.getParameterTypes()[i], i + 1))
              .toArray();
      received.clear();
      Object result = method.invoke(wrapper, arguments);
      assertThat(received)
          .as("%s", method)
          .containsExactly(method.getName(), method.getParameterTypes(), arguments);
      assertThat(result).as("%s", method).isEqualTo(answer);
    }
    assertThat(methods).hasSizeGreaterThan(atLeast);
  }

  private <T> T mock(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {type},
            (self, method, arguments) -> {
              if (method.getDeclaringClass() == Object.class) {
                return method.getName().equals("equals")
                    ? self == arguments[0]
                    : method.invoke(type);
              }
              Collections.addAll(
                  received,
                  method.getName(),
                  method.getParameterTypes(),
                  arguments == null ? new Object[0] : arguments);
              answer = sample(method.getReturnType(), 42);
              return answer;
            }));
  }

  private Object sample(Class<?> type, int seed) {
    return switch (type.getSimpleName()) {
      case "boolean" -> seed % 2 == 0;
      case "byte" -> (byte) seed;
      case "short" -> (short) seed;
      case "int" -> seed;
      case "long" -> (long) seed;
      case "float" -> (float) seed;
      case "double" -> (double) seed;
      case "String", "Object" -> "text " + seed;
      case "BigDecimal" -> BigDecimal.valueOf(seed);
      case "Date" -> new Date(seed);
      case "Time" -> new Time(seed);
      case "Timestamp" -> new Timestamp(seed);
      case "Calendar" -> new GregorianCalendar(2000, 1, seed);
      case "InputStream" -> InputStream.nullInputStream();
      case "Reader" -> Reader.nullReader();
      case "SQLType" -> JDBCType.VARCHAR;
      case "Class" -> String.class;
      case "Properties" -> new Properties();
      default ->
          type.isArray()
              ? java.lang.reflect.Array.newInstance(type.getComponentType(), seed)
              : type.isInterface() ? mock(type) : null;
    };
  }
}

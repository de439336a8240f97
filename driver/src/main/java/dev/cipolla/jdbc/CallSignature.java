package dev.cipolla.jdbc;

import dev.cipolla.catalog.Catalog;
import dev.cipolla.engine.Prepared;
import dev.cipolla.engine.Session;
import dev.cipolla.routine.CallStatement;
import dev.cipolla.routine.Procedures;
import dev.cipolla.routine.Signature;
import dev.cipolla.schema.Procedure;
import dev.cipolla.sql.Shape;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.ParameterMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The parameters of a catalog procedure, in the order of one call's placeholders. */
final class CallSignature {
  /** {@code mode} is a constant of {@link ParameterMetaData}, which DatabaseMetaData's equal. */
  record Parameter(String name, int mode, SqlType type) {}

  /** Stands for a placeholder inside an expression. */
  private static final Parameter OPERAND =
      new Parameter("", ParameterMetaData.parameterModeIn, SqlType.of(Kind.VARCHAR));

  private CallSignature() {}

  /** In the order of their declaration. */
  static List<Parameter> parameters(Procedure procedure, Session session) throws SQLException {
    return of(Signature.of(procedure, session.dialect().syntax()).parameters());
  }

  private static List<Parameter> of(List<Signature.Parameter> signature) {
    List<Parameter> parameters = new ArrayList<>();
    for (Signature.Parameter declared : signature) {
      int mode =
          switch (declared.mode()) {
            case IN -> ParameterMetaData.parameterModeIn;
            case OUT -> ParameterMetaData.parameterModeOut;
            case INOUT -> ParameterMetaData.parameterModeInOut;
          };
      parameters.add(new Parameter(declared.name(), mode, declared.type()));
    }
    return parameters;
  }

  /** One for each placeholder. Those of any other statement than a CALL are inputs. */
  static List<Parameter> of(Prepared prepared, CipollaConnection connection) throws SQLException {
    List<Parameter> placed = new ArrayList<>(Collections.nCopies(prepared.placeholders(), OPERAND));
    if (!prepared.verb().equals("CALL")
        && !connection.options.has(Habit.BLOCKS_ASSIGN_PLACEHOLDERS)) {
      return placed;
    }
    connection.lock.lock();
    try {
      Session session = connection.session();
      Shape shape = Shape.split(prepared.sql(), session.environment().syntax()).get(0);
      if (connection.options.has(Habit.BLOCKS_ASSIGN_PLACEHOLDERS)) {
        return !prepared.passesThrough() && Procedures.isBlock(shape)
            ? of(Procedures.placeholders(session, shape))
            : placed;
      }
      CallStatement call = CallStatement.of(shape);
      Catalog catalog = session.store().current();
      Optional<Procedure> procedure =
          call.returns()
              ? catalog.schema().programs().function(call.procedure())
              : catalog.procedure(call.procedure());
      if (call.returns() && procedure.isPresent()) {
        SqlType type =
            Objects.requireNonNull(
                Signature.of(procedure.get(), session.dialect().syntax()).returns());
        placed.set(0, new Parameter("", ParameterMetaData.parameterModeOut, type));
      }
      List<Parameter> declared =
          procedure.isEmpty() ? List.of() : parameters(procedure.get(), session);
      for (int i = 0; i < Math.min(declared.size(), call.arguments().size()); i++) {
        int placeholder = call.arguments().get(i).placeholder();
        if (placeholder >= 0) {
          placed.set(placeholder, declared.get(i));
        }
      }
      return placed;
    } finally {
      connection.lock.unlock();
    }
  }

  /** Connector/J gives text no precision here, and times the digits of their fraction. */
  static ColumnType describe(SqlType type, CipollaConnection connection) {
    ColumnType column = connection.getters.describe(type);
    int precision =
        switch (type.kind()) {
          case TIME, DATETIME, TIMESTAMP -> type.scale();
          default -> type.kind().isText() || type.kind().isBinary() ? 0 : column.precision();
        };
    return new ColumnType(
        column.jdbcType(),
        column.name(),
        column.javaClass(),
        precision,
        column.scale(),
        column.signed(),
        column.caseSensitive());
  }
}

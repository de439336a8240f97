package dev.cipolla.engine;

import dev.cipolla.engine.Routed.Effect;
import dev.cipolla.sql.EmbeddedSql;
import dev.cipolla.sql.Feature;
import dev.cipolla.sql.SessionStatement;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.StatementKind;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds what a statement needs from its session, and what it does to it. */
final class Effects {
  private Effects() {}

  static Set<Effect> of(Shape shape, @Nullable SessionStatement tree) {
    Set<Effect> effects = EnumSet.noneOf(Effect.class);
    Tokens in = shape.tokens();
    boolean runsNow = runsExpressions(shape);
    if (runsNow && !Counters.callsIn(shape).isEmpty()) {
      effects.add(Effect.READS_COUNTERS);
    } else if (!shape.tableNames().isEmpty()) {
      effects.add(Effect.NAMES_TABLES);
    }
    if (shape.syntax().has(Feature.SESSION_STATEMENTS)
        && (Diagnostics.areShownBy(shape, tree)
            || (runsNow && !Diagnostics.countVariables(shape).isEmpty()))) {
      effects.add(Effect.READS_WARNINGS);
    }
    if (shape.syntax().has(Feature.SETTINGS_ARE_NO_VARIABLES) && Catalogs.setsPath(shape)) {
      effects.add(Effect.CHANGES_SETTINGS);
    } else if (maySetSettings(shape, tree)) {
      boolean readsOtherwise =
          (tree instanceof SessionStatement.Assignments
                  && shape.syntax().has(Feature.SET_CHANGES_SYNTAX))
              || shape.text().toLowerCase(Locale.ROOT).contains("sql_mode");
      effects.add(readsOtherwise ? Effect.CHANGES_SETTINGS : Effect.MAY_CHANGE_SETTINGS);
    }
    if (shape.kind() == StatementKind.DEFINITION && tree == null) {
      effects.add(
          shape.words().contains("temporary") ? Effect.MAKES_TEMPORARY : Effect.CHANGES_TABLES);
    }
    if (shape.kind() == StatementKind.QUERY && setsVariables(shape.tokens())) {
      effects.add(Effect.SETS_VARIABLES);
    }
    if (in.at("START", "TRANSACTION") || (in.at("BEGIN") && !shape.words().contains("end"))) {
      effects.add(Effect.BEGINS);
    }
    return effects;
  }

  /** False for a definition that only stores them, as that of a routine does. */
  static boolean runsExpressions(Shape shape) {
    return switch (shape.kind()) {
      case DEFINITION -> EmbeddedSql.definedObject(shape).equals("TABLE");
      case CONTROL -> false;
      default -> true;
    };
  }

  private static boolean maySetSettings(Shape shape, @Nullable SessionStatement tree) {
    if (tree instanceof SessionStatement.Assignments set) {
      // A stored function may set one.
      return !set.ofSettings().isEmpty()
          || set.all().stream().anyMatch(one -> one.has(token -> token.is("(")));
    }
    Tokens in = shape.tokens();
    return shape.kind() == StatementKind.PROGRAM
        || (in.at("BEGIN") && shape.words().contains("end"))
        || in.at("ALTER", "SESSION");
  }

  private static boolean setsVariables(Tokens in) {
    for (; !in.atEnd(); in.next()) {
      if (VariableName.isUser(in.peek()) && (in.peek(-1).is("INTO") || in.peek(1).is(":="))) {
        return true;
      }
    }
    return false;
  }
}

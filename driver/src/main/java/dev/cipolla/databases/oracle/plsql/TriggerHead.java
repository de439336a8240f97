package dev.cipolla.databases.oracle.plsql;

import dev.cipolla.error.Errors;
import dev.cipolla.routine.Units;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The heading of a CREATE TRIGGER.
 *
 * @param events none for a trigger on anything but writes
 * @param columns those of UPDATE OF
 * @param obstacle the part of it that the driver cannot follow, if any
 * @param state the token at which ENABLE or DISABLE stands, or would
 * @param when the token at which the parenthesis of WHEN opens, or -1
 * @param body the token at which the body starts
 */
public record TriggerHead(
    Tokens in,
    String name,
    String table,
    boolean before,
    List<Trigger.Event> events,
    Set<String> columns,
    String oldName,
    String newName,
    boolean forEachRow,
    @Nullable String obstacle,
    int state,
    int when,
    int body) {
  private static final String[] AFTER_CLAUSES = {
    "ENABLE", "DISABLE", "WHEN", "DECLARE", "BEGIN", "CALL", "COMPOUND"
  };

  public static TriggerHead of(String sql, Syntax syntax) throws SQLException {
    Tokens in = Tokens.of(sql, syntax);
    in.until("TRIGGER");
    in.expect("TRIGGER");
    in.accept("IF", "NOT", "EXISTS");
    String name = String.join(".", in.qualifiedName());
    String timing = in.next().key();
    in.accept("OF");
    List<Trigger.Event> events = new ArrayList<>();
    Set<String> columns = new HashSet<>();
    while (in.at("INSERT") || in.at("UPDATE") || in.at("DELETE")) {
      events.add(Trigger.Event.valueOf(in.next().key()));
      for (boolean more = in.accept("OF"); more; more = in.accept(",")) {
        columns.add(in.identifier());
      }
      in.accept("OR");
    }
    in.until("ON");
    in.expect("ON");
    String table = String.join(".", in.qualifiedName());
    Map<String, String> rows = new HashMap<>(Map.of("OLD", "OLD", "NEW", "NEW"));
    in.accept("REFERENCING");
    while (rows.containsKey(in.peek().key())) {
      String row = in.next().key();
      in.accept("AS");
      rows.put(row, in.identifier());
    }
    boolean forEachRow = in.accept("FOR", "EACH", "ROW");
    String unread = in.at("FOLLOWS") ? "FOLLOWS" : "this clause";
    boolean hasMore = !in.until(AFTER_CLAUSES).isBlank();
    int state = in.position();
    in.acceptAny("ENABLE", "DISABLE");
    int when = in.accept("WHEN") ? in.position() : -1;
    if (when >= 0) {
      in.balanced();
    }
    String obstacle =
        timing.equals("FOR")
            ? "COMPOUND TRIGGER"
            : timing.equals("INSTEAD")
                ? "INSTEAD OF"
                : !forEachRow || events.isEmpty()
                    ? "a trigger without FOR EACH ROW"
                    : hasMore ? unread : null;
    return new TriggerHead(
        in,
        name,
        table,
        timing.equals("BEFORE"),
        events.stream().distinct().toList(),
        columns,
        Objects.requireNonNull(rows.get("OLD")),
        Objects.requireNonNull(rows.get("NEW")),
        forEachRow || timing.equals("FOR"),
        obstacle,
        state,
        when,
        in.position());
  }

  boolean enabled() {
    return !in.get(state).is("DISABLE");
  }

  /** The statement of the same trigger, switched on or off. */
  public String switched(boolean on) {
    Token place = in.get(state);
    int rest =
        place.is("ENABLE") || place.is("DISABLE") ? in.get(state + 1).start() : place.start();
    return in.sql().substring(0, place.start()) + (on ? "" : "DISABLE ") + in.sql().substring(rest);
  }

  boolean bodyWrites() {
    in.seek(body);
    while (!in.atEnd() && Stream.of("INSERT", "UPDATE", "DELETE", "MERGE").noneMatch(in::at)) {
      in.next();
    }
    return !in.atEnd();
  }

  /** Whether an UPDATE that sets these columns sets one of those that are asked about. */
  boolean sets(@Nullable Set<String> assigned, Set<String> asked) throws SQLException {
    if (assigned == null) {
      throw Errors.refusal(
          "an UPDATE through a view or subquery, since the trigger "
              + name
              + " asks which columns it sets",
          "Update the table itself.");
    }
    return !Collections.disjoint(assigned, asked);
  }

  /** The body as a block for one event, with variables in place of its rows. */
  String block(Trigger.Event event, @Nullable Set<String> assigned, Units.RowNames names)
      throws SQLException {
    StringBuilder text = new StringBuilder("BEGIN IF ");
    if (when < 0) {
      text.append("1 = 1");
    } else {
      in.seek(when);
      while (in.position() < body) {
        text.append(row(in.peek().isName() ? in.peek().text() : "", names));
      }
    }
    text.append(" THEN ");
    in.seek(body);
    in.accept("CALL");
    while (!in.atEnd() && !(in.at(";") && in.peek(1).kind() == Token.Kind.END)) {
      Token token = in.peek();
      if (Stream.of("INSERTING", "UPDATING", "DELETING").anyMatch(token::is)) {
        boolean holds = in.next().key().startsWith(event.name().substring(0, "UPDAT".length()));
        if (in.accept("(")) {
          Set<String> asked = Set.of(in.string().toUpperCase(Locale.ROOT));
          in.expect(")");
          holds = holds && sets(assigned, asked);
        }
        text.append(holds ? " (1 = 1)" : " (1 = 0)");
      } else {
        boolean marked = token.kind() == Token.Kind.VARIABLE && token.text().startsWith(":");
        text.append(row(marked ? token.text().substring(1).toUpperCase(Locale.ROOT) : "", names));
      }
    }
    return text + "; END IF; END;";
  }

  /** Takes a column of the row of this name, if there is such a row, and otherwise one token. */
  private String row(String row, Units.RowNames names) throws SQLException {
    int at = in.position();
    String gap = in.get(at - 1).end() < in.next().start() ? " " : "";
    return (row.equals(oldName) || row.equals(newName)) && in.accept(".")
        ? " " + SqlText.name(names.of(row.equals(newName), in.identifier(), at), in.syntax())
        : gap + in.source(at, at + 1);
  }
}

package dev.cipolla.ddl;

import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.SqlText;
import dev.cipolla.schema.Trigger;
import dev.cipolla.sql.Tokens;
import java.sql.SQLException;
import java.util.List;

/**
 * A CREATE TRIGGER statement.
 *
 * @param name after its database, if that was written; and so is {@code table}
 * @param header the statement up to its body, as it was written
 * @param body as the default mode reads it
 */
record CreateTrigger(
    List<String> name,
    List<String> table,
    boolean before,
    Trigger.Event event,
    boolean replaces,
    String header,
    String body) {
  static CreateTrigger read(Tokens in) throws SQLException {
    in.seek(0);
    in.expect("CREATE");
    boolean replaces = in.accept("OR", "REPLACE");
    in.until("TRIGGER");
    in.expect("TRIGGER");
    in.accept("IF", "NOT", "EXISTS");
    List<String> name = in.qualifiedName();
    boolean before = in.at("BEFORE");
    in.expect(before ? "BEFORE" : "AFTER");
    Trigger.Event event =
        in.at("INSERT")
            ? Trigger.Event.INSERT
            : in.at("UPDATE") ? Trigger.Event.UPDATE : Trigger.Event.DELETE;
    in.expect(event.name(), "ON");
    List<String> table = in.qualifiedName();
    in.expect("FOR", "EACH", "ROW");
    if (!in.peek(1).is(":") && in.acceptAny("FOLLOWS", "PRECEDES")) {
      in.next();
    }
    String header = in.source(0, in.position());
    return new CreateTrigger(name, table, before, event, replaces, header, SqlText.rest(in));
  }

  String ownName() {
    return name.get(name.size() - 1);
  }

  Trigger trigger(String onTable, int order, Procedure.Settings settings) {
    return new Trigger(ownName(), onTable, before, event, order, body, settings, false);
  }

  /** Leaves out the body, whose constants may be protected values. */
  @Override
  public String toString() {
    return "CreateTrigger" + name;
  }
}

package dev.cipolla.schema;

import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;

/**
 * A trigger that lives in the catalog, and that the driver runs. The server has a stand-in of the
 * same name, which stops the writes of clients that would skip it.
 *
 * @param order its place among the triggers of the same table, time and event
 * @param body the statement after FOR EACH ROW, or all of it if {@link #isWhole}
 * @param moving true while it is handed from the server to the driver or back, when it is not known
 *     which of them would run it
 */
public record Trigger(
    String name,
    String table,
    boolean before,
    Event event,
    int order,
    String body,
    Procedure.Settings settings,
    boolean moving) {
  public enum Event {
    INSERT,
    UPDATE,
    DELETE;

    /** Whether the statement may cause it in a table that it writes. */
    public boolean mayComeFrom(Shape statement) {
      return switch (statement.verb()) {
        case "INSERT" ->
            this == INSERT || (this == UPDATE && statement.words().contains("duplicate"));
        case "REPLACE", "LOAD" -> this != UPDATE;
        default -> statement.verb().equals(name());
      };
    }
  }

  /**
   * Follows the name in each further entry of a trigger that has several events. No name has it.
   */
  public static final String FURTHER = "\"";

  public boolean isWhole() {
    return Procedure.Settings.NONE.equals(settings);
  }

  /** The name that it was created with. */
  public String declaredName() {
    return isWhole() ? name.split(FURTHER, 2)[0] : name;
  }

  /** Its CREATE statement up to the body. */
  public String header(Syntax syntax) {
    return "CREATE DEFINER=%s TRIGGER %s %s %s ON %s FOR EACH ROW"
        .formatted(
            settings.definer().sql(syntax),
            SqlText.name(name, syntax),
            before ? "BEFORE" : "AFTER",
            event,
            SqlText.name(table, syntax));
  }

  public String definition(Syntax syntax) {
    return isWhole() ? body : header(syntax) + " " + body;
  }

  public Trigger withTable(String newTable) {
    return new Trigger(name, newTable, before, event, order, body, settings, moving);
  }

  public Trigger withMoving(boolean isMoving) {
    return new Trigger(name, table, before, event, order, body, settings, isMoving);
  }

  /** Leaves out the body, whose constants may be protected values. */
  @Override
  public String toString() {
    return "Trigger[" + name + "]";
  }
}

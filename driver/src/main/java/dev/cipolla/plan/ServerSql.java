package dev.cipolla.plan;

import dev.cipolla.eval.Evaluator;
import dev.cipolla.plan.tree.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/**
 * SQL for the server, with what to bind to each placeholder.
 *
 * @param shown the terms whose values the server sees, bound or spelt out
 * @param hidden the terms whose values it gets encrypted
 */
public record ServerSql(
    String text, List<Evaluator> bindings, List<Term> shown, List<Term> hidden) {
  public static ServerSql of(String text) {
    return new ServerSql(text, List.of(), List.of(), List.of());
  }

  public static ServerSql join(
      String prefix, String separator, List<ServerSql> parts, String suffix) {
    StringJoiner text = new StringJoiner(separator, prefix, suffix);
    List<Evaluator> bindings = new ArrayList<>();
    List<Term> shown = new ArrayList<>();
    List<Term> hidden = new ArrayList<>();
    for (ServerSql part : parts) {
      text.add(part.text);
      bindings.addAll(part.bindings);
      shown.addAll(part.shown);
      hidden.addAll(part.hidden);
    }
    return new ServerSql(text.toString(), bindings, shown, hidden);
  }

  public static ServerSql concat(ServerSql... parts) {
    return join("", "", List.of(parts), "");
  }
}

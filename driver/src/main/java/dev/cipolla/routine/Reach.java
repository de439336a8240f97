package dev.cipolla.routine;

import dev.cipolla.plan.StoredLogic;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.Schema;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import dev.cipolla.sql.VariableName;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Finds what a body may do, from its words and from those of all the views, routines and triggers
 * that it may reach. It errs on the side of more.
 */
final class Reach {
  private static final Set<String> WRITING = Set.of("INSERT", "REPLACE", "UPDATE", "DELETE");
  private static final Set<String> VARYING =
      Set.of(
          "RAND",
          "UUID",
          "UUID_SHORT",
          "RANDOM_BYTES",
          "SYSDATE",
          "NEXT",
          "NEXTVAL",
          "SLEEP",
          "LAST_INSERT_ID",
          "GET_LOCK",
          "RELEASE_LOCK");

  /** Gives the definition of a function on the server, if there is one of this name. */
  interface ServerFunctions {
    Optional<Procedure> find(String name) throws SQLException;
  }

  private final Schema schema;
  private final Syntax syntax;
  private final ServerFunctions onServer;
  private final Set<String> words = new HashSet<>();
  private final Set<String> assigned = new HashSet<>();
  private final Set<String> called = new HashSet<>();
  private final Deque<String> unread = new ArrayDeque<>();
  private boolean reads;
  private boolean writes;
  private boolean varies;

  private Reach(Schema schema, Syntax syntax, ServerFunctions onServer) {
    this.schema = schema;
    this.syntax = syntax;
    this.onServer = onServer;
  }

  static StoredLogic.Effects of(
      List<String> bodies, Schema schema, Syntax syntax, ServerFunctions onServer)
      throws SQLException {
    Reach reach = new Reach(schema, syntax, onServer);
    reach.unread.addAll(bodies);
    while (!reach.unread.isEmpty()) {
      reach.read(Tokens.of(reach.unread.pop(), syntax));
    }
    return new StoredLogic.Effects(
        Set.copyOf(reach.words),
        Set.copyOf(reach.assigned),
        reach.reads || reach.writes,
        reach.writes,
        reach.varies || reach.writes);
  }

  private void read(Tokens in) throws SQLException {
    while (!in.atEnd()) {
      Token token = in.next();
      reads |= token.is("FROM");
      writes |= WRITING.contains(token.key()) && !in.at("(") && !in.peek(-2).is("FOR");
      // A procedure on the server may do anything.
      writes |=
          token.is("CALL") && (in.peek(1).is(".") || schema.procedure(in.peek().text()).isEmpty());
      varies |= VARYING.contains(token.key()) || token.kind() == Token.Kind.VARIABLE;
      boolean inList = in.peek(-2).is("SET") || in.peek(-2).is(",");
      if (VariableName.isUser(token)
          && (in.at(":=")
              || (inList && in.at("="))
              || in.peek(-2).is("INTO")
              || (inList && in.peek(-4).is("INTO")))) {
        assigned.add(VariableName.of(token.text()));
      }
      String word = Scope.fold(token.text());
      if (token.isName() && words.add(word)) {
        follow(word);
      }
      if (token.isName() && in.at("(") && called.add(word)) {
        Optional<Procedure> function = schema.programs().function(word);
        function = function.isPresent() ? function : onServer.find(word);
        if (function.isPresent()) {
          unread.add(Signature.body(function.get(), syntax));
        }
      }
    }
  }

  private void follow(String word) throws SQLException {
    schema.views().stream()
        .filter(view -> view.name().equalsIgnoreCase(word))
        .forEach(view -> unread.add(view.sql()));
    schema.programs().triggers().stream()
        .filter(trigger -> trigger.table().equalsIgnoreCase(word))
        .forEach(trigger -> unread.add(trigger.body()));
    if (schema.programs().answersTo(word)) {
      unread.add(schema.programs().function(word).orElseThrow().sql());
    }
    Optional<Procedure> procedure = schema.procedure(word);
    if (procedure.isPresent()) {
      unread.add(Signature.body(procedure.get(), syntax));
    }
  }
}

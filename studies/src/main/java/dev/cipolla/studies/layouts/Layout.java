package dev.cipolla.studies.layouts;

import dev.cipolla.studies.StudyContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** One table of a suite: a control, or a choice of open and sealed onions. */
record Layout(Suite suite, Kind kind) {
  /** An onion that is named RND is stored, but sealed under that layer. */
  enum Kind {
    PLAIN,
    DRIVER_ONLY,
    DET_OPE,
    DET_RND,
    RND_OPE,
    RND_RND
  }

  static List<Layout> all() {
    return Stream.of(Suite.values())
        .flatMap(suite -> Stream.of(Kind.values()).map(kind -> new Layout(suite, kind)))
        .toList();
  }

  Layout baseline() {
    return new Layout(suite, Kind.PLAIN);
  }

  boolean isEncrypted() {
    return kind != Kind.PLAIN && kind != Kind.DRIVER_ONLY;
  }

  String target() {
    return kind == Kind.PLAIN ? StudyContext.PLAIN : StudyContext.CIPOLLA;
  }

  String table() {
    return "suite" + suite.number() + "_" + kind.name().toLowerCase(Locale.ROOT);
  }

  String column() {
    return suite.hasPayload() ? "payload" : "id";
  }

  String label() {
    return switch (kind) {
      case PLAIN -> "plain";
      case DRIVER_ONLY -> "driver only";
      default -> kind.name().replace("_", ", ") + (suite.encryptsInteger() ? ", HOM" : "");
    };
  }

  /** A primary key needs an open equality onion. */
  boolean isKeyed() {
    return !isEncrypted() || suite.hasPayload() || opensEquality();
  }

  String definition() {
    return "CREATE TABLE " + table() + " (" + suite.columns(isKeyed()) + ")";
  }

  List<String> policy() {
    if (!isEncrypted()) {
      return List.of();
    }
    List<String> words =
        new ArrayList<>(
            List.of(opensEquality() ? "eq" : "sealed-eq", opensOrder() ? "order" : "sealed-order"));
    if (suite.encryptsInteger()) {
      words.add("sum");
    }
    return words;
  }

  /**
   * As the paper classes it: equality reveals nothing about a unique column, and order always does.
   */
  String security() {
    if (!isEncrypted()) {
      return "unsecure";
    }
    return opensOrder() || (opensEquality() && suite.hasPayload()) ? "partially secure" : "secure";
  }

  private boolean opensEquality() {
    return kind == Kind.DET_OPE || kind == Kind.DET_RND;
  }

  private boolean opensOrder() {
    return kind == Kind.DET_OPE || kind == Kind.RND_OPE;
  }
}

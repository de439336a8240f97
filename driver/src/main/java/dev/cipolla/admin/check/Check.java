package dev.cipolla.admin.check;

import dev.cipolla.admin.Database;
import dev.cipolla.admin.PlainDatabase;
import dev.cipolla.admin.StoredValues;
import dev.cipolla.admin.train.Workload;
import dev.cipolla.engine.Session;
import dev.cipolla.policy.Policy;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.sql.Masking;
import dev.cipolla.sql.Shape;
import dev.cipolla.sql.Syntax;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Checks a plain database and its workloads against a policy. */
public final class Check {
  private static final int LONGEST_TEXT = 1000;

  private Check() {}

  /** With {@code readsValues}, it tries to encrypt every stored value of the protected columns. */
  public static Report run(Database database, Policy policy, List<Path> files, boolean readsValues)
      throws SQLException {
    try (PlainDatabase plain = PlainDatabase.open(database)) {
      List<String> notes = new ArrayList<>();
      List<SchemaObject> all = plain.objects(policy, notice -> notes.add(notice + "."));
      plain
          .hiddenKinds()
          .forEach(
              kind ->
                  notes.add(
                      "This user cannot see the database's "
                          + kind
                          + ", so they are not checked."));
      Session session = plain.session();
      String name = String.valueOf(session.dialect().schemas().database(session.raw()));
      Syntax syntax = session.environment().syntax();
      List<Workload.Entry> entries = new ArrayList<>();
      for (Path file : files) {
        entries.addAll(Workload.read(file, syntax, name));
      }
      Checker checker = new Checker(session, policy, all);
      RowEstimates estimates = new RowEstimates(plain);
      if (!readsValues) {
        notes.add("The stored values are not checked.");
      }
      List<Report.Item> objects =
          objects(
              checker, readsValues ? plain.unfitValues(checker.catalog()) : List.of(), estimates);
      List<Report.Item> statements = new ArrayList<>();
      for (Workload.Entry entry : entries) {
        Finding finding = checker.judge(entry.sql());
        statements.add(
            new Report.Item(
                entry.name(),
                shown(entry.sql(), syntax),
                entry.line(),
                entry.count(),
                finding,
                estimates.of(finding)));
      }
      return new Report(name, objects, statements, notes);
    }
  }

  private static List<Report.Item> objects(
      Checker checker, List<StoredValues.Unfit> unfit, RowEstimates estimates) {
    List<Report.Item> items = new ArrayList<>();
    checker
        .objects()
        .forEach(
            (object, designed) -> {
              String values =
                  unfit.stream()
                      .filter(
                          each ->
                              object.kind() == SchemaObject.Kind.TABLE
                                  && each.table().equalsIgnoreCase(object.name()))
                      .map(StoredValues.Unfit::toString)
                      .collect(Collectors.joining(" "));
              Finding finding = values.isEmpty() ? designed : Finding.of(Verdict.REFUSED, values);
              boolean isKey =
                  object.kind().isPartOfTable() && object.kind() != SchemaObject.Kind.TABLE;
              if (!isKey || finding.verdict() == Verdict.REFUSED) {
                String kind = object.kind().words();
                items.add(
                    new Report.Item(object.name(), kind, 0, 1, finding, estimates.of(finding)));
              }
            });
    return items;
  }

  private static String shown(String sql, Syntax syntax) {
    try {
      String text =
          Shape.split(sql, syntax).stream()
              .map(Masking::withoutValues)
              .collect(Collectors.joining("; "));
      return text.length() > LONGEST_TEXT ? text.substring(0, LONGEST_TEXT) + "..." : text;
    } catch (SQLException unreadable) {
      return "(text that cannot be read)";
    }
  }
}

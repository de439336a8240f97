package dev.cipolla.databases.postgresql;

import dev.cipolla.databases.postgresql.syntax.PgNames;
import dev.cipolla.dialect.Sql;
import dev.cipolla.schema.SchemaObject;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Lists what the session's schema holds besides its tables, each with the SQL that creates it in
 * another.
 */
final class PgObjects {
  private static final String HERE =
      "(SELECT oid FROM pg_namespace WHERE nspname = current_schema())";
  private static final String OWN =
      " NOT EXISTS (SELECT FROM pg_depend e WHERE e.objid = %s AND e.deptype = 'e')";
  private static final String RELATIONS =
      " c.relnamespace = " + HERE + " AND" + OWN.formatted("c.oid");
  private static final String TYPES = " t.typnamespace = " + HERE + " AND" + OWN.formatted("t.oid");
  private static final String SEQUENCES =
      " FROM pg_sequence s JOIN pg_class c ON c.oid = seqrelid"
          + " LEFT JOIN pg_depend d ON d.objid = c.oid AND d.classid = 'pg_class'::regclass AND d.deptype IN ('a', 'i')"
          + " LEFT JOIN pg_class t ON t.oid = d.refobjid LEFT JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum = d.refobjsubid WHERE"
          + RELATIONS;
  private static final String ROUTINES =
      " FROM pg_proc p WHERE p.pronamespace = "
          + HERE
          + " AND p.prokind IN ('f', 'p') AND"
          + OWN.formatted("p.oid");
  private static final String USED_BY_TABLES =
      "EXISTS (SELECT FROM pg_depend WHERE refobjid = p.oid AND classid IN ('pg_attrdef'::regclass, 'pg_constraint'::regclass))";
  private static final String ROUTINE =
      "replace(pg_get_functiondef(p.oid), ' ' || quote_ident(current_schema()) || '.' || quote_ident(p.proname) || '(', ' ' || quote_ident(p.proname) || '(')";
  private static final String SIGNATURE =
      "p.proname || '(' || pg_get_function_identity_arguments(p.oid) || ')'";

  /** Each gives a name, the table that it belongs to or else nothing, and SQL. */
  private static final List<Map.Entry<SchemaObject.Kind, String>> DEFINITIONS =
      List.of(
          Map.entry(
              SchemaObject.Kind.PREREQUISITE,
              "SELECT extname, '', format('CREATE EXTENSION IF NOT EXISTS %I', extname) FROM pg_extension WHERE extnamespace = "
                  + HERE
                  + " ORDER BY oid"),
          Map.entry(
              SchemaObject.Kind.PREREQUISITE,
              """
          SELECT typname, '', CASE typtype
            WHEN 'e' THEN format('CREATE TYPE %I AS ENUM (%s)', typname, (SELECT string_agg(quote_literal(enumlabel), ', ' ORDER BY enumsortorder) FROM pg_enum WHERE enumtypid = t.oid))
            WHEN 'c' THEN format('CREATE TYPE %I AS (%s)', typname, (SELECT string_agg(format('%I %s', attname, format_type(atttypid, atttypmod)), ', ' ORDER BY attnum)
              FROM pg_attribute WHERE attrelid = typrelid AND attnum > 0 AND NOT attisdropped))
            ELSE concat(format('CREATE DOMAIN %I AS %s', typname, format_type(typbasetype, typtypmod)), ' DEFAULT ' || typdefault, CASE WHEN typnotnull THEN ' NOT NULL' END,
              (SELECT string_agg(format(' CONSTRAINT %I %s', conname, pg_get_constraintdef(oid)), '' ORDER BY conname) FROM pg_constraint WHERE contypid = t.oid AND contype = 'c')) END
          FROM pg_type t WHERE (typtype IN ('e', 'd') OR EXISTS (SELECT FROM pg_class WHERE oid = typrelid AND relkind = 'c')) AND"""
                  + TYPES
                  + " ORDER BY t.oid"),
          Map.entry(
              SchemaObject.Kind.PREREQUISITE,
              "SELECT "
                  + SIGNATURE
                  + ", '', "
                  + ROUTINE
                  + ROUTINES
                  + " AND "
                  + USED_BY_TABLES
                  + " ORDER BY p.oid"),
          Map.entry(
              SchemaObject.Kind.SEQUENCE,
              "SELECT c.relname, '', format('CREATE SEQUENCE %I AS %s START WITH %s INCREMENT BY %s MINVALUE %s MAXVALUE %s CACHE %s %s', c.relname, format_type(seqtypid, NULL),"
                  + " seqstart, seqincrement, seqmin, seqmax, seqcache, CASE WHEN seqcycle THEN 'CYCLE' ELSE 'NO CYCLE' END)"
                  + SEQUENCES
                  + " AND d.deptype IS DISTINCT FROM 'i' ORDER BY 1"),
          Map.entry(
              SchemaObject.Kind.ADDITION,
              "SELECT c.relname, t.relname, format('ALTER SEQUENCE %I OWNED BY %I.%I', c.relname, t.relname, a.attname)"
                  + SEQUENCES
                  + " AND d.deptype = 'a' ORDER BY 1"),
          Map.entry(
              SchemaObject.Kind.ADDITION,
              "SELECT c.relname, '', format('COMMENT ON TABLE %I IS %L', c.relname, obj_description(c.oid, 'pg_class')) FROM pg_class c"
                  + " WHERE relkind = 'r' AND obj_description(c.oid, 'pg_class') IS NOT NULL AND"
                  + RELATIONS
                  + " ORDER BY 1"));

  private static final List<Map.Entry<SchemaObject.Kind, String>> PROGRAMS =
      List.of(
          Map.entry(
              SchemaObject.Kind.FUNCTION,
              "SELECT "
                  + SIGNATURE
                  + ", '', "
                  + ROUTINE
                  + ROUTINES
                  + " AND NOT "
                  + USED_BY_TABLES
                  + " ORDER BY p.oid"),
          Map.entry(
              SchemaObject.Kind.VIEW,
              "SELECT relname, '', format('CREATE VIEW %I%s AS %s', relname, ' WITH (' || array_to_string(reloptions, ', ') || ')', rtrim(pg_get_viewdef(c.oid), ';'))"
                  + " FROM pg_class c WHERE relkind = 'v' AND"
                  + RELATIONS
                  + " ORDER BY 1"),
          // The function comes along, since its body decides whether the trigger can stay on the
          // server.
          Map.entry(
              SchemaObject.Kind.TRIGGER,
              "SELECT tgname, relname, concat(CASE WHEN p.pronamespace = c.relnamespace AND"
                  + OWN.formatted("p.oid")
                  + " THEN "
                  + ROUTINE
                  + " || ';' END, pg_get_triggerdef(g.oid, true),"
                  + " CASE WHEN tgenabled = 'D' THEN format('; ALTER TABLE %I DISABLE TRIGGER %I', relname, tgname) END)"
                  + " FROM pg_trigger g JOIN pg_class c ON c.oid = tgrelid JOIN pg_proc p ON p.oid = tgfoid WHERE NOT tgisinternal AND"
                  + RELATIONS
                  + " ORDER BY 2, 1"),
          Map.entry(
              SchemaObject.Kind.ADDITION,
              "SELECT relname, '', format('CREATE MATERIALIZED VIEW %I AS %s', relname, rtrim(pg_get_viewdef(c.oid), ';')) FROM pg_class c WHERE relkind = 'm' AND"
                  + RELATIONS
                  + " ORDER BY c.oid"),
          Map.entry(
              SchemaObject.Kind.ADDITION,
              "SELECT x.relname, c.relname, COALESCE('ALTER TABLE ' || quote_ident(c.relname) || ' ADD CONSTRAINT ' || quote_ident(k.conname) || ' ' || pg_get_constraintdef(k.oid), pg_get_indexdef(i.indexrelid, 0, true))"
                  + " FROM pg_index i JOIN pg_class c ON c.oid = indrelid JOIN pg_class x ON x.oid = indexrelid LEFT JOIN pg_constraint k ON k.conindid = x.oid AND k.contype IN ('u', 'x')"
                  + " WHERE i.indisvalid AND (c.relkind = 'm' OR NOT "
                  + PgTables.SIMPLE_INDEX
                  + ") AND"
                  + RELATIONS
                  + " ORDER BY 1"),
          Map.entry(
              SchemaObject.Kind.ADDITION,
              "SELECT conname, relname, format('ALTER TABLE %I ADD CONSTRAINT %I %s', relname, conname, pg_get_constraintdef(k.oid))"
                  + " FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid WHERE contype IN ('c', 'f') AND NOT "
                  + PgTables.SIMPLE_CONSTRAINT
                  + " AND"
                  + RELATIONS
                  + " ORDER BY 2, 1"),
          Map.entry(
              SchemaObject.Kind.ADDITION,
              "SELECT policyname, tablename, concat(format('CREATE POLICY %I ON %I AS %s FOR %s TO %s', policyname, tablename, permissive, cmd,"
                  + " (SELECT string_agg(quote_ident(r), ', ') FROM unnest(roles) r)), ' USING (' || qual || ')', ' WITH CHECK (' || with_check || ')') FROM pg_policies WHERE schemaname = current_schema() ORDER BY 2, 1"),
          Map.entry(
              SchemaObject.Kind.ADDITION,
              "SELECT relname, '', format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', relname) FROM pg_class c WHERE relrowsecurity AND"
                  + RELATIONS
                  + " ORDER BY 1"));

  private PgObjects() {}

  /** Types, sequences and the like. */
  static List<SchemaObject> definitions(Connection raw) throws SQLException {
    List<SchemaObject> objects = list(raw, DEFINITIONS);
    for (List<String> row :
        Sql.rows(
            raw,
            "SELECT c.relname, CASE WHEN d.deptype = 'i' THEN format('pg_get_serial_sequence(%L, %L)', quote_ident(t.relname), a.attname) ELSE quote_literal(quote_ident(c.relname)) END"
                + SEQUENCES
                + " AND has_table_privilege(c.oid, 'SELECT') ORDER BY 1")) {
      String state =
          Sql.column(
                  raw, "SELECT last_value || ', ' || is_called FROM " + PgNames.quote(row.get(0)))
              .get(0);
      objects.add(
          new SchemaObject(
              SchemaObject.Kind.ADDITION,
              row.get(0),
              row.get(0),
              PgBulkIo.SET_COUNTER + row.get(1) + ", " + state + ")"));
    }
    return objects;
  }

  /** All that holds expressions which the server computes. */
  static List<SchemaObject> programs(Connection raw) throws SQLException {
    return list(raw, PROGRAMS);
  }

  private static List<SchemaObject> list(
      Connection raw, List<Map.Entry<SchemaObject.Kind, String>> queries) throws SQLException {
    List<SchemaObject> objects = new ArrayList<>();
    for (Map.Entry<SchemaObject.Kind, String> query : queries) {
      Sql.rows(raw, query.getValue())
          .forEach(
              row ->
                  objects.add(
                      new SchemaObject(
                          query.getKey(),
                          row.get(0),
                          row.get(1).isEmpty() ? row.get(0) : row.get(1),
                          row.get(2))));
    }
    return objects;
  }

  static List<String> names(Connection raw, String kinds) throws SQLException {
    return PgSession.column(
        raw,
        "SELECT relname FROM pg_class c WHERE relkind IN ("
            + kinds
            + ") AND"
            + RELATIONS
            + " ORDER BY 1");
  }

  /** What a copy would lose without a word. */
  static List<String> uncopied(Connection raw) throws SQLException {
    return PgSession.column(
        raw,
        "SELECT 'the partitioned, inherited, foreign or row-restricted table ' || relname FROM pg_class c WHERE (relkind IN ('p', 'f') OR relforcerowsecurity OR"
            + " (relkind = 'r' AND EXISTS (SELECT FROM pg_inherits WHERE inhrelid = c.oid))) AND"
            + RELATIONS
            + " UNION ALL SELECT 'the rule ' || rulename FROM pg_rules WHERE schemaname = current_schema()"
            + " UNION ALL SELECT 'the aggregate ' || proname FROM pg_proc p WHERE prokind = 'a' AND pronamespace = "
            + HERE
            + " AND"
            + OWN.formatted("p.oid")
            + " UNION ALL SELECT 'the large objects in ' || relname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid WHERE relkind = 'r' AND attnum > 0 AND atttypid = 'oid'::regtype AND"
            + RELATIONS);
  }
}

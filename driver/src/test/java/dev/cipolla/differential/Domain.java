package dev.cipolla.differential;

import java.util.List;

/**
 * A column type with values to store and to compare with. The lists are short, so that filters
 * match and joins meet.
 *
 * @param strangers constants that the type cannot hold exactly
 * @param marker a value that only protected columns get, and that the server must never see
 */
record Domain(
    Family family, String sql, List<String> values, List<String> strangers, String marker) {
  /** Values of one family can be compared with each other. */
  enum Family {
    NUMBER,
    /** Too large for sums and products. */
    UNSIGNED,
    FLOAT,
    TIME,
    TEXT,
    DATE,
    ENUM,
    BYTES
  }

  static final List<String> MARKERS =
      List.of("Quokkafjord", "73918460", "2031-07-19", "Wombatreef");

  private static final String TEXTS =
      "'',' ','a','A','ab','ab ','Abc','ábc','b','ba','banana','Bandana','cabana','10','9','a%','a_c'";

  static final Domain INT =
      of(
          Family.NUMBER,
          "INT",
          "-3,-1,0,1,2,3,4,5,7,10,100",
          "1.5,-0.5,3000000000,'2',2e0",
          "73918460");

  static final Domain PARENT = of(Family.NUMBER, "INT", "1,2,3,5,8", "99", null);

  static final Domain CODE =
      of(Family.TEXT, "VARCHAR(12)", "'k1','K2','k3 ','m','n','o','p','q'", "'ké'", null);

  static final List<Domain> ALL =
      List.of(
          INT,
          INT,
          of(Family.NUMBER, "TINYINT", "-128,-1,0,1,2,3,5,127", "128,-129,2.5,'3'", null),
          of(
              Family.UNSIGNED,
              "BIGINT UNSIGNED",
              "0,1,9223372036854775808,18446744073709551615",
              "-1,0.5",
              null),
          of(Family.NUMBER, "BOOLEAN", "0,1", "0.5,'1'", null),
          of(Family.FLOAT, "FLOAT", "-2.5,0,0.25,1,1.5", "'1.5',3", null),
          of(
              Family.TIME,
              "TIME",
              "'00:00:00','08:30:00','23:59:59'",
              "'12:00:00','08:30:00.3'",
              null),
          of(
              Family.DATE,
              "TIMESTAMP",
              "'1980-01-01','2020-01-01 12:30:00','2020-01-31'",
              "'2020-01-01 12:29:58.7','2020-01-01 12:29:59.7','2020-01-01 12:30:00.3',20200131",
              "'2031-07-19 08:00:00'"),
          of(Family.NUMBER, "SMALLINT UNSIGNED", "0,1,2,3,7,100,65535", "-1,65536,0.5", null),
          of(
              Family.NUMBER,
              "BIGINT",
              "-5000000000,-1,0,1,2,4,10,5000000000",
              "1e30,0.1",
              "73918460"),
          of(
              Family.NUMBER,
              "DECIMAL(12,2)",
              "-7.25,-1,0,0.01,1,1.5,2,2.75,10,99.99,1234.56",
              "1.505,0.004,99999999999,'1.50',1.5e0",
              "73918460.25"),
          of(
              Family.NUMBER,
              "DECIMAL(7,4)",
              "-1.0001,0,0.3333,1,2,2.75,999.9999",
              "0.33333,1000",
              null),
          of(
              Family.UNSIGNED,
              "DECIMAL(20,0)",
              "1,89490200001234567890,89490200001234567891",
              "'89490200001234567891','1',0.5",
              null),
          // Halves and quarters add up exactly in any order.
          of(Family.FLOAT, "DOUBLE", "-2.5,-1,0,0.25,1,1.5,2,1024", "'1.5',3", null),
          of(
              Family.TEXT,
              "VARCHAR(24)",
              TEXTS,
              "'ABC','BANANA ','more text than any column holds'",
              "'Quokkafjord'"),
          of(
              Family.TEXT,
              "VARCHAR(40)",
              TEXTS + ",'the same long start, one','the same long start, two'",
              "'É'",
              "'Quokkafjord'"),
          of(Family.TEXT, "CHAR(12)", TEXTS, "'AB  ','thirteen long'", "'Quokkafjord'"),
          of(Family.TEXT, "TEXT", TEXTS, "'NAN'", "'Quokkafjord'"),
          of(
              Family.DATE,
              "DATE",
              "'1969-12-31','2000-02-29','2020-01-01','2020-01-31','2020-12-31','2024-02-29'",
              "'2020-01-01 00:00:01','2020-1-31','20200101',20200131",
              "'2031-07-19'"),
          of(
              Family.DATE,
              "DATETIME(3)",
              "'2000-02-29 23:59:59.999','2020-01-01','2020-01-01 12:30:00','2020-01-31 00:00:00.5'",
              "'2020-01-31 00:00:00.5004','2000-02-29 23:59:59.9996'",
              "'2031-07-19 08:00:00'"),
          of(Family.ENUM, "ENUM('low','mid','high')", "'low','mid','high'", "'MID','none'", null),
          of(
              Family.BYTES,
              "VARBINARY(12)",
              "x'',x'00',x'0000',x'61',x'41',x'ff01'",
              "'a'",
              "'Wombatreef'"));

  private static Domain of(
      Family family, String sql, String values, String strangers, String marker) {
    return new Domain(family, sql, split(values), split(strangers), marker);
  }

  private static List<String> split(String literals) {
    return List.of(literals.split(",(?! )"));
  }

  List<String> policyWords() {
    return switch (family) {
      case NUMBER, UNSIGNED -> List.of("eq", "order", "sum");
      case TEXT -> List.of("eq", "order", "search");
      case FLOAT, DATE, TIME -> List.of("eq", "order");
      case ENUM, BYTES -> List.of("eq");
    };
  }

  boolean canBeIndexed() {
    return !sql.equals("TEXT");
  }
}

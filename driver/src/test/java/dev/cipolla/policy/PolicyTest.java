package dev.cipolla.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Encoding;
import dev.cipolla.onion.Form;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PolicyTest {
  private static final String TEXT =
      """
      tables:
        Employees:
          salary: [sum, ORDER]
          email: [eq]
          grade: [sealed-eq]
          "größe: \\"x\\"": []
        jobs:
          "*": [eq, search]
          id: plain
      joins:
        - [employees.email, jobs.contact]
      """;

  @Test
  void givesEachColumnItsRuleWhateverTheCase() throws SQLException {
    Policy policy = Policy.parse(TEXT, "p");
    assertThat(policy.rule("EMPLOYEES", "Salary")).hasToString("[order, sum]");
    assertThat(policy.rule("employees", "grade")).hasToString("[sealed-eq]");
    assertThat(policy.rule("jobs", "title")).hasToString("[eq, search]");
    assertThat(
            List.of(
                policy.rule("jobs", "id"), policy.rule("employees", "id"), policy.rule("x", "y")))
        .containsOnly(Rule.PLAIN);
    assertThat(Policy.parse(policy.text(), "catalog")).isEqualTo(policy);
    assertThat(Policy.parse(Policy.EMPTY.text(), "catalog")).isEqualTo(Policy.EMPTY);
  }

  @Test
  void storesRndUnlessAnOpenDetHoldsTheValue() throws SQLException {
    SqlType text = SqlType.text(Kind.VARCHAR, 9, "utf8mb4_bin");
    assertThat(forms("jobs", "x", SqlType.BIGINT)).containsExactly(Form.DET);
    assertThat(forms("jobs", "x", text)).containsExactly(Form.RND, Form.DET, Form.SEARCH);
    assertThat(forms("employees", "grade", SqlType.BIGINT)).containsExactly(Form.RND, Form.DET);
    assertThatThrownBy(() -> forms("employees", "salary", text))
        .hasMessageContaining("'sum' on the VARCHAR column employees.salary");
  }

  @ParameterizedTest
  @CsvSource({"UTF-8,true", "UTF-16LE,true", "UTF-16LE,false", "UTF-16BE,true", "UTF-32LE,true"})
  void readsFilesAsPeopleSaveThem(String charset, boolean bom, @TempDir Path folder)
      throws Exception {
    String saved = (bom ? "\uFEFF" : "") + TEXT.replace("\n", "\r\n");
    Path file = Files.write(folder.resolve("p.yaml"), saved.getBytes(Charset.forName(charset)));
    assertThat(Policy.read(file)).isEqualTo(Policy.parse(TEXT, "p"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          tabels: {}                         | line 1: unknown key 'tabels'. Did you mean 'tables'?
          tables:/  t:/    a: [ordre]        | line 3: unknown word 'ordre'. Did you mean 'order'?
          tables:/  t:/    a: []/    A: [eq] | line 4: 'a' is given twice
          tables:/  t:/    a: [eq, sealed-eq]| line 3: 'eq' is given twice
          tables:/  t:/    a:                | line 3: this is no rule
          tables:/  t:/  a: [eq]             | line 2: expected the columns of t
          tables:/  t:/    *: [eq]           | line 3: this is not valid YAML
          tables: {}/joins: [[a.b, c.d]]     | line 2: a.b is plain
          tables: {}/---/tables: {}          | line 2: this is not valid YAML
          tables: [[[[[[[[[[[[[[[[[[[[[[[[   | line 1: this is nested too deeply
          ` `                                | the policy is empty
          """)
  void namesTheLineAndCauseOfAMistake(String lines, String message) {
    assertThatThrownBy(() -> Policy.parse(lines.replace('/', '\n'), "p.yaml"))
        .isInstanceOf(SQLException.class)
        .hasMessageStartingWith("p.yaml")
        .hasMessageContaining(message);
  }

  @Test
  void mangledTextIsRejectedOrSurvivesTheCatalog() {
    Random random = new Random(9);
    String[] noise =
        "& &a *a ! !!int % ? : - [ ] { } , \" ' \\ \\U \\x # | > . \n \t \0 \ud800 İ ~ <<"
            .split(" ");
    int accepted = 0;
    for (int i = 0; i < 5000; i++) {
      StringBuilder text = new StringBuilder(TEXT);
      for (int edits = random.nextInt(3); edits >= 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(at, at + random.nextInt(3), noise[random.nextInt(noise.length)]);
      }
      Policy policy;
      try {
        policy = Policy.parse(text.toString(), "p");
      } catch (SQLException rejected) {
        assertThat(rejected.getMessage()).startsWith("p");
        continue;
      }
      accepted++;
      assertThatCode(() -> assertThat(Policy.parse(policy.text(), "catalog")).isEqualTo(policy))
          .as(text.toString())
          .doesNotThrowAnyException();
    }
    assertThat(accepted).isGreaterThan(100);
  }

  @Test
  void aNameThatMatchesNothingWarnsAndANearMissFails() throws SQLException {
    Policy policy = Policy.parse("tables: {staff: {slary: [], phone2: []}}", "p");
    assertThat(policy.check(Map.of("staff", List.of("id", "phone1")))).hasSize(2);
    assertThatThrownBy(() -> policy.check(Map.of("STAFF", List.of("SALARY"))))
        .hasMessageContaining("staff.slary, which does not exist, and leaves salary unprotected");
    assertThatThrownBy(() -> policy.check(Map.of("staffs", List.of("id"))))
        .hasMessageContaining("leaves staffs unprotected");
    assertThat(policy.with("staff", "salary", Rule.PLAIN).check(Map.of("staff", List.of("salary"))))
        .hasSize(2);
  }

  private static List<Form> forms(String table, String column, SqlType type) throws SQLException {
    return Policy.parse(TEXT, "p").cells(table, column, Encoding.of(type), Form::name).stream()
        .map(Cell::form)
        .toList();
  }
}

package dev.cipolla.jmeter.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cipolla.jmeter.method.UsageException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files of requests to a user's own application. */
class RequestsTest {
  @TempDir Path folder;

  private Workload read(String text) throws IOException {
    return Workload.read(Files.writeString(folder.resolve("r.txt"), text));
  }

  private static Call call(Workload workload, String name) {
    Query query = workload.query(name);
    return query
        .script()
        .request()
        .orElseThrow()
        .call(new Feeds().openOnAll(query, List.of()).draw(new SplittableRandom(1)));
  }

  @Test
  void aBareListHasARequestOnEachLineAndWeighsRepeats() throws IOException {
    Workload list =
        read(
            "\uFEFF# pages\r\n\r\n/\r\nget /a?q=é b,c&p=5%&r=%20#top\r\n  - POST /a  \r\nGET / HTTP/1.1\r\n");

    assertThat(list.queries()).containsOnlyKeys("/", "/a?q=é b%2Cc&p=5%&r=%20", "POST /a");
    assertThat(list.query("/").weight()).isEqualTo(2);
    assertThat(call(list, "/a?q=é b%2Cc&p=5%&r=%20").path())
        .isEqualTo("/a?q=%C3%A9%20b,c&p=5%25&r=%20");
    assertThat(list.query("POST /a").script().onlyReads()).isFalse();
  }

  @Test
  void aParameterStaysOneValueInAPathAFormAndJson() throws IOException {
    Workload workload =
        read(
            """
            parameters:
              odd: {values: ['a/b?c&d="$1"']}
              n: {values: [7], list: 2}
            headers: {X-Path: {env: PATH}, X-Kind: all}
            requests:
              path: GET /find/{odd}?again={odd}
              form: {request: POST /f, form: {a b: "{odd}!"}, headers: {X-Kind: own}}
              json: {request: PUT /j, json: {text: "<{odd}>", ids: "{n}", more: [1.5, "2", null, {}], none: []}}
            """);

    String odd = "a%2Fb%3Fc%26d%3D%22%241%22";
    assertThat(call(workload, "path").path()).isEqualTo("/find/" + odd + "?again=" + odd);
    assertThat(call(workload, "form").body()).isEqualTo("a%20b=" + odd + "%21");
    assertThat(call(workload, "form").headers())
        .containsEntry("X-Kind", "own")
        .containsEntry("X-Path", System.getenv("PATH"));
    assertThat(call(workload, "json").body())
        .isEqualTo(
            "{\"text\":\"<a/b?c&d=\\\"$1\\\">\",\"ids\":[7,7],\"more\":[1.5,\"2\",null,{}],\"none\":[]}");
    assertThat(workload.toString() + workload.query("path").script().text())
        .doesNotContain(System.getenv("PATH"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /a~http://127.0.0.1:1/b                                  | r.txt:2: write a request as GET /orders
          requests: {a: 'GET /{id}'}                               | {id} is not among the parameters
          requests: {a: {request: GET /, form: {x: 1}}}            | GET has no body
          requests: {a: {request: POST /, form: {x: {id}}}}        | in quotes
          requests: {a: {request: POST /, json: {x: {id}}}}        | in quotes
          requests: {a: {request: GET /, ignore: '('}}             | no regular expression
          requests: {a: {request: GET /, sql: SELECT 1}}           | unknown key sql
          headers: {A: "x\\ny"}~requests: [/]                       | the header A
          headers: {A: {env: CIPOLLA_NO_SUCH}}~requests: [/]       | CIPOLLA_NO_SUCH is not set
          requests: [/]~queries: {a: SELECT 1}                     | queries, or else requests
          """)
  void aMistakeIsNamed(String text, String message) {
    assertThatThrownBy(() -> read(text.replace('~', '\n')))
        .isInstanceOf(UsageException.class)
        .hasMessageContaining(message);
  }
}

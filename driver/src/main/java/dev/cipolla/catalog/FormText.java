package dev.cipolla.catalog;

import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Granularity;
import dev.cipolla.policy.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * A form as the catalog spells it, such as {@code DET}, {@code BUCKET/500} or {@code RND/bound}.
 */
final class FormText {
  private static final String BOUND = "bound";

  private FormText() {}

  static String of(Cell cell) {
    String detail = cell.bound() ? BOUND : Objects.toString(cell.granularity(), "");
    return cell.form().name() + (detail.isEmpty() ? "" : "/" + detail);
  }

  static Cell cell(String name, String text, boolean sealed) {
    String[] parts = text.split("/", 2);
    boolean bound = parts.length > 1 && parts[1].equals(BOUND);
    Granularity granularity =
        parts.length == 1 || bound
            ? null
            : Granularity.parse(parts[1]).orElseThrow(IllegalArgumentException::new);
    return new Cell(name, Form.valueOf(parts[0]), sealed, granularity, bound);
  }

  /** A rule's open or sealed forms. */
  static List<String> of(Rule rule, boolean sealed) {
    List<String> texts = new ArrayList<>();
    for (Form form : sealed ? rule.sealed() : rule.open()) {
      texts.add(of(new Cell("", form, sealed, rule.granularity(form), false)));
    }
    if (rule.bound() && !sealed) {
      texts.add(of(new Cell("", Form.RND, false, null, true)));
    }
    return texts;
  }

  static Rule rule(boolean plain, List<String> open, List<String> sealed) {
    return plain
        ? Rule.PLAIN
        : Rule.of(
            Stream.concat(
                    open.stream().map(text -> cell("", text, false)),
                    sealed.stream().map(text -> cell("", text, true)))
                .toList());
  }
}

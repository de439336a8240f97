package dev.cipolla.eval;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A file of statements. A line {@code let name = a ; b} defines a list, and any other line stands
 * for all the ways to replace each {@code {name}} in it by an item of that list.
 */
final class Script {
  private static final Pattern DEFINITION = Pattern.compile("let (\\w+) = (.*)");
  private static final Pattern USE = Pattern.compile("\\{([a-z]\\w*)}");

  private final Map<String, List<String>> lists = new HashMap<>();
  private final List<String> templates = new ArrayList<>();

  Script(String... resources) {
    for (String resource : resources) {
      for (String line : lines(resource)) {
        Matcher definition = DEFINITION.matcher(line);
        if (definition.matches()) {
          lists.put(definition.group(1), List.of(definition.group(2).split(" ; ")));
        } else {
          templates.add(line);
        }
      }
    }
  }

  static List<String> lines(String resource) {
    try (InputStream in = Script.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8)
          .lines()
          .filter(line -> !line.isBlank() && !line.startsWith("#"))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  List<String> templates() {
    return templates;
  }

  /** Every expansion of a template. */
  List<String> expand(String template) {
    Matcher use = USE.matcher(template);
    if (!use.find()) {
      return List.of(template);
    }
    return lists.get(use.group(1)).stream()
        .flatMap(
            item ->
                expand(template.substring(0, use.start()) + item + template.substring(use.end()))
                    .stream())
        .toList();
  }

  /** One expansion of a template whose lists may name themselves. Their first item must not. */
  String draw(String template, Random random, int depth) {
    return USE.matcher(template)
        .replaceAll(
            use -> {
              List<String> items = lists.get(use.group(1));
              boolean stop = depth <= 0 && items.get(0).startsWith("{");
              return Matcher.quoteReplacement(
                  draw(items.get(stop ? 0 : random.nextInt(items.size())), random, depth - 1));
            });
  }
}

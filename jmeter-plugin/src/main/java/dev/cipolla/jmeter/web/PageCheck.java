package dev.cipolla.jmeter.web;

import dev.cipolla.jmeter.workload.AnswerCheck;
import dev.cipolla.jmeter.workload.Call;
import dev.cipolla.jmeter.workload.Feed;
import dev.cipolla.jmeter.workload.Inputs;
import dev.cipolla.jmeter.workload.Query;
import dev.cipolla.jmeter.workload.Session;
import dev.cipolla.jmeter.workload.Source;
import dev.cipolla.jmeter.workload.WebRequest;
import java.net.http.HttpResponse;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Sends the same few requests to every application, and compares the pages with those of the first.
 * Its messages hold nothing of a page.
 */
public final class PageCheck {
  private static final int DRAWS = 5;

  /** Pieces are small, so that one changing value does not hide a whole line of HTML or JSON. */
  private static final Pattern PIECES = Pattern.compile("(?<=[>,\\n\\[{])|(?=[<,\\]}])");

  private final Map<String, Site> sites;
  private final String baseline;
  private final AnswerCheck rows;

  /**
   * Prepares a comparison.
   *
   * @param databases behind the applications, as far as they are known
   */
  public PageCheck(
      Map<String, Site> sites, Map<String, Session> databases, Collection<Query> workload) {
    this.sites = sites;
    this.baseline = sites.keySet().iterator().next();
    this.rows =
        new AnswerCheck(sites, databases.size() == sites.size() ? databases : Map.of(), workload);
  }

  /** Compares the reads first, as the writes may leave the targets with different data. */
  public Map<String, AnswerCheck.Verdict> compareAll(Collection<Feed> feeds) {
    Map<String, AnswerCheck.Verdict> verdicts = new LinkedHashMap<>();
    feeds.stream()
        .sorted(Comparator.comparing(feed -> !feed.query().script().onlyReads()))
        .forEach(
            feed ->
                verdicts.put(
                    feed.query().name(),
                    feed.query()
                        .script()
                        .request()
                        .map(request -> new Trial(feed, request).verdict())
                        .orElseGet(() -> served(feed))));
    return verdicts;
  }

  /** What a loop draws, each application draws for itself. */
  private AnswerCheck.Verdict served(Feed feed) {
    String name = feed.query().name();
    List<Source> inLoops =
        Inputs.drawnInLoops(feed.query()).values().stream().map(Source::origin).toList();
    if (inLoops.stream()
        .anyMatch(source -> source instanceof Source.Sequence || source instanceof Source.Beyond)) {
      return new AnswerCheck.Verdict(
          true,
          Map.of(
              baseline,
              "a loop draws from a sequence, which the application cannot share with the load. Draw a list from it before the loop, and use each"),
          null,
          Set.of(),
          Map.of());
    }
    AnswerCheck.Verdict verdict = Objects.requireNonNull(rows.compareAll(List.of(feed)).get(name));
    if (verdict.difference() == null
        || inLoops.stream().noneMatch(Source.Sample.class::isInstance)) {
      return verdict;
    }
    return new AnswerCheck.Verdict(
        true,
        verdict.errors(),
        null,
        Set.of(
            "The pages of "
                + name
                + " differ, perhaps because each application samples for its loop itself."),
        Map.of());
  }

  /** The findings about one request to a user's own application. */
  private final class Trial {
    private final Feed feed;
    private final WebRequest request;
    private final String name;
    private final Map<String, String> errors = new LinkedHashMap<>();
    private final Set<String> remarks = new LinkedHashSet<>();
    private @Nullable String difference;

    private record Fetched(int status, List<String> pieces) {}

    Trial(Feed feed, WebRequest request) {
      this.feed = feed;
      this.request = request;
      this.name = feed.query().name();
    }

    AnswerCheck.Verdict verdict() {
      SplittableRandom random = new SplittableRandom(name.hashCode());
      for (int i = 0; i < DRAWS && errors.isEmpty() && difference == null; i++) {
        Call call = request.call(feed.draw(random));
        Fetched expected = fetch(baseline, call);
        for (String target : sites.keySet()) {
          Fetched page = target.equals(baseline) ? expected : fetch(target, call);
          if (errors.isEmpty()
              && difference == null
              && feed.query().comparison().enabled()
              && !page.equals(expected)) {
            difference =
                differs(page, expected, call)
                    .map(
                        how ->
                            name
                                + " gives a different page on "
                                + target
                                + " than on "
                                + baseline
                                + ": "
                                + how
                                + ". If it may, give the request ignore: [PATTERN] or compare: false")
                    .orElse(null);
          }
        }
      }
      return new AnswerCheck.Verdict(true, errors, difference, remarks, Map.of());
    }

    /** A piece is no fault if it also differs between two pages of the baseline. */
    private Optional<String> differs(Fetched page, Fetched expected, Call call) {
      if (page.status() != expected.status()) {
        return Optional.of("status " + page.status() + " instead of " + expected.status());
      }
      if (!request.onlyReads()) {
        remarks.add(
            name + " changes data and its pages differ, so only their status was compared.");
        return Optional.empty();
      }
      List<String> wanted = expected.pieces();
      List<String> again = fetch(baseline, call).pieces();
      if (again.size() != wanted.size()) {
        remarks.add(name + " gives another page each time, so only its status was compared.");
        return Optional.empty();
      }
      List<String> found = page.pieces();
      int same = 0;
      while (same < Math.min(found.size(), wanted.size())
          && (found.get(same).equals(wanted.get(same))
              || !again.get(same).equals(wanted.get(same)))) {
        same++;
      }
      if (same == wanted.size() && same == found.size()) {
        remarks.add(name + " has parts that change each time, and they were not compared.");
        return Optional.empty();
      }
      if (found.size() == wanted.size()
          && !feed.query().comparison().ordered()
          && steady(found, wanted, again).equals(steady(wanted, wanted, again))) {
        remarks.add(name + " has the same parts in another order. Its SQL may lack an ORDER BY.");
        return Optional.empty();
      }
      String before = String.join("", wanted.subList(0, same));
      return Optional.of(
          "it departs in line "
              + (before.chars().filter(c -> c == '\n').count() + 1)
              + ", from column "
              + (before.length() - before.lastIndexOf('\n')));
    }

    /** The pieces at the places where the baseline's two pages agree, sorted. */
    private static List<String> steady(
        List<String> pieces, List<String> first, List<String> second) {
      return IntStream.range(0, pieces.size())
          .filter(i -> first.get(i).equals(second.get(i)))
          .mapToObj(pieces::get)
          .sorted()
          .toList();
    }

    private Fetched fetch(String target, Call call) {
      Site site = Objects.requireNonNull(sites.get(target));
      HttpResponse<String> response = site.send(call);
      int status = response.statusCode();
      if (status >= 400) {
        errors.put(target, "status " + status);
      } else if (status >= 300 && request.onlyReads()) {
        remarks.add(
            name
                + " answers with a redirect, which is measured but not followed. Does it need a login?");
      }
      String body = site.comparable(response.body());
      for (Pattern ignored : request.ignored()) {
        body = ignored.matcher(body).replaceAll("");
      }
      return new Fetched(status, List.of(PIECES.split(body)));
    }
  }
}

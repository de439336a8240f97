package dev.cipolla.admin.check;

import java.util.Locale;

/** What becomes of a statement or an object under a policy, from best to worst. */
public enum Verdict {
  SERVER("The server does the work"),
  DRIVER("The driver does part of the work"),
  WHOLE_TABLE("The driver fetches a whole table"),
  REFUSED("Refused");

  private final String meaning;

  Verdict(String meaning) {
    this.meaning = meaning;
  }

  public String meaning() {
    return meaning;
  }

  public String word() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}

package dev.cipolla.value;

import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The collations that can be learned from a server, by how they weigh a text. */
public enum CollationFamily {
  /** One byte for each character. */
  SINGLE_BYTE(
      "latin1_(swedish|swedish_nopad|general|german1|spanish|danish)_ci|latin1_general_cs|ascii_general(_nopad)?_ci"),
  /** One weight for each character. */
  GENERAL("utf8(mb[34])?_general(_nopad)?_ci"),
  /** The first level of the Unicode Collation Algorithm, where a character has any number. */
  UCA("utf8(mb[34])?_unicode(_520)?(_nopad)?_ci|utf8mb4_0900_ai_ci"),
  /**
   * That algorithm with further levels, or with contractions. Those whose weights depend on the
   * character before, or whose contractions are of ideographs or very long, are left out.
   */
  TAILORED(
      "utf8mb4_(?!ja_|zh_|lt_)(\\w+_)?0900_a[is]_c[is]|utf8mb[34]_uca1400_(?!.*nopad_ai_cs)(\\w+_)?a[is]_c[is]"
          + "|utf8mb[34]_(croatian|czech|danish|esperanto|estonian|german2|hungarian|icelandic|latvian|lithuanian|persian|polish|roman|romanian|sinhala|slovak|slovenian|spanish2?|swedish|turkish|vietnamese)_ci"),
  /** The default collation of a further character set, in which text is only sorted. */
  CONVERTED(
      "(gbk|gb2312|gb18030|big5)_chinese_ci|(sjis|cp932|ujis|eucjpms)_japanese_ci|euckr_korean_ci|latin5_turkish_ci"
          + "|(latin2|cp850|cp852|cp866|cp1250|cp1251|cp1256|cp1257|greek|hebrew|koi8r|koi8u)_general_ci");

  private final Pattern names;

  CollationFamily(String names) {
    this.names = Pattern.compile(names);
  }

  /** The {@link #CONVERTED} collation of a character set, or null. */
  public static @Nullable String ofCharacterSet(String set) {
    return Stream.of("chinese", "japanese", "korean", "turkish", "general")
        .map(word -> set + "_" + word + "_ci")
        .filter(name -> of(name) == CONVERTED)
        .findFirst()
        .orElse(null);
  }

  public static @Nullable CollationFamily of(String name) {
    for (CollationFamily family : values()) {
      if (family.names.matcher(name).matches()) {
        return family;
      }
    }
    return null;
  }
}

package dev.cipolla.crypto;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.crypto.tink.subtle.AesSiv;
import java.util.Arrays;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

class SivTest {
  private final Random random = new Random(5297);
  private final byte[] key = bytes(Siv.KEY);
  private final Siv siv = new Siv(new Secret(key));

  @Test
  void matchesTheDeterministicVectorOfRfc5297() {
    Siv rfc =
        new Siv(
            new Secret(hex("fffefdfcfbfaf9f8f7f6f5f4f3f2f1f0f0f1f2f3f4f5f6f7f8f9fafbfcfdfeff")));
    byte[] header = hex("101112131415161718191a1b1c1d1e1f2021222324252627");
    assertThat(rfc.encrypt(hex("112233445566778899aabbccddee"), header))
        .isEqualTo(hex("85632d07c6e8f37f950acd320a2ecc9340c02b9690c4dc04daef7f6afe5c"));
  }

  @Test
  void matchesTheNonceVectorOfRfc5297() {
    Siv rfc =
        new Siv(
            new Secret(hex("7f7e7d7c7b7a79787776757473727170404142434445464748494a4b4c4d4e4f")));
    byte[] stored =
        rfc.encrypt(
            hex(
                "7468697320697320736f6d6520706c61696e7465787420746f20656e6372797074207573696e6720"
                    + "5349562d414553"),
            hex("00112233445566778899aabbccddeeffdeaddadadeaddadaffeeddccbbaa99887766554433221100"),
            hex("102030405060708090a0"),
            hex("09f911029d74e35bd84156c5635688c0"));
    assertThat(stored)
        .isEqualTo(
            hex(
                "7bdb6e3b432667eb06f4d14bff2fbd0fcb900f2fddbe404326601965c889bf17dba77ceb094fa663"
                    + "b7a3f748ba8af829ea64ad544a272e9c485b62a3fd5c0d"));
  }

  @Test
  void agreesWithTinkAtEveryLength() throws Exception {
    AesSiv tink = new AesSiv(key);
    for (int length = 0; length < 1100; length++) {
      byte[] message = bytes(length);
      byte[] header = bytes(length % 70);
      byte[] expected = tink.encryptDeterministically(message, header);
      assertThat(siv.encrypt(message, header)).isEqualTo(expected);
      assertThat(siv.decrypt(expected, header)).isEqualTo(message);
      assertThat(siv.tag(message)).isEqualTo(Arrays.copyOf(siv.encrypt(message), Siv.TAG));

      byte[] stored = siv.encryptRandomised(message);
      byte[] rest = Arrays.copyOfRange(stored, 12, stored.length);
      assertThat(tink.decryptDeterministically(rest, Arrays.copyOf(stored, 12))).isEqualTo(message);
      assertThat(siv.decryptRandomised(stored)).isEqualTo(message);
    }
  }

  @Test
  void noncesDoNotRepeat() {
    Set<String> seen = new HashSet<>();
    for (int i = 0; i < 10_000; i++) {
      seen.add(HexFormat.of().formatHex(siv.encryptRandomised(new byte[4])));
    }
    assertThat(seen).hasSize(10_000);
  }

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private static byte[] hex(String digits) {
    return HexFormat.of().parseHex(digits);
  }
}

package dev.cipolla.postgresql;

import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.UUID;
import org.hibernate.annotations.JdbcTypeCode;
import org.hibernate.type.SqlTypes;

@Entity
class Member {
  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  Long id;

  @Version int version;
  String name;

  @Column(unique = true)
  String email;

  @Column(precision = 8, scale = 2)
  BigDecimal fee;

  boolean active = true;
  UUID token;
  Instant seen;
  byte[] photo;

  @JdbcTypeCode(SqlTypes.JSON)
  String settings;

  static Member of(String name, int fee) {
    Member member = new Member();
    member.name = name + " Marker";
    member.email = name + "@marker.example";
    member.fee = BigDecimal.valueOf(fee * 100L, 2);
    member.token = new UUID(fee, 7);
    member.seen = Instant.ofEpochSecond(fee * 1_000_000L, 123_456_000);
    member.photo = new byte[] {1, (byte) fee};
    member.settings = "{\"pen\": \"marker\"}";
    return member;
  }

  @Override
  public String toString() {
    return Arrays.asList(
            id, version, name, email, fee, active, token, seen, Arrays.toString(photo), settings)
        .toString();
  }
}

package dev.cipolla.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.SQLException;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = ' ',
      value = {
        "jdbc:cipolla:mysql://h/d?cipolla.policy=a%20b jdbc:mysql://h/d",
        "jdbc:cipolla:mysql://h/d?cipolla.policy=a+b&cipolla.keystore=k&x=1&y=2 jdbc:mysql://h/d?x=1&y=2",
        "jdbc:cipolla:mysql://h/d?x=1&CIPOLLA.POLICY=a%20b&y=a;b jdbc:mysql://h/d?x=1&y=a;b",
        "'jdbc:cipolla:h2:mem:cipolla.d;cipolla.policy=a b;X=1' jdbc:h2:mem:cipolla.d;X=1",
        "jdbc:mysql://h/d?x=1&cipolla.policy=a%20b jdbc:mysql://h/d?x=1"
      })
  void takesItsSettingsOutOfTheUrl(String url, String wrapped) throws Exception {
    Settings settings = Settings.of(url, new Properties());
    assertThat(settings.wrappedUrl()).isEqualTo(wrapped);
    assertThat(settings.get(Setting.POLICY)).isEqualTo("a b");
  }

  @Test
  void theUrlComesBeforePropertiesAndThoseBeforeSystemProperties() throws Exception {
    Properties properties = new Properties();
    properties.put("user", "u");
    System.setProperty("cipolla.maxLocalRows", "3");
    try {
      assertThat(Settings.of(properties).limits().rows()).isEqualTo(3);
      properties.put("cipolla.maxLocalRows", 2);
      assertThat(Settings.of(properties).limits().rows()).isEqualTo(2);
      Settings settings = Settings.of("jdbc:h2:mem:;cipolla.maxLocalRows=1", properties);
      assertThat(settings.limits().rows()).isEqualTo(1);
      assertThat(settings.wrappedProperties()).containsOnlyKeys("user");
    } finally {
      System.clearProperty("cipolla.maxLocalRows");
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "h2:mem:;cipolla.keystorePasword=hunter2|cipolla.keystore, cipolla.keystorePassword,",
        "h2:mem:;cipolla.keystorePassword:hunter2|There is no setting",
        "mysql://h/d?cipolla.keystorePassword=hunter2%|%25",
        "mysql://(host=h,cipolla.keystorePassword=hunter2)/d|wrong place",
        "none://h/d?password=hunter2|starts with 'jdbc:none:'"
      })
  void aMistakeIsNamedWithoutThePassword(String url, String message) {
    assertThatThrownBy(
            () -> Connections.openRaw(Settings.of("jdbc:cipolla:" + url, new Properties())))
        .isInstanceOf(SQLException.class)
        .hasMessageContaining(message)
        .hasMessageNotContaining("hunter2")
        .hasNoCause();
  }
}

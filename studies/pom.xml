<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.cipolla</groupId>
    <artifactId>cipolla</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>cipolla-studies</artifactId>
  <name>Cipolla studies</name>
  <description>Reruns of published experiments, behind the command cipolla study.</description>

  <!-- All provided: the launcher puts the driver, the plugin and JMeter on the class path. -->
  <dependencies>
    <dependency>
      <groupId>dev.cipolla</groupId>
      <artifactId>cipolla-driver</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.cipolla</groupId>
      <artifactId>cipolla-jmeter</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.jmeter</groupId>
      <artifactId>ApacheJMeter_core</artifactId>
      <version>${jmeter.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-math3</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>de.siegmar</groupId>
      <artifactId>fastcsv</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>cipolla-studies</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- The shaded jar replaces this one, and must not be shaded a second time. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <!-- Bundles nothing: it points the studies at the copies inside the plugin's jar. -->
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <relocation>
                  <pattern>picocli</pattern>
                  <shadedPattern>dev.cipolla.jmeter.shaded.picocli</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>de.siegmar.fastcsv</pattern>
                  <shadedPattern>dev.cipolla.jmeter.shaded.fastcsv</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.cipolla</groupId>
    <artifactId>cipolla</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>cipolla-distribution</artifactId>
  <packaging>pom</packaging>
  <name>Cipolla packages</name>

  <properties>
    <!-- Where the Plugins Manager folder will be served from. -->
    <download.url>http://localhost:8000</download.url>
  </properties>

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
      <groupId>dev.cipolla</groupId>
      <artifactId>cipolla-key-services</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.cipolla</groupId>
      <artifactId>cipolla-studies</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>cipolla-${project.version}</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.8.0</version>
        <configuration>
          <attach>false</attach>
          <recompressZippedFiles>false</recompressZippedFiles>
          <descriptors>
            <descriptor>src/bin.xml</descriptor>
            <descriptor>src/jmeter-plugin.xml</descriptor>
            <descriptor>src/plugins-manager.xml</descriptor>
          </descriptors>
        </configuration>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

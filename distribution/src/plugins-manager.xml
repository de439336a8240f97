<!-- A folder to serve at download.url, as a repository for JMeter's Plugins Manager. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>plugins-manager</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file>
      <source>src/plugins.json</source>
      <filtered>true</filtered>
    </file>
    <file>
      <source>../jmeter-plugin/target/cipolla-jmeter.jar</source>
      <destName>cipolla-jmeter-${project.version}.jar</destName>
    </file>
    <file>
      <source>../driver/target/cipolla-driver.jar</source>
      <destName>cipolla-driver-${project.version}.jar</destName>
    </file>
    <file>
      <source>../docs/jmeter.md</source>
    </file>
    <file>
      <source>../docs/images/jmeter.png</source>
    </file>
  </files>
</assembly>

<?xml version="1.0" encoding="UTF-8"?>
<Configuration status="ERROR" shutdownHook="disable">
  <Appenders>
    <File name="log" fileName="${sys:jmeter.logfile}" append="false">
      <PatternLayout pattern="%d %p %c{1.}: %m%n"/>
    </File>
  </Appenders>
  <Loggers>
    <Root level="info">
      <AppenderRef ref="log"/>
    </Root>
  </Loggers>
</Configuration>

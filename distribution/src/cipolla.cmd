@echo off
rem Runs a Cipolla command from the unpacked distribution. Needs Java 17 or later.
setlocal
set "root=%~dp0."
set "java=java"
if defined JAVA_HOME set "java=%JAVA_HOME%\bin\java"
set "jars=%root%\lib\*"

if "%~1"=="" goto help
if "%~1"=="help" if not "%~2"=="" "%~f0" %2 --help
if "%~1"=="help" goto help
for %%c in (bench serve workload predict report study jmeter) do if "%~1"=="%%c" goto measure
"%java%" %JAVA_OPTS% -cp "%jars%" dev.cipolla.cli.Main %*
exit /b %errorlevel%

:help
"%java%" %JAVA_OPTS% -cp "%jars%" dev.cipolla.cli.Main --help
exit /b %errorlevel%

:measure
set "main=dev.cipolla.jmeter.cli.Main"
if "%~1"=="study" set "main=dev.cipolla.studies.cli.StudyCommand"
set "jars=%jars%;%root%\jmeter\lib\ext\*;%root%\jmeter\lib\*;%root%\jmeter\bin\ApacheJMeter.jar"
"%java%" "@%root%\config\jmeter.options" %JAVA_OPTS% "-Dcipolla.home=%root%" -cp "%jars%" %main% %*
exit /b %errorlevel%

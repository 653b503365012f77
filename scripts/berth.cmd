@echo off
rem Runs Berth on Windows, from the jars beside this file. scripts/package puts them there, with Java's options.
setlocal EnableExtensions DisableDelayedExpansion
set "_self=%~f0"
set "_folder=%~dp0"
if not exist "%_folder%berth.jar" set "_folder=%~dp0..\target\berth\"
if not exist "%_folder%berth.jar" goto no_jar

set "_java="
for %%J in (java.exe) do set "_java=%%~$PATH:J"
if defined JAVA_HOME set "_java=%JAVA_HOME:"=%\bin\java.exe"
if not exist "%_java%" goto no_java

if "%~1"=="--config" shift & shift
set "_kind=command"
set "_operator_options="
if "%~1"=="start" set "_kind=node"
if "%~1"=="start" set _operator_options=%BERTH_JAVA_OPTIONS%
set "_options="
if exist "%_folder%%_kind%.options" set _options="@%_folder%%_kind%.options"

rem The small jar opens sooner. It serves the everyday commands, and berth.jar has them all.
set "_jar=%_folder%berth.jar"
for %%C in (run submit jobs status logs cancel wait why gpus usage) do if "%~1"=="%%C" if exist "%_folder%command.jar" set "_jar=%_folder%command.jar"

rem Jobs inherit this environment, so the variables above are dropped before Java starts.
endlocal & "%_java%" %_options% "-Dberth.launcher=%_self%" %_operator_options% -jar "%_jar%" %*
exit /b %ERRORLEVEL%

:no_jar
echo berth: there is no berth.jar beside this launcher. Leave it in the folder that the zip was unpacked to. 1>&2
exit /b 1

:no_java
echo berth: no java.exe was found in JAVA_HOME or, if that is unset, on the PATH. Berth needs a 64-bit Java 17 or later. 1>&2
exit /b 1

@echo off
rem Runs Berth on Windows, from the berth.jar beside this file or else from this checkout's build.
setlocal EnableExtensions DisableDelayedExpansion
set "_self=%~f0"

set "_jar=%~dp0berth.jar"
if not exist "%_jar%" set "_jar=%~dp0..\target\berth\berth.jar"
if not exist "%_jar%" goto no_jar

set "_java="
for %%J in (java.exe) do set "_java=%%~$PATH:J"
if defined JAVA_HOME set "_java=%JAVA_HOME:"=%\bin\java.exe"
if not exist "%_java%" goto no_java

rem A node runs for weeks and wants the full compiler; every other command wants to start fast.
set "_options=-XX:TieredStopAtLevel=1"
if "%~1"=="--config" shift & shift
if "%~1"=="start" set "_options=-Xms32m -XX:MaxNewSize=32m -XX:MinHeapFreeRatio=25 -XX:+ExitOnOutOfMemoryError -XX:+UnlockDiagnosticVMOptions -XX:GuaranteedSafepointInterval=10000 -XX:AsyncDeflationInterval=10000 -Djava.util.concurrent.ForkJoinPool.common.parallelism=2"
set "_operator_options="
if "%~1"=="start" set _operator_options=%BERTH_JAVA_OPTIONS%

rem Jobs inherit this environment, so the variables above are dropped before Java starts.
endlocal & "%_java%" %_options% -XX:+UseSerialGC -XX:-UsePerfData --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow "-Dberth.launcher=%_self%" %_operator_options% -jar "%_jar%" %*
exit /b %ERRORLEVEL%

:no_jar
echo berth: there is no berth.jar beside this launcher. Copy target/berth/berth.jar here from a machine that has built it. 1>&2
exit /b 1

:no_java
echo berth: no java.exe was found in JAVA_HOME or, if that is unset, on the PATH. Berth needs a 64-bit Java 17 or later. 1>&2
exit /b 1

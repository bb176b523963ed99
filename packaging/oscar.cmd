@echo off
rem The oscar command of the package for Windows: the package's own Electron, run as Node.
setlocal
set ELECTRON_RUN_AS_NODE=1
"%~dp0..\..\OSCAR.exe" --no-concurrent-sparkplug --no-maglev "%~dp0..\app\out\main\cli.js" %*
exit /b %errorlevel%

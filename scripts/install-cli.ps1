<#
.SYNOPSIS
Builds Relay, installs it for this user and connects the agents it finds. It needs no admin rights.
.DESCRIPTION
Beside an unpacked relay.exe, or with RELAY_BIN set, it installs that binary instead of building one.
.PARAMETER Force
Replace a relay.exe that is another program, such as the TypeScript Relay. It is kept as relay.previous.exe.
.PARAMETER InstallDirectory
The folder to install to.
.PARAMETER NoPath
Leave the user's PATH alone.
#>
[CmdletBinding()]
param(
    [switch]$Force,
    [string]$InstallDirectory = (Join-Path (Join-Path $HOME '.local') 'bin'),
    [switch]$NoPath
)

Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'
$onWindows = [Environment]::OSVersion.Platform -eq 'Win32NT'
$suffix = if ($onWindows) { '.exe' } else { '' }

function Invoke-Program([string]$Program, [string[]]$Arguments) {
    & $Program @Arguments
    if ($LASTEXITCODE -ne 0) { throw "$Program $Arguments failed with status $LASTEXITCODE" }
}

function Find-Binary {
    $unpacked = Join-Path $PSScriptRoot "relay$suffix"
    if ($env:RELAY_BIN) { return $env:RELAY_BIN }
    if (Test-Path -LiteralPath $unpacked) { return $unpacked }

    $env:PATH += [IO.Path]::PathSeparator + (Join-Path (Join-Path $HOME '.cargo') 'bin')
    if (-not (Get-Command rustup -ErrorAction Ignore)) {
        if (-not (Get-Command winget -ErrorAction Ignore)) { throw 'Install Rust from https://rustup.rs and run this again.' }
        Write-Host 'Installing Rust with winget. It also needs the Visual Studio C++ Build Tools, and offers them if they are missing.'
        Invoke-Program winget 'install', '--exact', '--id', 'Rustlang.Rustup', '--interactive' | Out-Host
    }
    Write-Host 'Installing the wasm32-unknown-unknown target, then building Relay. The first build takes several minutes.'
    Invoke-Program rustup 'target', 'add', 'wasm32-unknown-unknown' | Out-Host
    $root = Split-Path $PSScriptRoot
    $target = Join-Path $root 'target'
    Invoke-Program cargo 'build', '--locked', '--release', '--package', 'relay', '--manifest-path', (Join-Path $root 'Cargo.toml'), '--target-dir', $target | Out-Host
    Join-Path (Join-Path $target 'release') "relay$suffix"
}

# Only this Relay holds the name of its clipboard flag.
function Test-OwnBinary([string]$Path) {
    [Text.Encoding]::ASCII.GetString([IO.File]::ReadAllBytes($Path)).Contains('--hold-clipboard')
}

function Add-ToUserPath([string]$Folder) {
    # Read unexpanded, so that entries such as %USERPROFILE%\bin stay as they are.
    $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
    $entries = @("$($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames'))" -split ';' | Where-Object { $_ })
    if (-not ($entries | Where-Object { [Environment]::ExpandEnvironmentVariables($_).TrimEnd('\') -eq $Folder.TrimEnd('\') })) {
        $key.SetValue('Path', (($entries + $Folder) -join ';'), 'ExpandString')
        # Setting any variable this way tells running programs that the environment has changed.
        [Environment]::SetEnvironmentVariable('RELAY_PATH_CHANGED', $null, 'User')
        Write-Host "Added $Folder to your PATH. Terminals opened from now on will find relay."
    }
    $key.Close()
    $env:PATH += ";$Folder"
}

$folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($InstallDirectory)
$relay = Join-Path $folder "relay$suffix"
$isForeign = [IO.File]::Exists($relay) -and -not (Test-OwnBinary $relay)
if ($isForeign -and -not $Force) {
    throw "$relay is another program, perhaps the TypeScript Relay. Run this again with -Force to replace it; a copy is kept."
}

$binary = Find-Binary
$null = [IO.Directory]::CreateDirectory($folder)
[IO.File]::Copy($binary, "$relay.new", $true)
if ($isForeign) {
    [IO.File]::Copy($relay, (Join-Path $folder "relay.previous$suffix"), $true)
    Write-Host "Kept the program that was there as relay.previous$suffix"
}
# Windows will not replace a program that is running, but it lets it be renamed.
if ([IO.File]::Exists($relay)) { [IO.File]::Move($relay, "$relay.$([Guid]::NewGuid().ToString('N')).old") }
[IO.File]::Move("$relay.new", $relay)
Get-ChildItem -LiteralPath $folder -Filter "relay$suffix.*.old" | Remove-Item -ErrorAction Ignore
Write-Host "Installed $relay"

if ($onWindows -and -not $NoPath) { Add-ToUserPath $folder }
Invoke-Program $relay 'install'

if ([Console]::IsInputRedirected -or -not [Environment]::UserInteractive -or [Environment]::GetCommandLineArgs() -like '-NonI*') {
    Write-Host "To add earlier sessions from the agents' own transcripts: relay scan"
} elseif ((Read-Host "Add the past 30 days of sessions from the agents' own transcripts? [y/N]") -match '^(y|yes|\u315B)$') {
    Invoke-Program $relay 'scan'
}

$chosen = $env:RELAY_NO_TUI
try {
    $env:RELAY_NO_TUI = '1'
    Invoke-Program $relay 'list'
} finally {
    $env:RELAY_NO_TUI = $chosen
}

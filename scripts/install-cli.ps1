<#
.SYNOPSIS
Installs Relay for this user and connects the agents it finds. It needs no admin rights.
.DESCRIPTION
With no archive for Windows, and no binary named by RELAY_BIN, it builds Relay first.
.PARAMETER Archive
A release archive, or a folder of them.
.PARAMETER Force
Replace a relay.exe that is another program, such as the TypeScript Relay. It is kept as relay.previous.exe.
.PARAMETER InstallDirectory
The folder to install to.
.PARAMETER NoPath
Leave the user's PATH alone.
#>
[CmdletBinding()]
param(
    [string]$Archive,
    [switch]$Force,
    [string]$InstallDirectory = (Join-Path (Join-Path $HOME '.local') 'bin'),
    [switch]$NoPath
)

Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'
$suffix = if ([Environment]::OSVersion.Platform -eq 'Win32NT') { '.exe' } else { '' }

function Invoke-Program([string]$Program, [string[]]$Arguments) {
    & $Program @Arguments
    if ($LASTEXITCODE -ne 0) { throw "$Program $Arguments failed with status $LASTEXITCODE" }
}

function Find-Relay {
    if ($Archive) {
        $matching = Get-ChildItem -LiteralPath $Archive | Where-Object Name -Like '*x86_64-pc-windows-gnu*.zip' | Select-Object -First 1
        if ($matching) { return $matching.FullName }
        Write-Host "$Archive has no Relay for Windows."
    }
    if ($env:RELAY_BIN) { return $env:RELAY_BIN }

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

& (Join-Path $PSScriptRoot 'install.ps1') -From (Find-Relay) -Force:$Force -InstallDirectory $InstallDirectory -NoPath:$NoPath
$relay = Join-Path (Convert-Path -LiteralPath $InstallDirectory) "relay$suffix"

$canAsk = -not [Console]::IsInputRedirected -and [Environment]::UserInteractive -and -not ([Environment]::GetCommandLineArgs() -like '-NonI*')
if ($canAsk -and (Read-Host "Add the past 30 days of sessions from the agents' own transcripts? [y/N]") -match '^(y|yes|\u315B)$') {
    Invoke-Program $relay 'scan'
}

$chosen = $env:RELAY_NO_TUI
try {
    $env:RELAY_NO_TUI = '1'
    Invoke-Program $relay 'list'
} finally {
    $env:RELAY_NO_TUI = $chosen
}

<#
.SYNOPSIS
Puts the relay-session skill where agents look for it, by calling `relay install-skills`.
.PARAMETER Agent
claude, codex, grok, gemini, cursor or all.
.PARAMETER ProjectDirectory
Install into this project instead of the home folder.
.PARAMETER Force
Replace a copy that has been edited.
#>
[CmdletBinding()]
param([string]$Agent = 'all', [string]$ProjectDirectory, [switch]$Force)

Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'

$relay = Get-Command 'relay', (Join-Path $HOME '.local/bin/relay') -CommandType Application -ErrorAction Ignore | Select-Object -First 1
if (-not $relay) { throw 'relay is not installed. Run install-cli.ps1 first.' }

$arguments = @('install-skills', '--agent', $Agent.ToLowerInvariant())
# Windows PowerShell would turn a closing backslash into an escaped quote.
if ($ProjectDirectory) { $arguments += '--project', (Join-Path (Convert-Path -LiteralPath $ProjectDirectory) '.') }
if ($Force) { $arguments += '--force' }
& $relay.Source @arguments
exit $LASTEXITCODE

# Has PowerShell itself read the lines that Relay writes for it. `relay` on PATH must use a throw-away home.
Set-StrictMode -Version Latest
$ErrorActionPreference = 'Stop'
[Console]::OutputEncoding = [Text.Encoding]::UTF8

function grok { $args[1] }

$ids = "it's", 'a "b" $env:HOME `n', "$([char]0x2018)x$([char]0x2019); exit 3", '1e3', '0x10', '@(1)', "$([char]0xD55C) & #"
foreach ($id in $ids) {
    $null = relay record --provider xai --agent grok --session-id $id --summary 'Quoting' --json
    $markdown = (relay handoff $id --shell powershell --json | ConvertFrom-Json).markdown
    $read = Invoke-Expression ($markdown -split "`n" -like '> grok --resume *')[0].Substring(2)
    if ($read -isnot [string] -or $read -cne $id) { throw "PowerShell read <$read> for <$id>" }
}

relay completions powershell | Out-String | Invoke-Expression
if ((TabExpansion2 'relay hando' 11).CompletionMatches.CompletionText -ne 'handoff') { throw 'The completions offer no handoff' }
Write-Host "ok: $($ids.Count) awkward IDs and the completions in PowerShell $($PSVersionTable.PSVersion)"

<#
.SYNOPSIS
Installs a built Relay for this user and connects the agents it finds. It needs no admin rights.
.PARAMETER From
The URL of a release, an archive or a relay.exe. The copy of this script that comes with a release knows its own.
.PARAMETER Force
Replace a relay.exe that is another program, such as the TypeScript Relay. It is kept as relay.previous.exe.
.PARAMETER InstallDirectory
The folder to install to.
.PARAMETER NoPath
Leave the user's PATH alone.
#>
param(
    [string]$From,
    [switch]$Force,
    [string]$InstallDirectory = (Join-Path (Join-Path $HOME '.local') 'bin'),
    [switch]$NoPath
)

# `iex` runs this in the user's own session, which must not keep these settings and functions.
& {
    Set-StrictMode -Version Latest
    $ErrorActionPreference = 'Stop'
    # Windows PowerShell downloads many times slower while it draws progress.
    $ProgressPreference = 'SilentlyContinue'
    $releaseUrl = ''
    $name = 'relay-x86_64-pc-windows-gnu'
    $onWindows = [Environment]::OSVersion.Platform -eq 'Win32NT'
    $suffix = if ($onWindows) { '.exe' } else { '' }

    # A release's copy has its Korean as \u escapes, since Windows PowerShell reads a download as Latin-1.
    function Get-Text([string]$English, [string]$Korean, [object[]]$Values) {
        $language = if ($env:RELAY_LANG) { $env:RELAY_LANG } else { $PSUICulture }
        $(if ($language -like 'ko*') { [regex]::Unescape($Korean) } else { $English }) -f $Values
    }

    function Save-Download([string]$Url, [string]$Path) {
        try {
            [IO.File]::WriteAllBytes($Path, (Invoke-WebRequest -UseBasicParsing -Uri $Url).RawContentStream.ToArray())
        } catch {
            throw (Get-Text 'Could not download {0}. Nothing was changed. {1}' '{0} 파일을 내려받지 못했습니다. 아무것도 바꾸지 않았습니다. {1}' $Url, $_.Exception.Message)
        }
    }

    # .NET does not check a zip's own checksums, so even an archive on disk needs its .sha256 file.
    function Expand-Binary([string]$Archive, [string]$Destination) {
        if (-not [IO.File]::Exists("$Archive.sha256")) {
            throw (Get-Text 'Put the checksum of the archive beside it, as {0}' '압축 파일 옆에 체크섬 파일을 두세요: {0}' "$Archive.sha256")
        }
        $actual = [BitConverter]::ToString([Security.Cryptography.SHA256]::Create().ComputeHash([IO.File]::ReadAllBytes($Archive))) -replace '-'
        if ([IO.File]::ReadAllText("$Archive.sha256") -notmatch $actual) {
            throw (Get-Text '{0} is damaged. Nothing was changed; download it again.' '{0} 파일이 손상되었습니다. 아무것도 바꾸지 않았으니 다시 내려받으세요.' ([IO.Path]::GetFileName($Archive)))
        }
        Add-Type -AssemblyName System.IO.Compression.FileSystem
        $zip = [IO.Compression.ZipFile]::OpenRead($Archive)
        try { [IO.Compression.ZipFileExtensions]::ExtractToFile($zip.GetEntry("$name/relay.exe"), $Destination) } finally { $zip.Dispose() }
    }

    function Save-Binary([string]$Source, [string]$Destination) {
        if ($Source -match '^https?://') {
            foreach ($ending in '.zip.sha256', '.zip') { Save-Download "$($Source.TrimEnd('/'))/$name$ending" "$Destination$ending" }
            Expand-Binary "$Destination.zip" $Destination
        } elseif ($Source -like '*.zip') {
            Expand-Binary (Convert-Path -LiteralPath $Source) $Destination
        } else {
            [IO.File]::Copy((Convert-Path -LiteralPath $Source), $Destination)
        }
    }

    # Only this Relay holds the tag of a handoff.
    function Test-OwnBinary([string]$Path) {
        [Text.Encoding]::ASCII.GetString([IO.File]::ReadAllBytes($Path)).Contains('<relay-handoff>')
    }

    # Windows will not replace a program that is running, but it lets it be renamed.
    function Move-IntoPlace([string]$Draft, [string]$Path, [string]$Aside) {
        $isTaken = [IO.File]::Exists($Path)
        if ($isTaken) { [IO.File]::Move($Path, $Aside) }
        try { [IO.File]::Move($Draft, $Path) } catch {
            if ($isTaken) { [IO.File]::Move($Aside, $Path) }
            throw
        }
    }

    function Add-ToUserPath([string]$Folder) {
        # Read unexpanded, so that entries such as %USERPROFILE%\bin stay as they are.
        $key = [Microsoft.Win32.Registry]::CurrentUser.CreateSubKey('Environment')
        $entries = @("$($key.GetValue('Path', '', 'DoNotExpandEnvironmentNames'))" -split ';' | Where-Object { $_ })
        if (-not ($entries | Where-Object { [Environment]::ExpandEnvironmentVariables($_).TrimEnd('\') -eq $Folder.TrimEnd('\') })) {
            $key.SetValue('Path', (($entries + $Folder) -join ';'), 'ExpandString')
            # Setting any variable this way tells running programs that the environment has changed.
            [Environment]::SetEnvironmentVariable('RELAY_PATH_CHANGED', $null, 'User')
            Write-Host (Get-Text 'Added {0} to your PATH. Terminals opened from now on will find relay.' 'PATH에 {0} 폴더를 추가했습니다. 새로 여는 터미널부터 relay를 쓸 수 있습니다.' $Folder)
        }
        $key.Close()
        $env:PATH += ";$Folder"
    }

    $source = if ($From) { $From } else { $releaseUrl }
    if (-not $source) { throw (Get-Text 'Name the URL of a release, an archive or a binary with -From.' '-From으로 릴리스 URL, 압축 파일 또는 실행 파일을 지정하세요.' @()) }
    $folder = $ExecutionContext.SessionState.Path.GetUnresolvedProviderPathFromPSPath($InstallDirectory)
    $relay = Join-Path $folder "relay$suffix"
    $isForeign = [IO.File]::Exists($relay) -and -not (Test-OwnBinary $relay)
    if ($isForeign -and -not $Force) {
        throw (Get-Text '{0} is another program, perhaps the TypeScript Relay. Rename it, or run this script with -Force, which keeps a copy.' '{0} 파일은 다른 프로그램(아마 TypeScript Relay)입니다. 이름을 바꾸거나, 사본을 남기는 -Force를 붙여 다시 실행하세요.' $relay)
    }

    $null = [IO.Directory]::CreateDirectory($folder)
    $spare = Join-Path $folder "relay.spare-$([Guid]::NewGuid().ToString('N'))"
    try {
        Save-Binary $source "$spare$suffix"
        $version = & "$spare$suffix" --version
        if ($LASTEXITCODE -ne 0) { throw (Get-Text 'That Relay does not run on this machine. Nothing was changed.' '이 컴퓨터에서 실행되지 않는 Relay입니다. 아무것도 바꾸지 않았습니다.' @()) }
        if ($isForeign) {
            [IO.File]::Copy($relay, (Join-Path $folder "relay.previous$suffix"), $true)
            Write-Host (Get-Text 'Kept the program that was there as {0}' '기존 프로그램을 보관했습니다: {0}' "relay.previous$suffix")
        }
        Move-IntoPlace "$spare$suffix" $relay "$spare.old"
    } finally {
        # An old binary that still runs stays until the next time.
        Get-ChildItem -LiteralPath $folder -Filter 'relay.spare-*' | Remove-Item -ErrorAction Ignore
    }
    Write-Host (Get-Text 'Installed Relay {0} as {1}' 'Relay {0} 설치 완료: {1}' $version, $relay)

    if ($onWindows -and -not $NoPath) { Add-ToUserPath $folder }
    & $relay install
    if ($LASTEXITCODE -ne 0) { throw (Get-Text 'relay install failed with status {0}' 'relay install이 실패했습니다 (상태 {0})' $LASTEXITCODE) }
}

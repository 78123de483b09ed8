PackageIdentifier: @{winget_id}
PackageVersion: @{version}
InstallerType: zip
NestedInstallerType: portable
NestedInstallerFiles:
  - RelativeFilePath: @{win32_x64_folder}\relay.exe
    PortableCommandAlias: relay
Installers:
  - Architecture: x64
    InstallerUrl: @{win32_x64_url}
    InstallerSha256: "@{win32_x64_sha256}"
ManifestType: installer
ManifestVersion: 1.6.0

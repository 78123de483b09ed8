PackageIdentifier: @{winget_id}
PackageVersion: @{version}
PackageLocale: en-US
Publisher: "@{owner}"
PackageName: Relay
PackageUrl: @{homepage}
License: MIT
ShortDescription: @{description}
InstallationNotes: "To connect your agents, run: relay install"
ManifestType: defaultLocale
ManifestVersion: 1.6.0

class @{class_name} < Formula
  desc "@{description}"
  homepage "@{homepage}"
  version "@{version}"
  license "MIT"

  on_macos do
    on_arm do
      url "@{darwin_arm64_url}"
      sha256 "@{darwin_arm64_sha256}"
    end
    on_intel do
      url "@{darwin_x64_url}"
      sha256 "@{darwin_x64_sha256}"
    end
  end

  on_linux do
    on_arm do
      url "@{linux_arm64_url}"
      sha256 "@{linux_arm64_sha256}"
    end
    on_intel do
      url "@{linux_x64_url}"
      sha256 "@{linux_x64_sha256}"
    end
  end

  def install
    bin.install "relay"
    generate_completions_from_executable(bin/"relay", "completions")
  end

  def caveats
    "To connect your agents, run: relay install"
  end

  test do
    assert_equal version.to_s, shell_output("#{bin}/relay --version").strip
  end
end

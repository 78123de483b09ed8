// A git.exe for Wine that passes each call to this machine's git, so that relay.exe can sync there.
// It shows how Relay behaves on Windows, and nothing about Git for Windows.
#include <direct.h>
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <string.h>
#include <windows.h>

// Everything is on Z:, which is the root folder.
static char *for_unix(const wchar_t *wide) {
  int size = WideCharToMultiByte(CP_UTF8, 0, wide, -1, NULL, 0, NULL, NULL);
  char *text = malloc(size);
  WideCharToMultiByte(CP_UTF8, 0, wide, -1, text, size, NULL, NULL);
  if (_strnicmp(text, "Z:", 2)) return text;
  for (char *slash; (slash = strchr(text, '\\'));) *slash = '/';
  return text + 2;
}

static void copy(FILE *from, FILE *to) {
  char buffer[1 << 16];
  _setmode(_fileno(from), _O_BINARY);
  _setmode(_fileno(to), _O_BINARY);
  for (size_t size; (size = fread(buffer, 1, sizeof buffer, from));) fwrite(buffer, 1, size, to);
  fclose(from);
  fclose(to);
}

int wmain(int count, wchar_t **words) {
  // A Unix program cannot use Wine's pipes, so the three streams pass through files.
  wchar_t streams[3][MAX_PATH];
  char **command = calloc(count + 10, sizeof *command), **next = command;
  *next++ = "/bin/sh";
  *next++ = "-c";
  *next++ = "exec <\"$0\" >\"$1\" 2>\"$2\"; cd \"$3\" && shift 3 && PATH=/usr/local/bin:/usr/bin exec git \"$@\"";
  for (int stream = 0; stream < 3; stream++) {
    GetTempFileNameW(L"Z:" SCRATCH, L"git", 0, streams[stream]);
    *next++ = for_unix(streams[stream]);
  }
  *next++ = for_unix(_wgetcwd(NULL, 0));
  for (int word = 1; word < count; word++) *next++ = for_unix(words[word]);

  copy(stdin, _wfopen(streams[0], L"wb"));
  int (*spawn)(char **, int) = (void *)GetProcAddress(GetModuleHandleA("ntdll"), "__wine_unix_spawnvp");
  int status = spawn(command, TRUE);
  copy(_wfopen(streams[1], L"rb"), stdout);
  copy(_wfopen(streams[2], L"rb"), stderr);
  return status;
}

/* The JVM's process: its environment, and its tie to the command that started it. process.go is the other side. */
#ifdef _WIN32
#include <windows.h>
#else
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

/* A NULL value removes the variable. */
static void set_variable(const char *name, const char *value) {
#ifdef _WIN32
  _putenv_s(name, value ? value : "");
#else
  value ? setenv(name, value, 1) : unsetenv(name);
#endif
}

/* Returns a copy of a variable's value, or NULL, and hides the variable from the program and its children. */
static char *take_variable(const char *name) {
  char *value = getenv(name) ? strdup(getenv(name)) : NULL;
  set_variable(name, NULL);
  return value;
}

/* The command has hidden the variables that hold options, since it passes those options itself. The JVM
 * has read its options by now, so the program and its children get the variables back. */
static void restore_variables(void) {
  static const char *const hidden[] = {
      "REGIONSIM_JAVA_TOOL_OPTIONS", "REGIONSIM_JDK_JAVA_OPTIONS", "REGIONSIM__JAVA_OPTIONS"};
  for (size_t i = 0; i < sizeof hidden / sizeof *hidden; i++) {
    char *value = take_variable(hidden[i]);
    if (value) set_variable(hidden[i] + strlen("REGIONSIM_"), value);
    free(value);
  }
}

#ifdef _WIN32

static DWORD WINAPI await_parent(void *parent) {
  if (WaitForSingleObject(parent, INFINITE) == WAIT_OBJECT_0) TerminateProcess(GetCurrentProcess(), 1);
  return 0;
}

/* Ends the JVM when the command has ended. The number is the command's process id. */
static void end_with_parent(int number) {
  CreateThread(NULL, 0, await_parent, OpenProcess(SYNCHRONIZE, FALSE, number), 0, NULL);
}

#else

/* ORPHAN_SECONDS is how long the program's shutdown hooks get once the command has been killed. */
#define ORPHAN_SECONDS 3

static void *await_parent(void *pipe) {
  char byte;
  ssize_t got;
  while ((got = read((int)(intptr_t)pipe, &byte, 1)) < 0 && errno == EINTR) continue;
  if (got != 0) return NULL;
  kill(getpid(), SIGTERM);
  for (unsigned left = ORPHAN_SECONDS; left > 0;) left = sleep(left);
  kill(getpid(), SIGKILL);
  return NULL;
}

/* Ends the JVM when the command has ended. The number is that of a pipe whose other end only the command has. */
static void end_with_parent(int number) {
  struct stat status;
  pthread_t watcher;
  if (fstat(number, &status) || !S_ISFIFO(status.st_mode)) return;
  if (!pthread_create(&watcher, NULL, await_parent, (void *)(intptr_t)number)) pthread_detach(watcher);
}

#endif

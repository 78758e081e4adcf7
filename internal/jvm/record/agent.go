package record

import (
	"context"
	"crypto/sha256"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"time"

	"github.com/regionsim/regionsim/internal/base/lazy"
)

//go:embed agent/*.c
var agentFiles embed.FS

// agentSource returns the agent's files as one text, each after those that it uses.
func agentSource() string {
	var source strings.Builder
	for _, name := range []string{
		"journal", "process", "runtime", "references", "sites", "collect",
		"graph", "hotspot", "shapes", "nodes", "dead", "writes", "walk", "lifetimes",
	} {
		text, _ := agentFiles.ReadFile("agent/" + name + ".c")
		source.Write(text)
	}
	return source.String()
}

// minJDK is the oldest release that records. JDK 11 can sample allocations, but misses some of them.
const minJDK = 17

// jdk is the installation behind a java launcher.
type jdk struct {
	home, version string
	feature       int
}

var property = lazy.Regexp(`(?m)^\s*([\w.]+) = (.*?)\r?$`)

// findJDK asks a launcher where it lives, since it may be a link or a version manager's script.
func findJDK(ctx context.Context, java string) (jdk, error) {
	cmd := exec.CommandContext(ctx, java, "-XshowSettings:properties", "-version")
	cmd.Env = environment()
	output, err := cmd.CombinedOutput()
	if err != nil {
		return jdk{}, fmt.Errorf("%s -version failed (%w): %.500s", java, err, strings.TrimSpace(string(output)))
	}
	properties := namedValues(property(), output)
	j := jdk{home: properties["java.home"], version: properties["java.version"]}
	j.feature, _ = strconv.Atoi(properties["java.specification.version"])
	if j.feature < minJDK {
		return jdk{}, fmt.Errorf("%s is version %q, which cannot sample all allocations; "+
			"install JDK %d or later, which also runs what was compiled for an older one", java, j.version, minJDK)
	}
	if vm := properties["java.vm.name"]; strings.Contains(vm, "J9") {
		return jdk{}, fmt.Errorf("%s is %s, but the recorder needs HotSpot; "+
			"record with an OpenJDK build such as Temurin, and replay under any collector", java, vm)
	}
	if _, err := os.Stat(filepath.Join(j.home, "include", "jvmti.h")); err != nil {
		return jdk{}, fmt.Errorf("%s has no include/jvmti.h, which the recorder is compiled against; "+
			"install the full JDK (Debian, Ubuntu: openjdk-%d-jdk-headless; Fedora: java-%[2]d-openjdk-devel)",
			j.home, j.feature)
	}
	return j, nil
}

// namedValues returns what a pattern's second group matches in a text, by what its first does.
func namedValues(pattern *regexp.Regexp, text []byte) map[string]string {
	values := map[string]string{}
	for _, match := range pattern.FindAllSubmatch(text, -1) {
		values[string(match[1])] = string(match[2])
	}
	return values
}

// agent returns the path of the agent's library for the JDK, and compiles it into the user's cache if
// it is not there yet.
func (j jdk) agent(ctx context.Context) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no folder to keep the recorder in: %w", err)
	}
	key := sha256.Sum256([]byte(strings.Join([]string{agentSource(), j.home, j.version, runtime.GOARCH}, "\x00")))
	library := filepath.Join(cache, "regionsim", fmt.Sprintf("lifetimes-%x%s", key[:8], host().extension))
	if _, err := os.Stat(library); err == nil {
		return library, nil
	}
	return library, j.compile(ctx, library)
}

// compile builds beside the library and renames, so that two first uses at once are safe.
func (j jdk) compile(ctx context.Context, library string) error {
	compiler, err := findCompiler()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(library), 0o700); err != nil {
		return fmt.Errorf("no folder to keep the recorder in: %w", err)
	}
	removeOld(filepath.Dir(library), "scratch-*", time.Hour)
	scratch := filepath.Join(filepath.Dir(library), fmt.Sprint("scratch-", os.Getpid(), host().extension))
	defer os.Remove(scratch)

	include := filepath.Join(j.home, "include")
	cmd := exec.CommandContext(ctx, compiler[0], compiler[1:]...)
	cmd.Args = append(cmd.Args, "-O2", "-shared", "-fPIC", "-pthread",
		"-I", include, "-I", filepath.Join(include, host().headers), "-o", scratch, "-x", "c", "-", "-lm")
	cmd.Stdin = strings.NewReader(agentSource())
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s could not compile the recorder (%w); %s\n%s", compiler[0], err, host().install, output)
	}
	return os.Rename(scratch, library)
}

func findCompiler() ([]string, error) {
	if words := strings.Fields(os.Getenv("CC")); len(words) > 0 {
		return words, nil
	}
	for _, name := range []string{"cc", "gcc", "clang"} {
		if path, err := exec.LookPath(name); err == nil {
			return []string{path}, nil
		}
	}
	return nil, errors.New("the recorder is compiled on first use, but there is no C compiler (cc, gcc or clang) " +
		"on PATH; " + host().install + ", or set CC")
}

type platform struct {
	headers   string // the JDK's folder for jni_md.h
	extension string
	install   string
}

func host() platform {
	switch runtime.GOOS {
	case "darwin":
		return platform{"darwin", ".dylib", "install the command line tools (xcode-select --install)"}
	case "windows":
		return platform{"win32", ".dll", "install MinGW-w64's gcc"}
	default:
		return platform{runtime.GOOS, ".so", "install gcc and the C library's headers (Debian, Ubuntu: " +
			"build-essential)"}
	}
}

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
)

//go:embed agent/*.c
var agentFiles embed.FS

// agentSource returns the agent's files as one text, each after those that it uses.
func agentSource() string {
	var source strings.Builder
	for _, name := range []string{"journal", "sites", "collect", "lifetimes"} {
		text, _ := agentFiles.ReadFile("agent/" + name + ".c")
		source.Write(text)
	}
	return source.String()
}

// minJDK is the first release with SampledObjectAlloc (JEP 331).
const minJDK = 11

// jdk is the installation behind a java launcher.
type jdk struct{ home, version string }

var property = regexp.MustCompile(`(?m)^\s*([\w.]+) = (.*?)\r?$`)

// findJDK asks a launcher where it lives, since it may be a link or a version manager's script.
func findJDK(ctx context.Context, java string) (jdk, error) {
	output, err := exec.CommandContext(ctx, java, "-XshowSettings:properties", "-version").CombinedOutput()
	if err != nil {
		return jdk{}, fmt.Errorf("%s -version failed (%w): %.500s", java, err, strings.TrimSpace(string(output)))
	}
	properties := map[string]string{}
	for _, match := range property.FindAllStringSubmatch(string(output), -1) {
		properties[match[1]] = match[2]
	}
	j := jdk{home: properties["java.home"], version: properties["java.version"]}
	release := properties["java.specification.version"]
	if feature, _ := strconv.Atoi(release); feature < minJDK {
		return jdk{}, fmt.Errorf("%s is version %q, which cannot sample allocations; install JDK 17 or later", java, j.version)
	}
	if _, err := os.Stat(filepath.Join(j.home, "include", "jvmti.h")); err != nil {
		return jdk{}, fmt.Errorf("%s has no include/jvmti.h, which the recorder is compiled against; "+
			"install the full JDK (Debian, Ubuntu: openjdk-%s-jdk-headless; Fedora: java-%[2]s-openjdk-devel)", j.home, release)
	}
	return j, nil
}

// Agent returns the path of the agent's library for the command's JDK, and compiles it into the
// user's cache if it is not there yet.
func (c Command) Agent(ctx context.Context) (string, error) {
	j, err := findJDK(ctx, c.Java)
	if err != nil {
		return "", err
	}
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
	scratch := fmt.Sprintf("%s.%d%s", library, os.Getpid(), host().extension)
	defer os.Remove(scratch)

	include := filepath.Join(j.home, "include")
	cmd := exec.CommandContext(ctx, compiler[0], compiler[1:]...)
	cmd.Args = append(cmd.Args, "-O2", "-shared", "-fPIC", "-I", include, "-I", filepath.Join(include, host().headers),
		"-o", scratch, "-x", "c", "-", "-lm")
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
		return platform{runtime.GOOS, ".so", "install gcc and the C library's headers (Debian, Ubuntu: build-essential)"}
	}
}

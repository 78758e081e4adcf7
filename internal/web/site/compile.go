package site

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const simulatorPackage = "github.com/regionsim/regionsim/internal/web/site/simulator"

// Simulator is the simulator as a browser runs it.
type Simulator struct {
	// module is gzipped here, since a plain file server would send it as it is.
	module []byte
	// support is the script that Go's WebAssembly needs. It must come from the same release of Go.
	support []byte
}

// Compile builds the simulator with the go command, from the source that this program was built from.
func Compile(ctx context.Context) (*Simulator, error) {
	scratch, err := os.MkdirTemp("", "regionsim-site")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	built := filepath.Join(scratch, "simulator.wasm")
	build := []string{"build", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", built, simulatorPackage}
	if _, err := runGo(ctx, build...); err != nil {
		return nil, err
	}
	root, err := runGo(ctx, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	support, err := os.ReadFile(filepath.Join(root, "lib", "wasm", "wasm_exec.js"))
	if err != nil {
		return nil, err
	}
	plain, err := os.ReadFile(built)
	if err != nil {
		return nil, err
	}
	module, err := gzipped(plain)
	return &Simulator{module, support}, err
}

func runGo(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir, cmd.Env = sourceDir(), append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("compiling the simulator needs Go and a clone of regionsim to run in: go %s: %w\n%s",
			args[0], err, &complaints)
	}
	return strings.TrimSpace(string(out)), nil
}

// sourceDir returns this file's folder if it is still there, and otherwise "" for the current one.
func sourceDir() string {
	_, file, _, _ := runtime.Caller(0)
	if _, err := os.Stat(file); err != nil {
		return ""
	}
	return filepath.Dir(file)
}

func gzipped(plain []byte) ([]byte, error) {
	var packed bytes.Buffer
	w, err := gzip.NewWriterLevel(&packed, 8) // level 9 takes several times as long, for little
	if err != nil {
		return nil, err
	}
	if _, err := w.Write(plain); err != nil {
		return nil, err
	}
	err = w.Close()
	return packed.Bytes(), err
}

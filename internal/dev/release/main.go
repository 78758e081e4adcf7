// Release builds regionsim for every supported platform and packs the archives. Run it from the
// project's root:
//
//	go run ./internal/dev/release [-o DIR] VERSION [OS/ARCH...]
package main

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/regionsim/regionsim/internal/base/outfile"
)

var platforms = []string{"linux/amd64", "linux/arm64", "darwin/amd64", "darwin/arm64", "windows/amd64", "windows/arm64"}

var versionPattern = regexp.MustCompile(`^v\d+\.\d+\.\d+[\w.+-]*$`)

func main() {
	log.SetFlags(0)
	dir := flag.String("o", "dist", "the folder for the archives")
	flag.Parse()
	if !versionPattern.MatchString(flag.Arg(0)) {
		log.Fatal("usage: go run ./internal/dev/release [-o DIR] VERSION [OS/ARCH...], with a version such as v1.0.0")
	}
	if flag.NArg() > 1 {
		platforms = flag.Args()[1:]
	}
	if err := release(*dir, flag.Arg(0)); err != nil {
		log.Fatal(err)
	}
}

func release(dir, version string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, platform := range platforms {
		name, sum, err := archive(dir, version, platform)
		if err != nil {
			return fmt.Errorf("%s: %w", platform, err)
		}
		fmt.Println(filepath.Join(dir, name))
		fmt.Fprintf(&sums, "%x  %s\n", sum, name)
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// archive packs one folder with the command, the licence and the manual.
func archive(dir, version, platform string) (name string, sum []byte, err error) {
	stage, err := os.MkdirTemp("", "regionsim-release")
	if err != nil {
		return "", nil, err
	}
	defer os.RemoveAll(stage)
	system, arch, _ := strings.Cut(platform, "/")
	name = fmt.Sprintf("regionsim-%s-%s-%s", version, system, arch)
	if err := fill(filepath.Join(stage, name), version, system, arch); err != nil {
		return "", nil, err
	}
	pack, extension := packTar, ".tar.gz"
	if system == "windows" {
		pack, extension = packZip, ".zip"
	}
	hash := sha256.New()
	err = outfile.Write(filepath.Join(dir, name+extension), outfile.Generated, func(w io.Writer) error {
		return pack(io.MultiWriter(w, hash), os.DirFS(stage))
	})
	return name + extension, hash.Sum(nil), err
}

func fill(folder, version, system, arch string) error {
	if err := os.CopyFS(filepath.Join(folder, "docs"), os.DirFS("docs")); err != nil {
		return err
	}
	for _, name := range []string{"README.md", "LICENSE"} {
		text, err := os.ReadFile(name)
		if err = errors.Join(err, os.WriteFile(filepath.Join(folder, name), text, 0o644)); err != nil {
			return err
		}
	}
	build := exec.Command("go", "build", "-trimpath", "-ldflags",
		"-s -w -X github.com/regionsim/regionsim/cli.version="+version,
		"-o", folder+string(filepath.Separator), "./cmd/regionsim")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS="+system, "GOARCH="+arch), os.Stderr
	return build.Run()
}

func packTar(w io.Writer, files fs.FS) error {
	compressed := gzip.NewWriter(w)
	packed := tar.NewWriter(compressed)
	return errors.Join(packed.AddFS(files), packed.Close(), compressed.Close())
}

func packZip(w io.Writer, files fs.FS) error {
	packed := zip.NewWriter(w)
	return errors.Join(packed.AddFS(files), packed.Close())
}

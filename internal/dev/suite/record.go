package main

import (
	"os"
	"path/filepath"
	"regexp"

	"github.com/regionsim/regionsim/internal/base/outfile"
)

// jvmLines name the JVM and the machine that a recording was made on, which a replay would take as its
// defaults. A program of the suite is an example for every collector, so they are left out.
var jvmLines = regexp.MustCompile(`(?m)^# (jdk|collector|memory|processors): .*\n`)

// record writes suite/NAME.csv.gz for each program.
func record(work string, programs []program) error {
	regionsim := filepath.Join(work, "regionsim")
	if err := execute(".", "go", "build", "-o", regionsim, "./cmd/regionsim"); err != nil {
		return err
	}
	for _, p := range programs {
		raw := filepath.Join(p.dir, "recording.csv")
		line := append([]string{regionsim, "record", "-o", raw, "--"}, p.commandLine("-Xmx1g")...)
		if err := execute(p.dir, line...); err != nil {
			return err
		}
		if err := store(raw, p.recording()); err != nil {
			return err
		}
	}
	return nil
}

func store(raw, path string) error {
	text, err := os.ReadFile(raw)
	if err != nil {
		return err
	}
	return os.WriteFile(path, outfile.Pack(path, jvmLines.ReplaceAll(text, nil)), 0o644)
}

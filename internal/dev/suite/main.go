// Suite records the programs of suite/programs.tsv, or measures them on a real JVM. Run it on Debian,
// from the project's root:
//
//	go run ./internal/dev/suite record [NAME...]
//	go run ./internal/dev/suite [-repeats N] measure [NAME...] > suite/measured.tsv
//
// It installs the packages that are missing, which takes root.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
)

func main() {
	log.SetFlags(0)
	work := flag.String("work", "dist/suite", "the folder for classes, sources and logs")
	repeats := flag.Int("repeats", 1, "how many logs of each run to measure; those already made count")
	flag.Parse()
	if err := run(*work, *repeats, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(work string, repeats int, args []string) error {
	if len(args) == 0 || args[0] != "record" && args[0] != "measure" {
		return errors.New("usage: go run ./internal/dev/suite [-work DIR] [-repeats N] record|measure [NAME...]")
	}
	work, err := filepath.Abs(work)
	if err != nil {
		return err
	}
	programs, err := readPrograms(work, args[1:])
	if err != nil {
		return err
	}
	for _, p := range programs {
		if err := p.prepare(); err != nil {
			return err
		}
	}
	if args[0] == "record" {
		return record(work, programs)
	}
	return measure(os.Stdout, programs, repeats)
}

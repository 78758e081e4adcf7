// Suite records the programs of suite/programs.tsv, measures them on a real JVM, or fits the collectors'
// default costs to those measurements. Run it from the project's root:
//
//	go run ./internal/dev/suite record [NAME...]
//	go run ./internal/dev/suite [-repeats N] measure [NAME...] > suite/measured.tsv
//	go run ./internal/dev/suite fit
//
// The first two need Debian, and install the packages that are missing, which takes root.
package main

import (
	"errors"
	"flag"
	"log"
	"os"
	"path/filepath"
	"slices"
)

func main() {
	log.SetFlags(0)
	work := flag.String("work", "dist/suite", "the folder for classes, sources and logs")
	repeats := flag.Int("repeats", 1, "the fewest logs of each run to measure; all those already made count")
	flag.Parse()
	if err := run(*work, *repeats, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(work string, repeats int, args []string) error {
	if len(args) == 0 || !slices.Contains([]string{"record", "measure", "fit"}, args[0]) {
		return errors.New("usage: go run ./internal/dev/suite [-work DIR] [-repeats N] record|measure|fit [NAME...]")
	}
	work, err := filepath.Abs(work)
	if err != nil {
		return err
	}
	programs, err := readPrograms(work, args[1:])
	if err != nil {
		return err
	}
	if args[0] == "fit" {
		return fit(os.Stdout, programs)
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

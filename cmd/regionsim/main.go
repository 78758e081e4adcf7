// Regionsim simulates a region-based generational heap under OpenJ9's Balanced collector or
// HotSpot's G1. Run it with --help for its commands.
package main

import (
	"os"

	"github.com/regionsim/regionsim/cli"
)

func main() {
	if os.Getenv("GOGC") == "" {
		paceGC()
	}
	os.Exit(cli.Main(os.Args[1:]))
}

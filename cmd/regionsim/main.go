// Regionsim simulates a region-based generational heap under OpenJ9's Balanced collector or
// HotSpot's G1. Run it with --help for its commands.
package main

import (
	"os"
	"runtime/debug"

	"github.com/regionsim/regionsim/cli"
)

// gcPercent keeps Go's heap close to what is live. The simulator's tables hold no pointers, so
// collecting often costs little.
const gcPercent = 25

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	os.Exit(cli.Main(os.Args[1:]))
}

// Package planted is built only by TestPlantedFaultsAreCaught, over a simulator with faults in it.
package planted

import (
	"os"
	"testing"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/simtest"
)

// TestMain makes the one binary serve as the command too.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "run" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	m.Run()
}

func TestCheck(t *testing.T) {
	collector := scenario.Collector(os.Getenv("PLANTED_COLLECTOR"))
	simtest.Check(t, simtest.Options{Settings: simtest.Settings(collector), Dir: "."})
}

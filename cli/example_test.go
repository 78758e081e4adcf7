package cli_test

import (
	"fmt"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/collectionset"
)

// A researcher's own main would pass os.Args[1:] and exit with the code.
func ExampleMain() {
	takeAll := cli.WithSelector("take-all", func() collectionset.Selector {
		return collectionset.SelectorFunc(func(view collectionset.View) (all []collectionset.Choice) {
			for _, candidate := range view.Candidates {
				all = append(all, candidate.Choose("take-all", 0))
			}
			return all
		})
	})
	// This workload ends before its first pause, so it has no rows to print.
	code := cli.Main([]string{
		"run", "--format", "jsonl", "--set", "balanced.selector=take-all", "--set", "workload.phases.serve.allocate=1m",
	}, takeAll)
	fmt.Println("exit code", code)
	// Output: exit code 0
}

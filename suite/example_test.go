package suite_test

import (
	"fmt"
	"log"

	"github.com/regionsim/regionsim/suite"
	"github.com/regionsim/regionsim/workload/trace"
)

func ExampleH2() {
	recording, err := trace.Read("h2", suite.H2(), trace.Lifetimes)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(recording.Format())
	// Output: lifetimes
}

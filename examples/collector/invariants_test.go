package main

import (
	"testing"

	"github.com/regionsim/regionsim/simtest"
)

func TestOlderFirstKeepsEveryInvariant(t *testing.T) {
	reached := simtest.Check(t, simtest.Options{Collector: definition()})
	for _, event := range []string{"partial", "full", "evacuation-failure", "out-of-memory"} {
		if reached[event] == 0 {
			t.Error("no case reached", event)
		}
	}
}

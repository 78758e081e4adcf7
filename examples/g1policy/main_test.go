package main

import (
	"testing"

	"github.com/regionsim/regionsim/collector"
	"github.com/regionsim/regionsim/simtest"
)

func TestPacerKeepsEveryInvariant(t *testing.T) {
	reached := simtest.Check(t, simtest.Options{
		Policies: map[string]collector.Policy{"g1.marking_policy": policy()},
	})
	if reached["mixed"] == 0 {
		t.Error("no marking cycle led to a mixed pause")
	}
}

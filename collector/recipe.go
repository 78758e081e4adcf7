package collector

import (
	"fmt"

	"github.com/regionsim/regionsim/sim"
)

// recipe makes a T from a config whose type is hidden, so that definitions with configs of
// different types fit in one list. A config is passed as a pointer.
type recipe[T any] struct {
	defaults func() any
	build    func(shared sim.Config, config any) (T, error)
}

func newRecipe[C, T any](defaults func() C, build func(sim.Config, C) (T, error)) recipe[T] {
	if defaults == nil || build == nil {
		return recipe[T]{}
	}
	return recipe[T]{
		defaults: func() any { return new(defaults()) },
		build: func(shared sim.Config, config any) (made T, err error) {
			typed, ok := config.(*C)
			if !ok {
				return made, fmt.Errorf("the config is a %T, not a %T", config, typed)
			}
			return build(shared, *typed)
		},
	}
}

package experiment

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// ForEach calls do for each item, starting them in order and at most jobs at a time. The first
// error cancels the rest.
func ForEach[T any](ctx context.Context, jobs int, items []T, do func(context.Context, T) error) error {
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(max(1, jobs))
	for _, item := range items {
		if groupCtx.Err() != nil {
			break
		}
		group.Go(func() error { return do(groupCtx, item) })
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return ctx.Err()
}

package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/regionsim/regionsim/internal/web"
	"github.com/regionsim/regionsim/internal/web/server"
	"github.com/regionsim/regionsim/scenario"
	"github.com/regionsim/regionsim/units"
)

const (
	defaultAddress = "127.0.0.1:7340"
	// A request is a few hundred bytes, so one that takes longer than this is stuck.
	requestTimeout = time.Minute
)

func (a *app) serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve [SOURCE...]",
		Short: "Explore the lessons in a browser, with sliders",
		Long: `Serve a page that steps through a run, reruns it when a slider moves, and compares
two configurations side by side. Open the address that it prints; Ctrl-C stops it.

The page offers the lessons, the other built-in scenarios, and each SOURCE: a
scenario file, a trace or a recording. Flags such as --heap apply to the SOURCEs.`,
		Example: `  regionsim serve
  regionsim serve --addr 127.0.0.1:0       # any free port
  regionsim serve app.csv.gz --heap 512m   # your own recording, too`,
	}
	address := cmd.Flags().String("addr", defaultAddress, "listen on `HOST:PORT`; port 0 picks a free one")
	flags := a.addScenarioFlags(cmd)
	minHeap := addMinHeapFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		host, port, err := net.SplitHostPort(*address)
		if _, notPort := strconv.ParseUint(port, 10, 16); err != nil || notPort != nil {
			return usageErrorf("--addr %q: write HOST:PORT, as in %s", *address, defaultAddress)
		}
		if len(args) == 0 && cmd.Flags().NFlag() > 0 && (cmd.Flags().NFlag() > 1 || !cmd.Flags().Changed("addr")) {
			return usageErrorf("flags that change a scenario need a SOURCE to apply to, as in: regionsim serve h2 --heap 512m")
		}
		sources, warnings, err := a.servedSources(cmd.Context(), flags, args, minHeap.size)
		if err != nil {
			return err
		}
		handler, err := interruptible(cmd.Context(), func() (http.Handler, error) {
			lab, err := web.NewLab(sources)
			if err != nil {
				return nil, err
			}
			for nth := range warnings {
				lab.Warn(nth, warnings[nth])
			}
			return server.New(host, lab)
		})
		if err != nil {
			return withExit(exitUsage, err)
		}
		return a.serve(cmd.Context(), *address, handler)
	}
	return cmd
}

// servedSources returns the user's sources, then the lessons, then the other built-in scenarios. It
// also returns the warnings for each of the first that a run does not repeat.
func (a *app) servedSources(
	ctx context.Context, flags *scenarioFlags, args []string, minHeap units.Bytes,
) ([]scenario.Scenario, [][]string, error) {
	multiple, err := flags.takeHeapMultiple()
	if err != nil {
		return nil, nil, err
	}
	var first, last []scenario.Scenario
	var warnings [][]string
	for _, arg := range args {
		flags.heap = cmp.Or(multiple, flags.heap) // loading takes the multiple away, and each source needs it
		s, err := flags.loadSized(ctx, []string{arg}, minHeap)
		if err != nil {
			return nil, nil, err
		}
		first = append(first, s)
		repeated := func(warning string) bool { return slices.Contains(s.Warnings(), warning) }
		warnings = append(warnings, slices.DeleteFunc(a.warned.take(), repeated))
	}
	for _, name := range scenario.Builtins() {
		s, err := a.catalog.Builtin(name)
		if err != nil {
			return nil, nil, err
		}
		switch {
		case slices.Contains(args, name):
		case s.Lesson != nil:
			first = append(first, s)
		default:
			last = append(last, s)
		}
	}
	return append(first, last...), warnings, nil
}

// serve answers requests until ctx is cancelled, which is how it is meant to end.
func (a *app) serve(ctx context.Context, address string, handler http.Handler) error {
	listener, err := net.Listen("tcp", address)
	if err != nil {
		return fmt.Errorf("%w; --addr 127.0.0.1:0 picks a free port", err)
	}
	shown := *listener.Addr().(*net.TCPAddr)
	if !shown.IP.IsLoopback() {
		a.warn("listening on %s: anyone who can reach it can run and read the sources on offer", &shown)
	}
	if shown.IP.IsUnspecified() {
		shown.IP = net.IPv4(127, 0, 0, 1)
	}
	fmt.Fprintf(a.stdout, "http://%s/\n", &shown)
	fmt.Fprintln(a.stderr, "Open this address in a browser. Ctrl-C stops the server.")

	server := &http.Server{Handler: handler, ReadHeaderTimeout: requestTimeout, ReadTimeout: requestTimeout}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

package cli

import (
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// terminalOf returns the descriptor behind a stream, if that is a terminal.
func terminalOf(stream any) (int, bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	fd := int(file.Fd())
	return fd, term.IsTerminal(fd)
}

func isTerminal(stream any) bool {
	_, ok := terminalOf(stream)
	return ok
}

func wantsColour(w io.Writer) bool {
	return isTerminal(w) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}

// textWidth returns the columns to wrap prose in.
func textWidth(w io.Writer) int {
	const widest = 100
	if fd, ok := terminalOf(w); ok {
		if width, _, err := term.GetSize(fd); err == nil && width > 0 {
			return min(width, widest)
		}
	}
	return widest
}

// screen keeps a progress bar and other output from running into each other on a terminal.
type screen struct {
	mu       sync.Mutex
	shown    *progressbar.ProgressBar
	lineOpen bool // output has stopped in the middle of a line, where no bar may go
}

// erase needs the lock held.
func (s *screen) erase() {
	if s.shown != nil {
		_ = s.shown.Clear()
		s.shown = nil
	}
}

// share returns a writer that erases the bar before it writes to a terminal.
func (s *screen) share(w io.Writer) io.Writer {
	if !isTerminal(w) {
		return w
	}
	return sharedWriter{s, w}
}

type sharedWriter struct {
	screen *screen
	w      io.Writer
}

func (w sharedWriter) Write(p []byte) (int, error) {
	w.screen.mu.Lock()
	defer w.screen.mu.Unlock()
	w.screen.erase()
	if len(p) > 0 {
		w.screen.lineOpen = p[len(p)-1] != '\n'
	}
	return w.w.Write(p)
}

// Work that ends within progressDelay shows no bar.
const (
	progressDelay = 500 * time.Millisecond
	progressTick  = 100 * time.Millisecond
)

// progress is a bar on standard error, if that is a terminal. Any goroutine may use it.
type progress struct {
	done atomic.Int64
	stop func()
}

// clear removes the bar for good.
func (p *progress) clear() { p.stop() }

// progress starts a bar for total steps of work.
func (a *app) progress(label string, total int64) *progress {
	p := &progress{}
	p.stop = a.watch(func() (string, float64) { return label, float64(p.done.Load()) / float64(max(1, total)) })
	return p
}

// watch shows a bar for work whose label and finished share it polls, until stop is called.
func (a *app) watch(poll func() (label string, share float64)) (stop func()) {
	if !isTerminal(a.stderr) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	const steps = 1000
	bar := progressbar.NewOptions(steps, progressbar.OptionSetWriter(a.stderr), progressbar.OptionSetWidth(20))
	quit := make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for wait := progressDelay; ; wait = progressTick {
			select {
			case <-quit:
				a.screen.draw(nil, "", 0)
				return
			case <-time.After(wait):
				label, share := poll()
				a.screen.draw(bar, label, min(steps-1, int(share*steps)))
			}
		}
	})
	return sync.OnceFunc(func() {
		close(quit)
		drawing.Wait()
	})
}

// draw shows a bar at the given step, or with nil erases the one that is shown.
func (s *screen) draw(bar *progressbar.ProgressBar, label string, step int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if bar == nil || s.lineOpen {
		s.erase()
		return
	}
	_ = bar.Set(step)
	bar.Describe(label)
	s.shown = bar
}

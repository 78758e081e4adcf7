package cli

import (
	"bufio"
	"io"
	"sync"
)

// output buffers one of the standard streams for a run.
type output struct {
	width    int
	colour   bool
	terminal bool
	// optional means that the run has other work to finish if nobody reads this any more.
	optional bool

	mu     sync.Mutex // a run that Ctrl-C left behind may still be writing
	buffer *bufio.Writer
	used   bool
}

func (a *app) newOutput(w io.Writer) *output {
	return &output{
		width: textWidth(w), colour: wantsColour(w), terminal: isTerminal(w),
		buffer: bufio.NewWriterSize(a.screen.share(w), 16<<10),
	}
}

func (o *output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.used = true
	n, err := o.buffer.Write(p)
	if o.optional && isClosedPipe(err) {
		return len(p), nil
	}
	return n, err
}

// separate leaves an empty line, unless nothing has been written yet.
func (o *output) separate() {
	if o.used {
		_, _ = io.WriteString(o, "\n") // a failure comes back from the next write
	}
}

// show brings a terminal up to date. A file or a pipe can wait for a full buffer.
func (o *output) show() error {
	if !o.terminal {
		return nil
	}
	return o.flush()
}

func (o *output) flush() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if err := o.buffer.Flush(); !o.optional || !isClosedPipe(err) {
		return err
	}
	return nil
}

//go:build unix

package record

import (
	"fmt"
	"os"
	"syscall"
)

// expose takes away a file's name, and returns the path by which the JVM opens it.
func (p *process) expose(file *os.File) (path string, err error) {
	if err := os.Remove(file.Name()); err != nil {
		return "", err
	}
	descriptor, err := p.inherit(file)
	return fmt.Sprint("/dev/fd/", descriptor), err
}

// parentHandle returns the descriptor of a pipe that ends when this command does.
func (p *process) parentHandle() (int, error) {
	theirs, ours, err := os.Pipe()
	if err != nil {
		return 0, err
	}
	p.files = append(p.files, theirs, ours)
	return p.inherit(theirs)
}

// inherit returns a descriptor that stays open in the JVM. [exec.Cmd.ExtraFiles] would take the numbers
// from 3 up, which the user's shell may have opened for the program.
func (p *process) inherit(file *os.File) (int, error) {
	descriptor, err := syscall.Dup(int(file.Fd()))
	if err == nil {
		p.files = append(p.files, os.NewFile(uintptr(descriptor), file.Name()))
	}
	return descriptor, err
}

// interrupt passes Ctrl-C on.
func (p *process) interrupt() error { return p.Process.Signal(os.Interrupt) }

//go:build !unix

package record

import "os"

// expose returns the path by which the JVM opens a file. Windows removes no file that is open.
func (p *process) expose(file *os.File) (path string, err error) {
	p.named = append(p.named, file.Name())
	return file.Name(), nil
}

func (p *process) parentHandle() (int, error) { return os.Getpid(), nil }

// interrupt has nothing to do, as the console has sent Ctrl-C to the program already.
func (p *process) interrupt() error { return nil }

package record

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/regionsim/regionsim/internal/jvm/launcher"
)

// process is a JVM with the files that it shares with this command. They have no names where the system
// allows that, so nothing is left behind however the two end. agent/process.c is the other side.
type process struct {
	*exec.Cmd
	files []*os.File
	// named has the paths of those that could not lose their names.
	named []string
}

// sharedPattern names a shared file for as long as it has a name.
const sharedPattern = ".regionsim-shared-*"

// newProcess makes a java command whose hidden arguments come first, and do not show in a list of processes.
func newProcess(ctx context.Context, java string, hidden, visible []string) (*process, error) {
	p := &process{Cmd: exec.CommandContext(ctx, java)}
	p.Env = environment()
	removeOld(os.TempDir(), sharedPattern, time.Minute) // Windows removes none that is still open
	file, path, err := p.share()
	if err == nil {
		_, err = file.WriteAt([]byte(argumentFile(hidden)), 0)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	p.Args = slices.Concat(p.Args, []string{"@" + path}, visible)
	return p, nil
}

// environment returns this command's, with the variables that hold options under other names. The agent
// gives them back to the program once the JVM can no longer apply them a second time.
func environment() []string {
	variables := os.Environ()
	for i, variable := range variables {
		if name, _, _ := strings.Cut(variable, "="); slices.Contains(launcher.Variables(), name) {
			variables[i] = "REGIONSIM_" + variable
		}
	}
	return variables
}

// argumentFile returns a file that java reads as the given words.
func argumentFile(words []string) string {
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)
	var text strings.Builder
	for _, word := range words {
		text.WriteString(`"` + escape.Replace(word) + "\"\n")
	}
	return text.String()
}

// attachAgent gives the agent its journal, and a way to tell when this command has ended.
func (p *process) attachAgent() (journal *os.File, err error) {
	journal, path, err := p.share()
	if err != nil {
		return nil, err
	}
	parent, err := p.parentHandle()
	if err != nil {
		return nil, err
	}
	p.Env = append(p.Env, "REGIONSIM_JOURNAL="+path, fmt.Sprint("REGIONSIM_PARENT=", parent))
	return journal, nil
}

// share returns a new file, and the path by which the JVM opens it.
func (p *process) share() (file *os.File, path string, err error) {
	if file, err = os.CreateTemp("", sharedPattern); err != nil {
		return nil, "", fmt.Errorf("no place for the recorder's files; set TMPDIR to a folder: %w", err)
	}
	p.files = append(p.files, file)
	path, err = p.expose(file)
	return file, path, err
}

func (p *process) close() {
	for _, file := range p.files {
		file.Close()
	}
	for _, name := range p.named {
		os.Remove(name)
	}
}

// removeOld removes what killed commands left in a folder.
func removeOld(folder, pattern string, age time.Duration) {
	names, _ := fs.Glob(os.DirFS(folder), pattern) // the patterns are valid
	for _, name := range names {
		path := filepath.Join(folder, name)
		if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > age {
			os.Remove(path)
		}
	}
}

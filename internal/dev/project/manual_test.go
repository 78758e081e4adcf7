package project_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/cli"
	"github.com/regionsim/regionsim/internal/dev/long"
)

// TestMain makes the test binary the command, when it is called by the command's name.
func TestMain(m *testing.M) {
	if filepath.Base(os.Args[0]) == "regionsim" {
		os.Exit(cli.Main(os.Args[1:]))
	}
	os.Exit(m.Run())
}

func pages(t *testing.T) map[string]string {
	paths, err := filepath.Glob(root + "/docs/*.md")
	require.NoError(t, err)
	texts := map[string]string{}
	for _, path := range append(paths, root+"/README.md", root+"/CONTRIBUTING.md") {
		text, err := os.ReadFile(path)
		require.NoError(t, err)
		texts[path] = string(text)
	}
	return texts
}

// shellBlock is some commands and, if the page shows it right after them, what they print.
var shellBlock = regexp.MustCompile("(?s)\n```sh\n(.*?)```(?:\n\n```text\n(.*?)```)?")

// The blocks of one page run in order, in a scratch folder that has the project's examples and data.
func TestEveryCommandInTheManualRuns(t *testing.T) {
	if _, err := exec.LookPath("bash"); err != nil || runtime.GOOS == "windows" {
		t.Skip("the manual's commands need a Unix shell")
	}
	for path, text := range pages(t) {
		blocks := shellBlock.FindAllStringSubmatch(text, -1)
		if blocks == nil {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			if filepath.Base(path) != "README.md" {
				long.Only(t)
			}
			t.Parallel()
			dir := scratchFolder(t)
			for _, block := range blocks {
				assert.Contains(t, shell(t, dir, block[1]), block[2], "the page shows another output")
			}
		})
	}
}

func scratchFolder(t *testing.T) string {
	self, err := os.Executable()
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, os.Symlink(self, filepath.Join(dir, "regionsim")))
	for _, folder := range []string{"examples", "testdata"} {
		require.NoError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(root, folder))))
	}
	recordings, err := filepath.Abs(root + "/suite")
	require.NoError(t, err)
	require.NoError(t, os.Symlink(recordings, filepath.Join(dir, "suite")))
	return dir
}

// inClone builds in the clone, where the build cache is warm, and leaves nothing there.
var inClone = strings.NewReplacer(
	"go run ./cmd/regionsim", "regionsim",
	"go install ", `go -C "$CLONE" install -buildvcs=false -ldflags=-s `,
	"go build -o ", `go -C "$CLONE" build -buildvcs=false -ldflags=-s -o "$PWD"/`,
)

func shell(t *testing.T, dir, script string) string {
	clone, err := filepath.Abs(root)
	require.NoError(t, err)
	bin := filepath.Join(dir, "bin")
	cmd := exec.CommandContext(t.Context(), "bash", "-e", "-o", "pipefail", "-c", inClone.Replace(script))
	cmd.Dir, cmd.Env = dir,
		append(os.Environ(), "CLONE="+clone, "GOBIN="+bin, "PATH="+bin+":"+dir+":"+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s\n%s", script, output[max(0, len(output)-2000):])
	return string(output)
}

var link = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	all := pages(t)
	punctuation := regexp.MustCompile(`[^\w \n#-]`)
	for path, text := range all {
		for _, match := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			_, err := os.Stat(target)
			if assert.NoError(t, err, path) && match[2] != "" {
				page, _ := os.ReadFile(target)
				anchors := strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(string(page)), ""), " ", "-")
				assert.True(t, strings.Contains(anchors, "#-"+match[2]+"\n"), "%s: no heading for %s", path, match[0])
			}
		}
		if filepath.Base(filepath.Dir(path)) == "docs" {
			assert.True(t, strings.Contains(all[root+"/README.md"], "(docs/"+filepath.Base(path)+")"),
				"the README does not list %s", path)
		}
	}
}

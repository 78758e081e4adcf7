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

var shellBlock = regexp.MustCompile("(?s)\n```sh\n(.*?)```")

// The blocks of one page run in order, in a scratch folder that has the project's examples and data.
func TestEveryCommandInTheManualRuns(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil || runtime.GOOS == "windows" {
		t.Skip("the manual's commands need a Unix shell")
	}
	self, err := os.Executable()
	require.NoError(t, err)
	for path, text := range pages(t) {
		var script string
		for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
			script += strings.ReplaceAll(block[1], "go run ./cmd/regionsim", "regionsim")
		}
		if script == "" {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			require.NoError(t, os.Symlink(self, filepath.Join(dir, "regionsim")))
			for _, folder := range []string{"examples", "testdata"} {
				require.NoError(t, os.CopyFS(filepath.Join(dir, folder), os.DirFS(filepath.Join(root, folder))))
			}
			cmd := exec.CommandContext(t.Context(), bash, "-e", "-x", "-o", "pipefail", "-c", script)
			var trace strings.Builder
			cmd.Dir, cmd.Stderr, cmd.Env = dir, &trace, append(os.Environ(), "PATH="+dir+string(os.PathListSeparator)+os.Getenv("PATH"))
			require.NoError(t, cmd.Run(), trace.String())
		})
	}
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
			assert.True(t, strings.Contains(all[root+"/README.md"], "(docs/"+filepath.Base(path)+")"), "the README does not list %s", path)
		}
	}
}

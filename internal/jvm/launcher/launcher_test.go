package launcher

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// hostOf has files and variables in one map.
func hostOf(texts map[string]string) Host {
	return Host{
		Getenv: func(name string) string { return texts[name] },
		ReadFile: func(path string) ([]byte, error) {
			if text, exists := texts[path]; exists {
				return []byte(text), nil
			}
			return nil, fs.ErrNotExist
		},
	}
}

func TestOptionsComeInTheOrderInWhichTheJVMAppliesThem(t *testing.T) {
	command, err := Resolve([]string{"-Dline", "@args", "-XX:VMOptionsFile=vm", "-Dend", "Main"}, hostOf(map[string]string{
		ToolOptions: "-XX:Flags=replaced -Dtool",
		JDKOptions:  "'-Djdk=a b' @first",
		LastOptions: "-Dlast",
		"first":     "-cp lib",
		"args":      "-Dargs",
		"vm":        "-Dvm=#1\n-XX:Flags=rc",
		"rc":        "# a comment\n+UseSerialGC ErrorFile='a b'#c # another\r\n",
	}))
	require.NoError(t, err)
	assert.Equal(t, []Option{
		{Text: "-XX:+UseSerialGC", Source: "rc"},
		{Text: "-XX:ErrorFile=a b#c", Source: "rc"},
		{Text: "-Dtool", Source: ToolOptions},
		{Text: "-Djdk=a b", Source: JDKOptions},
		{Text: "-cp", Value: "lib", Source: "first"},
		{Text: "-Dline"},
		{Text: "-Dargs", Source: "args"},
		{Text: "-Dvm=#1", Source: "vm"},
		{Text: "-Dend"},
		{Text: "-Dlast", Source: LastOptions},
	}, command.Options)
}

func TestTheProgramEndsTheOptions(t *testing.T) {
	host := hostOf(map[string]string{"main": "-Xmx1g Main @a", "jar": "app.jar", "nested": "-cp @a", "a": "-Da"})
	for line, want := range map[string][3]string{
		"-Xmx1g":                              {"-Xmx1g", "", ""},
		"-cp lib Main -Xmx1g @a @@a":          {"-cp", "Main", "-Xmx1g @a @@a"},
		"-jar -Xmx1g app.jar -jar x":          {"-Xmx1g", "-jar app.jar", "-jar x"},
		"--add-opens a/b=c -m app/Main -Xmx1": {"--add-opens", "-m app/Main", "-Xmx1"},
		"--module=app/Main -Xmx1g":            {"", "--module=app/Main", "-Xmx1g"},
		"--source 17 Main.java -Xmx1g":        {"--source", "Main.java", "-Xmx1g"},
		"@main -Xmn1m @missing":               {"-Xmx1g", "Main", "@a -Xmn1m @missing"},
		"-jar @jar @a":                        {"", "-jar app.jar", "@a"},
		"@nested @a @@Main":                   {"-cp -Da", "@Main", ""},
		"@a --disable-@files @a":              {"-Da", "@a", ""},
		"@":                                   {"", "@", ""},
	} {
		command, err := Resolve(strings.Fields(line), host)
		require.NoError(t, err, line)
		var options []string
		for _, option := range command.Options {
			options = append(options, option.Text)
		}
		join := func(words []string) string { return strings.Join(words, " ") }
		assert.Equal(t, want, [3]string{join(options), join(command.Program), join(command.Arguments)}, line)
	}
}

func TestWhatJavaRefusesIsAnError(t *testing.T) {
	for _, c := range []struct{ line, source, text, want string }{
		{"@gone", "", "", "@gone: file does not exist"},
		{"-XX:Flags=gone", "", "", "-XX:Flags=gone: file does not exist"},
		{"-XX:VMOptionsFile=gone", "", "", "-XX:VMOptionsFile=gone: file does not exist"},
		{"-XX:VMOptionsFile=vm", "vm", "-XX:VMOptionsFile=vm", "may not name another"},
		{"-cp -Xmx1g Main", "", "", "-cp needs a value"},
		{"-p", "", "", "-p needs a value"},
		{"Main", ToolOptions, `-Da="b`, "JAVA_TOOL_OPTIONS: a quote is never closed"},
		{"Main", LastOptions, "@args", `_JAVA_OPTIONS: "@args" is not an option`},
		{"Main", JDKOptions, "-jar", "may hold only options"},
		{"Main", JDKOptions, "Other", "may hold only options"},
	} {
		_, err := Resolve(strings.Fields(c.line), hostOf(map[string]string{c.source: c.text}))
		assert.ErrorContains(t, err, c.want)
	}
}

func TestArgumentFilesSplitAsInJava(t *testing.T) {
	for text, want := range map[string][]string{
		"-a\r\n\t-b # c\n-d":       {"-a", "-b", "-d"},
		"-Xmx2g#was 1g\n-b":        {"-b"},
		"\"a b\"c#d\n e":           {"a be"},
		"\"-Xmx2\\\r\n   g\"":      {"-Xmx2g"},
		`C:\tmp "\t\q\\" $a;* '"'`: {`C:\tmp`, "\tq\\", "$a;*", `"`},
		"\"open # a\nb":            {"open # a", "b"},
		`"" a ""`:                  {"", "a"},
		`a "b\`:                    {"a"},
	} {
		assert.Equal(t, want, SplitFile(text), text)
	}
}

// The program prints its arguments, which java reads from a random file.
func TestARandomArgumentFileSplitsAsInTheRealLauncher(t *testing.T) {
	java, err := exec.LookPath("java")
	if err != nil {
		t.Skip("needs a JDK")
	}
	dir := t.TempDir()
	const program = `class Echo { public static void main(String[] a) { System.out.print(String.join("|", a)); } }`
	require.NoError(t, os.WriteFile(filepath.Join(dir, "Echo.java"), []byte(program), 0o600))

	pieces := rapid.SliceOfN(rapid.SampledFrom(strings.Split("a|t|n|@| |\t|\n|\r\n|#|\"|'|\\|\\\n", "|")), 4000, 4000)
	text := "Echo.java " + strings.Join(pieces.Example(1), "")
	text = text[:4000] // within one of the blocks in which java reads
	require.NoError(t, os.WriteFile(filepath.Join(dir, "args"), []byte(text), 0o600))

	echo := exec.CommandContext(t.Context(), java, "@args")
	echo.Dir = dir
	printed, err := echo.Output()
	require.NoError(t, err)
	assert.Equal(t, strings.Split(string(printed), "|"), SplitFile(text)[1:])
}

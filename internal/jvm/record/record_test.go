package record

import (
	"bytes"
	"encoding/binary"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/ergonomics"
)

// fakeJava returns a launcher that only says where it lives and what version it is.
func fakeJava(t *testing.T, version string, headers bool) Command {
	if runtime.GOOS == "windows" {
		t.Skip("the stand-in for a JDK is a shell script")
	}
	home := t.TempDir()
	script := "#!/bin/sh\necho '  java.home = " + home + "'\necho '  java.specification.version = " + version + "'\n"
	require.NoError(t, os.WriteFile(filepath.Join(home, "java"), []byte(script), 0o700))
	if headers {
		require.NoError(t, os.Mkdir(filepath.Join(home, "include"), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(home, "include", "jvmti.h"), nil, 0o600))
	}
	for name, value := range map[string]string{"PATH": home, "CC": "", "HOME": home, "XDG_CACHE_HOME": home} {
		t.Setenv(name, value)
	}
	command, err := ParseCommand([]string{"java", "Main"})
	require.NoError(t, err)
	return command
}

func TestWhatIsMissingIsNamed(t *testing.T) {
	for _, old := range []string{"1.8", "11"} {
		_, err := fakeJava(t, old, true).Prepare(t.Context())
		assert.ErrorContains(t, err, "install JDK 17 or later")
	}
	_, err := fakeJava(t, "21", false).Prepare(t.Context())
	assert.ErrorContains(t, err, "openjdk-21-jdk-headless")
	_, err = fakeJava(t, "21", true).Prepare(t.Context())
	assert.Regexp(t, "no C compiler.*install", err)
}

func journalOf(entries ...[2]int64) []byte {
	var journal []byte
	for _, entry := range entries {
		journal = binary.NativeEndian.AppendUint64(journal, uint64(entry[1]<<tagBits|entry[0]))
	}
	return journal
}

// With an interval of 1000, an object of 1000 bytes is sampled with a chance of 1-1/e, or 1/1.582.
var twoSteps = slices.Concat(
	journalOf([2]int64{tagStatus, 0}, [2]int64{tagSite, 13}), []byte("[B\tLa/B;\tf,\t7\x00\x00\x00"),
	journalOf([2]int64{tagOrigin, 3}, [2]int64{tagLength, 981}),
	journalOf(
		[2]int64{tagBirth, 1000}, [2]int64{tagBirth, 50000}, [2]int64{tagDeath, 0}, [2]int64{tagCheckpoint, 7},
		[2]int64{tagExplicit, 0}, [2]int64{tagBirth, 1000}, [2]int64{tagDeath, 1},
		[2]int64{tagCheckpoint, 7}, [2]int64{tagEnd, 50000},
	),
)

// preamble is the words of twoSteps before its first birth.
const preamble = 6

var someJVM = ownJVM{
	Environment: ergonomics.Environment{JDK: 17, Collector: "g1", Machine: ergonomics.DefaultMachine()},
	layout:      ergonomics.DefaultLayout(),
}

func csvOf(t *testing.T, r *Recording, name string) string {
	var file bytes.Buffer
	require.NoError(t, r.Write(&file, name))
	assert.Equal(t, name == "app.csv", bytes.HasPrefix(file.Bytes(), []byte("# regionsim")))
	reader, err := textio.NewReader(name, &file)
	require.NoError(t, err)
	defer reader.Close()
	text, err := reader.ReadAll(1 << 10)
	require.NoError(t, err)
	return string(text)
}

func TestAJournalBecomesARecording(t *testing.T) {
	r, err := readJournal(bytes.NewReader(twoSteps), Options{Interval: 1000}, someJVM)
	require.NoError(t, err)
	for _, name := range []string{"app.csv", "app.csv.GZ", "app.csv.zst"} {
		assert.Equal(t, `# regionsim-recording: 3
# exit-code: 0
# jdk: 17
# collector: g1
# memory: 16g
# processors: 2
# layout: header=12 array-header=16 reference=4 alignment=8
# own-layout: header=12 array-header=16 reference=4 alignment=8
birth,death,size,count,thread,site,slots,array,padding
0,51582,1000,1.582,3,0,0,1,3
1582,53164,50000,1.000,3,0,0,1,0
# gc: 2
51582,,1000,1.582,3,0,0,1,3
# site 0: byte[] at a.B.f_:7
`, csvOf(t, r, name))
	}
	assert.InDelta(t, 0.06328, r.Deviation(), 1e-9)
}

func TestACutJournalKeepsItsWholeSteps(t *testing.T) {
	for cut := range (preamble + 8) * wordSize {
		r, err := readJournal(bytes.NewReader(twoSteps[:cut]), Options{Interval: 1000}, someJVM)
		require.NoError(t, err)
		if cut < (preamble+4)*wordSize {
			assert.Zero(t, r.Samples())
			continue
		}
		assert.Regexp(t, `# partial: (.*\n)+0,51582,1000,.*\n1582,,50000,.*\n# site.*\n$`, csvOf(t, r, "app.csv"))
	}
}

func TestASkippedCheckpointIsNotTakenForOne(t *testing.T) {
	journal := slices.Concat(twoSteps[:(preamble+4)*wordSize],
		journalOf([2]int64{tagBirth, 1000}, [2]int64{tagSkipped, 7}, [2]int64{tagEnd, 9}))
	r, err := readJournal(bytes.NewReader(journal), Options{Interval: 1000}, someJVM)
	require.NoError(t, err)
	assert.Equal(t, []int{2, 1, 1}, []int{r.Samples(), r.Checkpoints(), r.Skipped})
	assert.Contains(t, r.Partial, "last checkpoint")
}

func TestTheAgentsFaultIsKept(t *testing.T) {
	journal := slices.Concat(journalOf([2]int64{tagStatus, int64(syscall.ENOSPC)}), twoSteps[wordSize:])
	r, err := readJournal(bytes.NewReader(journal), Options{Interval: 1000}, someJVM)
	require.NoError(t, err)
	assert.ErrorIs(t, r.Fault, syscall.ENOSPC)
}

func TestShapes(t *testing.T) {
	node := class{slots: 3, bytes: 4}
	assert.Equal(t, shape{slots: 3, padding: 4}, node.shape(32, 99, someJVM))
	assert.Equal(t, shape{slots: 3}, node.shape(120, 0, someJVM), "what the JVM adds is no padding")
	assert.Equal(t, shape{slots: 5, array: 1, padding: 4}, arrayClass("[[I").shape(40, 5, someJVM))
	assert.Equal(t, shape{array: 1, padding: 6}, arrayClass("[C").shape(32, 5, someJVM))
}

func TestSiteNames(t *testing.T) {
	assert.Equal(t, "java.lang.String[][]", siteName("[[Ljava/lang/String;\t"))
	assert.Equal(t, "a.B$$Lambda at a.B.main", siteName("La/B$$Lambda.0x000012;\tLa/B;\tmain\t0"))
}

func FuzzJournal(f *testing.F) {
	f.Add(twoSteps)
	f.Fuzz(func(t *testing.T, journal []byte) {
		r, err := readJournal(bytes.NewReader(journal), Options{}, someJVM)
		if err != nil || r.Samples() == 0 {
			return
		}
		for _, s := range r.samples {
			require.LessOrEqual(t, int(s.died), r.Checkpoints())
		}
		require.Positive(t, r.Allocated())
	})
}

package lifetimes

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

const (
	header2 = "# regionsim-recording: 2\nbirth,death,size,count,thread,site\n"
	sampled = 4 * units.KiB
)

// record plays the recorder on a program whose true deaths are known, which it returns too. Site 0 has
// objects of 32 bytes, and so has site 1.
func record(t require.TestingT, length, step units.Bytes, program func(birth units.Bytes) (site int, death units.Bytes)) (*Recording, []units.Bytes) {
	var text strings.Builder
	var deaths []units.Bytes
	text.WriteString(header2)
	for birth := units.Bytes(0); birth < length; birth += sampled {
		site, death := program(birth)
		found := ""
		if checkpoint := (max(death, birth+1) + step - 1) / step * step; checkpoint <= length {
			found = fmt.Sprint(int64(checkpoint))
		}
		fmt.Fprintf(&text, "%d,%s,32,128.000,0,%d\n", birth, found, site)
		deaths = append(deaths, death)
	}
	recording, err := read(text.String() + "# site 0: a\n# site 1: b\n")
	require.NoError(t, err)
	return recording, deaths
}

// outliving returns the share of samples that live for more than an age.
func outliving(deaths []units.Bytes, age units.Bytes) float64 {
	count := 0
	for i, death := range deaths {
		if death-units.Bytes(i)*sampled > age {
			count++
		}
	}
	return float64(count) / float64(len(deaths))
}

func deathsOf(r *Recording) (deaths []units.Bytes) {
	for _, c := range r.cohorts {
		deaths = append(deaths, c.Death)
	}
	return deaths
}

func TestSurvivalIsRecoveredFarBelowTheStep(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	recording, truth := record(t, units.GiB, 16*units.MiB, func(birth units.Bytes) (int, units.Bytes) {
		if random.IntN(5) == 0 {
			return 1, birth + units.Bytes(random.ExpFloat64()*float64(6*units.MiB))
		}
		return 0, birth + units.Bytes(random.ExpFloat64()*float64(100*units.KiB))
	})
	for age := 256 * units.KiB; age <= 16*units.MiB; age *= 2 {
		assert.InEpsilon(t, outliving(truth, age), outliving(deathsOf(recording), age), 0.1, "at %s", age)
	}
	assert.Greater(t, outliving(recording.midway, units.MiB), 4*outliving(truth, units.MiB), "midpoints are far off")
}

func TestNoDeathLeavesItsInterval(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		step := sampled * units.Bytes(rapid.IntRange(1, 60).Draw(t, "step"))
		lifetimes := rapid.SliceOfN(rapid.Int64Range(0, 1<<20), 1, 9).Draw(t, "lifetimes")
		recording, truth := record(t, 8*step, step, func(birth units.Bytes) (int, units.Bytes) {
			return int(birth/sampled) % 2, birth + 1 + units.Bytes(lifetimes[int(birth/sampled)%len(lifetimes)])
		})
		checkpoints := map[units.Bytes]bool{}
		for _, death := range truth {
			checkpoints[(death+step-1)/step*step] = death <= 8*step
		}
		for i, drawn := range deathsOf(recording) {
			for checkpoint, made := range checkpoints {
				if made && drawn != checkpoint && drawn != checkpoint+1 {
					require.Equal(t, truth[i] > checkpoint, drawn > checkpoint, "sample %d at %d", i, checkpoint)
				}
			}
		}
	})
}

func TestSitesAndThreads(t *testing.T) {
	const rows, names = "0,,16,1.000,0,1\n16,,16,1.000,3,0\n", "# site 0: int[] at A.f:3\n# site 1: B at\x1b B.g\n"
	for _, text := range []string{
		header2 + rows + names,
		"# regionsim-recording: 2;;;;;\n# site 1: B at\x1b B.g;;;;;\nsite;birth;death;size;count;thread\n" +
			"0;16;;16;1;3\n1;0;;16;1;0\n\"# site 0: int[] at A.f:3\";;;;;\n",
	} {
		r, err := read(text)
		require.NoError(t, err)
		assert.Empty(t, r.Warnings)
		assert.Equal(t, []sim.Site{"B at_ B.g", "int[] at A.f:3"}, []sim.Site{r.siteOf(0), r.siteOf(1)})
		assert.Equal(t, heap.Thread(3), r.threadOf(1))
		assert.Equal(t, 2, r.BusyThreads())
	}
	r, err := read(header2 + rows)
	require.NoError(t, err)
	assert.Contains(t, r.Warnings[0], "name 2 sites are missing")

	r, err = read("birth,death,size,count,thread,site\n0,,16,1.000,main,Main.java\n")
	require.NoError(t, err, "in version 1 those columns are the user's own")
	assert.Nil(t, r.origins)
}

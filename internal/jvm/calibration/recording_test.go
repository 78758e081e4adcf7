package calibration

import (
	"bytes"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/scenario"
)

func TestCalibrationOnWholeRegionsReproducesTheLogsPauseTime(t *testing.T) {
	const data = "../../../testdata/"
	exactLines := regexp.MustCompile(`(?m)^.*\[gc,(age|plab) *\].*\n`)
	for _, program := range []struct{ recording, log, young string }{
		{"h2", "programs/h2/xmn32.log.gz", "32m"},
		{data + "../suite/javac.csv.gz", "programs/javac/xmn32.log.gz", "32m"},
		{data + "../suite/lucene.csv.gz", "programs/lucene/xmn32.log.gz", "32m"},
		{data + "services/xml/lifetimes.csv.gz", "services/xml/xmn64.log.gz", "64m"},
		{data + "services/script/lifetimes.csv.gz", "services/script/xmn64.log.gz", "64m"},
	} {
		s, err := scenario.Load(program.recording)
		require.NoError(t, err)
		file, err := textio.Open(data + program.log)
		require.NoError(t, err)
		text, err := file.ReadAll(1 << 24)
		require.NoError(t, err)
		require.NoError(t, file.Close())
		require.Regexp(t, exactLines, string(text))

		log := parse(t, bytes.NewReader(exactLines.ReplaceAll(text, nil)))
		c, err := For(t.Context(), s, log)
		require.NoError(t, err)
		s.Cost = c.Cost
		require.NoError(t, s.ApplyJVMFlags("-XX:+UseG1GC -XX:ParallelGCThreads=2 -Xms1g -Xmx1g -Xmn"+program.young))
		run, err := s.NewRun()
		require.NoError(t, err)
		got, err := run.Execute(t.Context())
		require.NoError(t, err)
		assert.InEpsilon(t, float64(log.Summary().Total), float64(got.TotalPause), 0.07, program.log)
	}
}

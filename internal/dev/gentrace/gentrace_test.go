package gentrace_test

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/regionsim/regionsim/internal/dev/gentrace"
)

// Speed figures can be compared over time only while a seed gives the same trace.
func TestTraceStaysTheSame(t *testing.T) {
	var text bytes.Buffer
	figures, err := gentrace.Write(&text, gentrace.Options{Ops: 20000, Buckets: 8, Seed: 3})
	require.NoError(t, err)
	require.Equal(t, "4b3bc4664a78b7668b50a7402b53b8582a87e2632757191abf24674cff46e402",
		fmt.Sprintf("%x", sha256.Sum256(text.Bytes())))
	require.Equal(t,
		gentrace.Figures{Operations: 20020, Allocations: 4656, BytesAllocated: 281936,
			LiveObjects: 386, LiveBytes: 24904}, figures)
}

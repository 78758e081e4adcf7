package garcosim

import (
	"bytes"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/dev/gentrace"
)

func newParser() *parser { return &parser{threads: map[int64]int32{}} }

// parsePlainly is parseBlock without its fast path.
func parsePlainly(block []byte) (ops []op, err error) {
	p, line := newParser(), 1
	for text := range bytes.Lines(block) {
		if ops, err = p.parseLine(ops, text, line); err != nil {
			return ops, &textio.Error{Line: line, Err: err}
		}
		line++
	}
	return ops, nil
}

func requireAgreement(t require.TestingT, block []byte) {
	want, wantErr := parsePlainly(block)
	got, err := newParser().parseBlock(nil, block, 1)
	require.Equal(t, wantErr, err)
	require.Equal(t, want, append([]op(nil), got...))
}

func serverTrace(t testing.TB, ops int) []byte {
	var text bytes.Buffer
	_, err := gentrace.Write(&text, gentrace.Options{Ops: ops, Buckets: 64, Seed: 1})
	require.NoError(t, err)
	return text.Bytes()
}

func TestFastTokeniserAgreesWithPlain(t *testing.T) {
	requireAgreement(t, serverTrace(t, 5000))
	number := rapid.StringMatching(`[0-9]{1,3}|[0-9]{1,19}`)
	rapid.Check(t, func(t *rapid.T) {
		var text strings.Builder
		for range 8 {
			form := rapid.SampledFrom([]string{"a TOSNC", "+ TO", "- O", "w TP#OFSV", "c CFO", "c TCIO", "r TOF", "s"}).Draw(t, "form")
			text.WriteByte(form[0])
			for _, letter := range rapid.Permutation([]byte(strings.TrimSpace(form[1:]))).Draw(t, "keys") {
				fmt.Fprintf(&text, " %c%s", letter, number.Draw(t, "number"))
			}
			text.WriteString(rapid.SampledFrom([]string{"\n", "\n", "\r\n", " \n", "\n\n", "\n% note\n", " Z1\n"}).Draw(t, "end"))
		}
		block := []byte(text.String())
		requireAgreement(t, block)
		block[rapid.IntRange(0, len(block)-1).Draw(t, "at")] = rapid.Byte().Draw(t, "damage")
		requireAgreement(t, block)
	})
}

func FuzzTokeniser(f *testing.F) {
	f.Add([]byte("a T1 O123456789 S16 N1 C1\r\n+ O123456789\nw T1 P1 #0 O0\nx L1\nc C1 I2 O3\nr T1 O1 F16 S8 V0\n% " +
		"the end of it all\n"))
	f.Fuzz(func(t *testing.T, block []byte) { requireAgreement(t, block) })
}

func TestIDTableAgreesWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table, model := idTable{strays: map[id]heap.Ref{}}, map[id]heap.Ref{}
		dead := map[heap.Ref]bool{heap.Null: true}
		held := func(ref heap.Ref) heap.Ref {
			if dead[ref] {
				return heap.Null
			}
			return ref
		}
		last := rapid.SampledFrom([]int64{0, math.MaxInt64 - 100}).Draw(t, "start")
		for ref := heap.Ref(1); ref < 80; ref++ {
			step := rapid.SampledFrom([]int64{1, 1, 1, 1, 1, 3, 40, 0, -2, -35}).Draw(t, "step")
			last = max(1, last+min(step, math.MaxInt64-last))
			require.Equal(t, held(model[id(last)]), held(table.put(id(last), ref)))
			model[id(last)] = ref
			dead[heap.Ref(rapid.Uint64Range(0, uint64(ref)).Draw(t, "dies"))] = true
			if rapid.IntRange(0, 7).Draw(t, "pause") == 0 {
				table.forget(func(ref heap.Ref) bool { return !dead[ref] })
			}
		}
		for object, ref := range model {
			require.Equal(t, held(ref), held(table.get(object)))
			require.Equal(t, held(model[object-1]), held(table.get(object-1)))
		}
	})
}

func TestIDTableForgetsReclaimedObjects(t *testing.T) {
	const living = 1000
	for name, idOf := range map[string]func(n int64) id{
		"consecutive": func(n int64) id { return id(n) },
		"sparse":      func(n int64) id { return id(n << 40) },
		"scattered":   func(n int64) id { return id(uint64(n) * 0x9e3779b97f4a7c15 >> 1) },
	} {
		table := idTable{strays: map[id]heap.Ref{}}
		for n := int64(1); n <= 100*living; n++ {
			table.put(idOf(n), heap.Ref(n))
			if n%100 == 0 {
				table.forget(func(ref heap.Ref) bool { return int64(ref) > n-living })
			}
		}
		require.Less(t, len(table.window)+table.log.length+len(table.strays), 2*living, name)
	}
}

func BenchmarkTokeniser(b *testing.B) {
	block := serverTrace(b, 100_000)
	b.Run("fast", func(b *testing.B) {
		b.SetBytes(int64(len(block)))
		var ops []op
		for b.Loop() {
			ops, _ = newParser().parseBlock(ops[:0], block, 1)
		}
	})
	b.Run("plain", func(b *testing.B) {
		b.SetBytes(int64(len(block)))
		for b.Loop() {
			_, _ = parsePlainly(block)
		}
	})
}

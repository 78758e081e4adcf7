package ergonomics

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/regionsim/regionsim/units"
)

// HotSpot's rules are tested against real JVMs in package scenario, which reads their command lines.

const m, g = units.MiB, units.GiB

func TestOpenJ9sGreatestHeap(t *testing.T) {
	for memory, want := range map[units.Bytes][2]units.Bytes{ // on a host, and in a container
		512 * m: {256 * m, 256 * m}, g: {512 * m, 512 * m}, 1536 * m: {512 * m, g}, 2 * g: {512 * m, 1536 * m},
		4 * g: {g, 3 * g}, 200 * g: {25 * g, 25 * g},
	} {
		host, container := OpenJ9(Flags{}, Machine{Memory: memory}), OpenJ9(Flags{}, Machine{
			Memory: memory, Container: true,
		})
		assert.Equal(t, want, [2]units.Bytes{host.Heap.Max, container.Heap.Max}, memory)
		assert.Equal(t, 8*m, host.Heap.Initial)
	}
	large := Machine{Memory: 200 * g, Processors: 128, Container: true}
	assert.Equal(t, 100*g, OpenJ9(Flags{MaxRAMPercent: new(50.0)}, large).Heap.Max)
	assert.Equal(t, g, OpenJ9(Flags{MaxRAM: 4 * g, Container: new(false)}, large).Heap.Max)
	assert.Equal(t, 64, OpenJ9(Flags{}, large).Workers)
}

func TestTheLeastMachineForG1(t *testing.T) {
	assert.Equal(t, G1, PickCollector(Flags{}, Machine{Memory: 1792 * m, Processors: 2}))
	assert.Equal(t, Serial, PickCollector(Flags{}, Machine{Memory: 1791 * m, Processors: 2}))
	assert.Equal(t, Serial, PickCollector(Flags{MaxRAM: 16 * g}, Machine{Memory: g, Processors: 2}))
}

// The sizes were seen on running JVMs.
func TestLayouts(t *testing.T) {
	for _, c := range []struct {
		flags Flags
		jdk   int
		want  [3]units.Bytes // header, reference, start of a byte array's data
	}{
		{Flags{}, 17, [3]units.Bytes{12, 4, 16}},
		{Flags{MaxHeap: 32 * g}, 17, [3]units.Bytes{12, 8, 16}},
		{Flags{WideReferences: true}, 11, [3]units.Bytes{16, 8, 24}},
		{Flags{WideClassPointers: true}, 25, [3]units.Bytes{16, 4, 20}},
		{Flags{CompactHeaders: true}, 25, [3]units.Bytes{8, 4, 12}},
	} {
		l := HotSpot(c.flags, DefaultMachine(), c.jdk, G1).Layout
		assert.Equal(t, c.want, [3]units.Bytes{l.Header(), l.Reference(), l.ArrayHeader(c.jdk)}, "%+v", c)
	}
}

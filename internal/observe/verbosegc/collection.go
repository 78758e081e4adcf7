package verbosegc

import (
	"math"

	"github.com/regionsim/regionsim/region"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
)

var cycleTypes = map[sim.PauseKind]string{
	sim.Partial: "partial gc", sim.MarkIncrement: "global mark phase", sim.Global: "global garbage collect",
}

func (v *Writer) writeCollection(p *sim.Pause, length micros) {
	kind, b := cycleTypes[p.Kind], p.Balanced
	cycle := v.openCycle(p)
	edenTaken := p.RegionsBefore[region.Eden] + v.newLeaves(p)
	edenFree := units.Bytes(max(0, b.EdenRegions-edenTaken)) * v.config.Heap.RegionSize

	v.line(`<gc-start id="%d" type="%s" contextid="%d" %s>`, v.id(), kind, cycle, v.timestamp())
	v.writeMemory(p, memory{p.UsedBefore, p.CommittedBefore, edenFree, b.EdenRegions, p.RegionsBefore,
		b.RememberedBefore})
	v.line(`</gc-start>`)
	if p.Kind != sim.MarkIncrement {
		v.line(`<allocation-stats totalBytes="%d" discardedBytes="0" >`, p.Clock-v.collectedAt)
		v.line(`</allocation-stats>`)
		v.collectedAt, v.leavesHeld = p.Clock, p.RegionsAfter[region.Leaf]
	}
	v.now += length
	v.writeOperations(p, cycle)
	v.writeResize("eden", units.Bytes(b.NextEdenRegions-b.EdenRegions)*v.config.Heap.RegionSize)
	v.writeResize("total heap", p.CommittedAfter-p.CommittedBefore)

	// The model's workers share the work evenly, and none of it is the kernel's.
	v.line(`<gc-end id="%d" type="%s" contextid="%d" durationms="%s" usertimems="%s" systemtimems="0.000" `+
		`stalltimems="0.000" %s activeThreads="%d">`,
		v.id(), kind, cycle, length, microsOf(v.config.Cost.PauseTime(p.Work, 1)), v.timestamp(), p.Workers)
	edenFree = units.Bytes(b.NextEdenRegions) * v.config.Heap.RegionSize
	v.writeMemory(p, memory{p.UsedAfter, p.CommittedAfter, edenFree, b.NextEdenRegions, p.RegionsAfter,
		b.RememberedAfter})
	v.line(`</gc-end>`)

	if p.Kind != sim.MarkIncrement || b.MarkEnded {
		v.line(`<cycle-end id="%d" type="%s" contextid="%d" %s />`, v.id(), kind, cycle, v.timestamp())
	}
	if p.Kind == sim.Global || b.MarkEnded {
		v.markCycle = 0
	}
}

// newLeaves returns the arraylet leaves taken since the last collection, which count against eden.
func (v *Writer) newLeaves(p *sim.Pause) int {
	return max(0, p.RegionsBefore[region.Leaf]-v.leavesHeld)
}

// openCycle returns the id of the cycle that a pause belongs to. A global collection takes over a
// global mark phase that is under way.
func (v *Writer) openCycle(p *sim.Pause) int {
	kind := cycleTypes[p.Kind]
	switch {
	case p.Kind == sim.MarkIncrement && !p.CycleStarted:
		return v.markCycle
	case p.Kind == sim.Global && v.markCycle != 0:
		v.line(`<cycle-continue id="%d" oldtype="%s" newtype="%s" contextid="%d" %s />`,
			v.id(), cycleTypes[sim.MarkIncrement], kind, v.markCycle, v.timestamp())
		return v.markCycle
	}
	cycle := v.id()
	v.line(`<cycle-start id="%d" type="%s" contextid="0" %s %s />`, cycle, kind, v.timestamp(), v.interval(kind))
	if p.CycleStarted {
		v.markCycle = cycle
	}
	return cycle
}

// memory is the heap at one end of a pause.
type memory struct {
	used, committed, edenFree units.Bytes
	edenRegions               int
	regions                   map[region.Kind]int
	remembered                sim.RememberedTotals
}

// cardSize is the bytes of one remembered card, with compressed references.
const cardSize = 4

func (v *Writer) writeMemory(p *sim.Pause, m memory) {
	heap := v.config.Heap
	free := m.committed - m.used
	v.line(`  <mem-info id="%d" free="%d" total="%d" percent="%d">`, v.id(), free, m.committed,
		percent(free, m.committed))
	if eden := units.Bytes(m.edenRegions) * heap.RegionSize; eden > 0 && p.Kind != sim.MarkIncrement {
		v.line(`    <mem type="eden" free="%d" total="%d" percent="%d" />`, m.edenFree, eden, percent(m.edenFree, eden))
	}
	if leaves := m.regions[region.Leaf]; leaves > 0 {
		v.line(`    <arraylet-unknown objects="0" leaves="%d" largest="0" />`, leaves)
	}
	if !v.options.NoPointers {
		v.writeRememberedSets(p, m.remembered)
	}
	v.line(`  </mem-info>`)
}

func (v *Writer) writeRememberedSets(p *sim.Pause, sets sim.RememberedTotals) {
	heap := v.config.Heap
	pool := cardSize * units.Bytes(p.Balanced.RememberedSetSize) * (heap.Size / heap.RegionSize)
	spare := max(0, pool-cardSize*units.Bytes(sets.Cards))
	v.line(`    <remembered-set count="%d" freebytes="%d" totalbytes="%d" percent="%d" `+
		`regionsoverflowed="%d" regionsstable="%d" regionsrebuilding="%d"/>`,
		sets.Cards, spare, pool, percent(spare, pool), sets.Overflowed, sets.Stable, sets.Rebuilding)
}

func percent(part, whole units.Bytes) int64 { return int64(100 * part / max(1, whole)) }

func (v *Writer) writeResize(space string, change units.Bytes) {
	if change == 0 {
		return
	}
	direction := "expand"
	if change < 0 {
		direction, change = "contract", -change
	}
	v.line(`<heap-resize id="%d" type="%s" space="%s" amount="%d" count="1" timems="0.000" reason="sizing policy" %s />`,
		v.id(), direction, space, change, v.timestamp())
}

// writeOperations shares out the pause's work, and its price, among OpenJ9's operations.
func (v *Writer) writeOperations(p *sim.Pause, cycle int) {
	b, work := p.Balanced, p.Work
	traced := b.FromEden.Regions + b.FromOthers.Regions
	switch p.Kind {
	case sim.Partial:
		work.CopiedBytes, work.CopiedObjects, work.Regions = b.Forwarded.Bytes, b.Forwarded.Objects, traced
		v.writeCopyForward(p, cycle, v.price(work.Like(p.Work)))
	case sim.MarkIncrement:
		v.writeMarking("mark increment", cycle, v.price(work), work.MarkedBytes)
	default:
		marking := sim.Work{MarkedBytes: work.MarkedBytes}.Like(work)
		v.writeMarking("global mark", cycle, v.price(marking), work.MarkedBytes)
	}
	if b.Swept || b.Compacted > 0 || p.Kind == sim.Global {
		v.openOperation("sweep", cycle, v.price(sim.Work{Regions: p.Work.Regions - traced}), " />")
	}
	if b.Compacted > 0 {
		moved := sim.Work{
			CopiedBytes:   p.Work.CopiedBytes - b.Forwarded.Bytes,
			CopiedObjects: p.Work.CopiedObjects - b.Forwarded.Objects,
		}
		v.openOperation("compact", cycle, v.price(moved.Like(p.Work)), ">")
		v.line(`  <compact-info movecount="%d" movebytes="%d" />`, moved.CopiedObjects, moved.CopiedBytes)
		v.line(`</gc-op>`)
	}
}

func (v *Writer) openOperation(kind string, cycle int, length micros, end string) {
	v.line(`<gc-op id="%d" type="%s" timems="%s" contextid="%d" %s%s`, v.id(), kind, length, cycle, v.timestamp(), end)
}

func (v *Writer) writeMarking(kind string, cycle int, length micros, marked units.Bytes) {
	v.openOperation(kind, cycle, length, ">")
	v.line(`  <trace-info objectcount="0" scancount="0" scanbytes="%d" />`, marked)
	v.line(`</gc-op>`)
}

func (v *Writer) writeCopyForward(p *sim.Pause, cycle int, length micros) {
	b := p.Balanced
	eden, others := b.FromEden, b.FromOthers
	// Only the total includes the padding of survivor alignment, so the two share it by their bytes.
	if copied := eden.Copied + others.Copied; p.Copied.Survivor > copied {
		eden.Copied += units.Bytes(float64(p.Copied.Survivor-copied) * float64(eden.Copied) / float64(copied))
		others.Copied = p.Copied.Survivor - eden.Copied
	}
	v.openOperation("copy forward", cycle, length, ">")
	// The objects are counted only in total, and are shared in the same way.
	edenShare := float64(eden.Copied) / float64(max(1, eden.Copied+others.Copied))
	edenObjects := int64(math.Round(edenShare * float64(b.Forwarded.Objects)))
	const copied = `  <memory-copied type="%s" objects="%d" bytes="%d" bytesdiscarded="0" />`
	v.line(copied, "eden", edenObjects, eden.Copied)
	v.line(copied, "other", b.Forwarded.Objects-edenObjects, others.Copied)
	v.line(`  <memory-cardclean objects="0" bytes="0" />`)
	marked := b.NoEvacuation
	if b.MarkOnly {
		marked = eden.Regions + others.Regions
	}
	if marked > 0 || p.EvacuationFailed {
		v.line(`  <memory-traced type="eden" objects="0" bytes="%d" />`, eden.InPlace)
		v.line(`  <memory-traced type="other" objects="0" bytes="%d" />`, others.InPlace)
	}
	if marked > 0 {
		v.line(`  <regions eden="%d" other="%d" evacuated="%d" marked="%d" />`,
			eden.Regions, others.Regions, eden.Regions+others.Regions-marked, marked)
	} else {
		v.line(`  <regions eden="%d" other="%d" />`, eden.Regions, others.Regions)
	}
	v.line(`  <remembered-set-cleared processed="0" cleared="0" durationms="0.000" />`)
	if p.EvacuationFailed {
		v.line(`  <warning details="operation aborted due to insufficient free space" />`)
	}
	v.line(`</gc-op>`)
}

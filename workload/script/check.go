package script

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/regionsim/regionsim/heap"
	"github.com/regionsim/regionsim/internal/setting"
	"github.com/regionsim/regionsim/sim"
	"github.com/regionsim/regionsim/units"
	"github.com/regionsim/regionsim/workload"
)

// Limits on a script.
const (
	maxDepth      = 16
	maxOperations = 1_000_000_000_000 // steps and objects, with every repeat unrolled
	maxSize       = units.TiB
	maxStepBytes  = 1 << 50
	maxStepSlots  = 1 << 30 // as many as a heap may hold, which it would take gigabytes to find out
)

// New checks a script and returns the workload for one run. An error in a step, whether found here
// or in the run, is a [*sim.SettingError] with a key such as "script.3.allocate.size".
func New(steps []Step) (workload.Workload, error) {
	c := checker{names: map[string]bool{}}
	operations, err := c.steps(steps, "script", 0)
	if err != nil {
		return nil, err
	}
	return &program{steps: steps, operations: operations}, nil
}

type checker struct {
	names map[string]bool // given by the steps so far
}

// steps returns how many operations the steps stand for.
func (c checker) steps(steps []Step, at setting.Key, depth int) (total float64, err error) {
	if depth > maxDepth {
		return 0, at.Errorf("repeats nest deeper than the limit of %d", maxDepth)
	}
	for i := range steps {
		operations, err := c.step(&steps[i], at.Item(i), depth)
		if err != nil {
			return 0, err
		}
		if total += operations; total > maxOperations {
			return 0, at.Item(i).Errorf("the script comes to more than the limit of %d operations", maxOperations)
		}
	}
	return total, nil
}

func (s *Step) kind(at setting.Key) (string, error) {
	return at.OneOf("step; start each with a dash of its own", map[string]bool{
		"allocate": s.Allocate != nil, "cohort": s.Cohort != nil, "store": s.Store != nil, "expect": s.Expect != nil,
		"root": s.Root != nil, "unroot": s.Unroot != nil, "drop": s.Drop != "",
		"collect": s.Collect != "", "repeat": s.Repeat != nil,
	})
}

func (c checker) step(s *Step, at setting.Key, depth int) (operations float64, err error) {
	kind, err := s.kind(at)
	if kind == "" {
		const steps = "allocate, cohort, store, expect, root, unroot, drop, collect or repeat"
		return 0, cmp.Or(err, at.Errorf("the step is empty; write one of "+steps))
	}
	at = at.In(kind)
	switch slot, root := cmp.Or(s.Store, s.Expect), cmp.Or(s.Root, s.Unroot); {
	case s.Allocate != nil:
		return c.allocate(s.Allocate, at)
	case s.Cohort != nil:
		count := setting.Or(s.Cohort.Count, 1)
		return 1 + float64(count), cmp.Or(checkObjects(at, count, maxOperations, s.Cohort.Size, s.Cohort.Thread),
			at.In("lifetime").Within(int64(setting.Or(s.Cohort.Lifetime, 0)), 0, int64(heap.Never)))
	case slot != nil:
		err = cmp.Or(c.objects(slot.Holder, at.In("holder")),
			at.In("slot").Within(int64(slot.Slot), 0, heap.MaxSlots-1))
		if !slot.Value.isNull() {
			err = cmp.Or(err, c.objects(slot.Value, at.In("value")))
		}
	case root != nil:
		err = cmp.Or(c.objects(root.Object, at), at.In("thread").Index(int(root.Thread), heap.MaxThreads))
	case s.Drop != "" && !c.names[s.Drop]:
		err = at.Errorf("no earlier step allocates objects named %.40q; "+
			"drop takes a whole name, and unroot single objects", s.Drop)
	case s.Repeat != nil:
		operations, err = c.steps(s.Repeat.Steps, at.In("steps"), depth+1)
		err = cmp.Or(at.In("times").Within(s.Repeat.Times, 1, maxOperations), err)
		return 1 + float64(s.Repeat.Times)*max(1, operations), err
	default:
		_, err = setting.Word(at, "a collection", s.Collect, sim.CollectYoung, sim.CollectGlobal, sim.CollectConcurrent)
	}
	return 1, err
}

func (c checker) allocate(a *Allocate, at setting.Key) (operations float64, err error) {
	if Objects(a.Name).isNull() && a.Name != "" {
		return 0, at.In("name").Errorf("%q means no object; choose another name", a.Name)
	}
	c.names[a.Name] = a.Name != ""
	count := setting.Or(a.Count, 1)
	err = cmp.Or(checkObjects(at, count, heap.MaxObjects, a.Size, a.Thread),
		at.In("slots").Within(int64(a.Slots), 0, heap.MaxSlots))
	if err == nil && count*int64(a.Slots) > maxStepSlots {
		err = at.Errorf("slots times count is past the limit of %d for one step; lower either", maxStepSlots)
	}
	return 1 + float64(count), err
}

func checkObjects(at setting.Key, count, maxCount int64, size units.Bytes, thread heap.Thread) error {
	if size == 0 {
		return at.Errorf("needs a size above zero: the bytes of each object, header included")
	}
	err := cmp.Or(at.In("count").Within(count, 0, maxCount), at.In("size").Within(int64(size), 1, int64(maxSize)),
		at.In("thread").Index(int(thread), heap.MaxThreads))
	if err == nil && float64(count)*float64(size) > maxStepBytes {
		return at.Errorf("size times count is past the limit of %s for one step", units.Bytes(maxStepBytes).Rounded())
	}
	return err
}

func (c checker) objects(o Objects, at setting.Key) error {
	if o == "" {
		return at.Errorf("needs the name of an object")
	}
	if name, _ := o.split(); !c.names[string(o)] && !c.names[name] {
		return at.Errorf("no earlier step allocates objects named %.40q", name)
	}
	return nil
}

func (o Objects) isNull() bool { return o == "" || strings.EqualFold(string(o), "null") }

// lastIndex stands for ".last".
const lastIndex = -1

// split takes the index off a name, if it has one.
func (o Objects) split() (name string, index int) {
	dot := strings.LastIndexByte(string(o), '.')
	if dot < 0 {
		return string(o), 0
	}
	name, suffix := string(o[:dot]), string(o[dot+1:])
	if strings.EqualFold(suffix, "last") {
		return name, lastIndex
	}
	if index, err := strconv.ParseUint(suffix, 10, 31); err == nil {
		return name, int(index)
	}
	return string(o), 0
}

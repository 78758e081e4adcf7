package gclog

import "strings"

// Trigger is what brought a pause on, whichever words its JVM has for that.
type Trigger int

// The triggers.
const (
	// UnknownTrigger is that of a pause with no logged cause: a remark or a cleanup, or most of JDK 7's.
	UnknownTrigger Trigger = iota
	// ByAllocation is a full eden, or an old generation with too little room.
	ByAllocation
	// ByHumongous is the allocation of one of G1's humongous objects.
	ByHumongous
	// ByRequest is System.gc(), or a tool that asks for a collection or a heap dump.
	ByRequest
	// ByMetaspace is class metadata that has reached its threshold.
	ByMetaspace
	// ByOther is a timer, the code cache or any other cause outside the heap.
	ByOther
)

// triggers has a word of each of HotSpot's GCCause names and OpenJ9's reasons. The first to match counts.
var triggers = []struct {
	trigger Trigger
	words   []string
}{
	{ByHumongous, []string{"humongous"}},
	{ByMetaspace, []string{"metadata", "last ditch", "permanent generation"}},
	{ByRequest, []string{"system", "explicit", "diagnostic command", "heap dump", "heap inspection", "jvmti",
		"whitebox", "rasdump"}},
	{ByAllocation, []string{"allocation", "evacuation", "compaction", "preventive", "ergonomics", "gclocker"}},
}

// Trigger sorts the pause's cause.
func (p *Pause) Trigger() Trigger {
	if p.Cause == "" {
		return UnknownTrigger
	}
	for _, t := range triggers {
		for _, word := range t.words {
			if strings.Contains(p.Cause, word) {
				return t.trigger
			}
		}
	}
	return ByOther
}

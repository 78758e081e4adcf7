// Package openj9 parses the verbose GC log of OpenJ9's Balanced collector, which -verbose:gc and
// -Xverbosegclog write.
package openj9

import (
	"bytes"
	"cmp"
	"fmt"

	"github.com/regionsim/regionsim/internal/base/prose"
	"github.com/regionsim/regionsim/internal/base/textio"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

// Parser reads a log line by line. The zero value is ready for use.
type Parser struct {
	log     gclog.Log
	file    *textio.Reader
	scanner scanner
	// recognised is set once an element has shown that this is OpenJ9's log.
	recognised bool
	refusal    error

	jvm gclog.JVM
	// lastID is the number of the latest event, and firstID that of the run's first.
	lastID, firstID int
	// inRun is set while pauses belong to the log's last run, and unbroken while nothing is missing
	// since its last pause.
	inRun, unbroken bool

	stop       stop
	collection collection
	// marking is what was done beside the mutator since the last pause.
	marking     gclog.BalancedPause
	markStarted bool

	// incomplete are the pauses that lack a figure, and gaps the places where events are missing.
	incomplete, gaps flaws
}

// flaws counts one kind of damage, and keeps the place of the first.
type flaws struct {
	count int
	first string
}

func (f *flaws) note(place string) { f.count, f.first = f.count+1, cmp.Or(f.first, place) }

// readers has the elements that matter. Those with no reader keep count of the events.
var readers = map[string]func(*Parser, element){
	"verbosegc": (*Parser).readRoot, "initialized": (*Parser).readInitialized,
	"attribute": (*Parser).readAttribute, "vmarg": (*Parser).readOption,

	"exclusive-start": (*Parser).readStopStart, "exclusive-end": (*Parser).readStopEnd,
	"allocation-taxation": (*Parser).readTaxation, "af-start": (*Parser).readAllocationFailure,
	"sys-start": (*Parser).readExplicit, "allocation-unsatisfied": (*Parser).readUnsatisfied,
	"cycle-start": (*Parser).readCycleStart, "cycle-end": (*Parser).readCycleEnd,

	"gc-start": (*Parser).readCollectionStart, "gc-end": (*Parser).readCollectionEnd,
	"mem-info": (*Parser).readOccupancy, "mem": (*Parser).readEden, "remembered-set": (*Parser).readRememberedSets,
	"arraylet-reference": (*Parser).readLeaves, "arraylet-primitive": (*Parser).readLeaves,
	"arraylet-unknown": (*Parser).readLeaves, "offheap-objects": (*Parser).readOffHeap,
	"allocation-stats": (*Parser).readAllocation, "gc-op": (*Parser).readOperation,
	"memory-copied": (*Parser).readCopied, "memory-traced": (*Parser).readTraced, "regions": (*Parser).readRegions,
	"trace-info": (*Parser).readScanned, "warning": (*Parser).readWarning,

	"af": (*Parser).refuseOldFormat, "sys": (*Parser).refuseOldFormat,

	"concurrent-start": nil, "concurrent-end": nil, "cycle-continue": nil, "heap-resize": nil,
	"allocation-satisfied": nil, "af-end": nil, "sys-end": nil,
}

func matters(name []byte) bool {
	_, ok := readers[string(name)]
	return ok
}

// ReadLine reads a line from the place that a file is at, and reports whether it is the log's.
func (p *Parser) ReadLine(file *textio.Reader, line []byte) (taken bool, err error) {
	p.file = file
	p.scanner.scan(line, matters, p.read)
	return p.recognised && bytes.HasPrefix(bytes.TrimSpace(line), []byte("<")), p.refusal
}

func (p *Parser) read(e element) {
	if e.damaged {
		p.readDamaged(e)
		return
	}
	id, numbered := e.count("id")
	if _, timed := e.timestamp(); numbered && timed {
		p.recognised = true
		p.follow(id)
	}
	if read := readers[e.name]; read != nil && (p.recognised || e.name == "verbosegc") {
		read(p, e)
	}
}

// readDamaged keeps what is inside a damaged element from being given to the one before it.
func (p *Parser) readDamaged(e element) {
	switch {
	case !p.recognised:
	case e.name == "gc-end":
		p.notUnderstood()
	case e.name == "gc-op":
		p.collection.operation = ""
	case e.name == "warning":
		p.collection.warningLost = true
	}
}

// fewestEvents is the ids that a pause takes at least. A smaller step in the ids is an element that is
// not read here, or two threads writing out of turn.
const fewestEvents = 7

// follow notices, from the ids, a new JVM or a part of the log that is missing.
func (p *Parser) follow(id int) {
	switch {
	case p.lastID == 0 || id == 1 || id <= p.lastID-fewestEvents:
		p.breakOff()
		p.inRun, p.firstID, p.lastID = false, id, id
		p.forgetSettings()
	case id > p.lastID+fewestEvents:
		p.gaps.note(gclog.Place(p.file))
		p.breakOff()
	}
	p.lastID = max(p.lastID, id)
}

// breakOff ends whatever was under way.
func (p *Parser) breakOff() {
	p.closeCollection()
	p.stop, p.unbroken, p.marking, p.markStarted = stop{}, false, gclog.BalancedPause{}, false
}

func (p *Parser) notUnderstood() {
	p.log.NotUnderstood(p.file)
	p.collection, p.unbroken = collection{}, false
}

func (p *Parser) refuse(policy string) {
	p.refusal = p.file.Errorf("this is a log of OpenJ9's %.40s policy, and only Balanced's can be read; "+
		"run the JVM with -Xgcpolicy:balanced", policy)
}

func (p *Parser) refuseOldFormat(element) {
	p.refusal = p.file.Errorf("this is a log of IBM's Java 6 or earlier, " +
		"and only that of OpenJ9's Balanced can be read")
}

// add appends a pause to its run.
func (p *Parser) add(pause gclog.Pause) {
	if !p.inRun {
		p.log.Runs = append(p.log.Runs, gclog.Run{FromStart: p.firstID <= 2})
	}
	run := &p.log.Runs[len(p.log.Runs)-1]
	pause.Follows = p.inRun && p.unbroken
	if !pause.Follows {
		pause.Mutator = 0
	}
	run.JVM, run.Pauses = p.jvm, append(run.Pauses, pause)
	p.inRun, p.unbroken = true, true
}

// latest returns the last n pauses of the present run, or all if it has fewer.
func (p *Parser) latest(n int) []gclog.Pause {
	if !p.inRun {
		return nil
	}
	pauses := p.log.Runs[len(p.log.Runs)-1].Pauses
	return pauses[max(0, len(pauses)-n):]
}

// Finish returns all that was read, or nil if no line was OpenJ9's.
func (p *Parser) Finish() *gclog.Log {
	if !p.recognised {
		return nil
	}
	p.closeCollection()
	p.log.Collector = gclog.Balanced
	p.warn(p.gaps, "gap", "the log has %s, so the totals and the time leave out what happened there")
	p.warn(p.incomplete, "pause", "some figures of %s are missing or damaged, and are not in the totals")
	return &p.log
}

func (p *Parser) warn(found flaws, noun, format string) {
	if found.count > 0 {
		p.log.Warnings = append(p.log.Warnings,
			fmt.Sprintf(format, prose.Count(found.count, noun))+": see "+found.first)
	}
}

// Opening finds the first event in the head of a file.
func Opening(head []byte) (opening gclog.Opening, found bool) {
	var s scanner
	for line := range bytes.Lines(head) {
		s.scan(bytes.TrimSpace(line), matters, func(e element) {
			id, numbered := e.count("id")
			if when, timed := e.timestamp(); numbered && timed && !found {
				opening, found = gclog.Opening{Stamp: gclog.Stamp{Wall: when, HasWall: true}, ID: id}, true
			}
		})
		if found {
			break
		}
	}
	return opening, found
}

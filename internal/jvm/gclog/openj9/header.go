package openj9

import (
	"strings"

	"github.com/regionsim/regionsim/internal/base/lazy"
	"github.com/regionsim/regionsim/internal/jvm/gclog"
)

// build is the root's version: a commit or a release, and then how references are stored.
var build = lazy.Regexp(`^[\w .()-]{1,60}`)

func (p *Parser) readRoot(e element) {
	p.recognised = true
	p.jvm.Version = strings.TrimSuffix(build().FindString(e.text("version")), "_CMPRSS")
	p.jvm.Simulated = strings.Contains(p.jvm.Version, "regionsim")
}

// readInitialized starts afresh, because each file of a rotation repeats the header.
func (p *Parser) readInitialized(element) { p.forgetSettings() }

// forgetSettings keeps only what the root element said.
func (p *Parser) forgetSettings() {
	p.jvm = gclog.JVM{Version: p.jvm.Version, Simulated: p.jvm.Simulated}
}

func (p *Parser) readAttribute(e element) {
	switch e.text("name") {
	case "gcPolicy":
		policy := strings.TrimPrefix(e.text("value"), "-Xgcpolicy:")
		if policy != "balanced" && policy != "" {
			p.refuse(policy)
		}
	case "maxHeapSize":
		p.jvm.MaxHeap, _ = e.size("value")
	case "initialHeapSize":
		p.jvm.InitialHeap, _ = e.size("value")
	case "regionSize":
		p.jvm.RegionSize, _ = e.size("value")
	case "physicalMemory":
		p.jvm.Machine.Memory, _ = e.size("value")
	case "numCPUs", "numCPUs active": // the second, which older releases lack, comes last
		p.jvm.Machine.Processors, _ = e.count("value")
	case "gcthreads":
		p.jvm.Workers, _ = e.count("value")
	}
}

var option = lazy.Regexp(`^-X[\w:=,.+-]{1,400}$`)

// maxFlags keeps a file of nothing but options from taking quadratic time.
const maxFlags = 1 << 16

func (p *Parser) readOption(e element) {
	if name := e.text("name"); option().MatchString(name) && len(p.jvm.Flags) < maxFlags {
		p.jvm.Flags = strings.TrimSpace(p.jvm.Flags + " " + name)
	}
}

// otherPolicies are known by their collections, where the header is lost.
var otherPolicies = map[string]string{
	"scavenge":  "gencon",
	"global":    "gencon, optthruput or optavgpause",
	"heartbeat": "metronome",
}

// refusesType refuses the log if an element's type belongs to another policy.
func (p *Parser) refusesType(e element) bool {
	policy, other := otherPolicies[e.text("type")]
	if other {
		p.refuse(policy)
	}
	return other
}
